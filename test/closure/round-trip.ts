import { capture } from '../../src/closure/capture.ts';
import { serializeFunction } from '../../src/closure/serialize.ts';
import { encodeFirstLine } from '../../src/closure/source-location.ts';
import { type DeserializationHost, deserializeFunction } from '../../src/closure/deserialize.ts';
import { addCaptures, CAPTURE_NAME } from '../../src/languages/typescript/add-captures.ts';

export const serialize = (fn: any) => serializeFunction(fn, 'map', () => {});

/** Serializes, clones and deserializes `fn`, as for a task. */
export function roundTripFunction(fn: any, host: Partial<DeserializationHost> = {}): any {
  const serialized = serialize(fn);
  return deserializeFunction(structuredClone(serialized), {
    resolveHandle: (handle) => handle,
    warn() {},
    ...host,
  });
}

/** Runs transformed source, and returns its variable `result`. */
export function evaluateTransformed(source: string, globals: Record<string, unknown> = {}): any {
  const code = addCaptures(source, { getSourceLocation: encodeFirstLine });
  // oxlint-disable-next-line no-implied-eval, no-new-func
  const run = new Function(
    CAPTURE_NAME,
    ...Object.keys(globals),
    `'use strict';${code.toString()}\n;return result`,
  );
  return run(
    (target: any, read: any, sourceLocation: any) => capture(target, read, sourceLocation, globals),
    ...Object.values(globals),
  );
}

export function getThrownError(action: () => unknown): any {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown');
}
