/** Emits the code that encodes a key or looks it up, without allocating a virtual one. */
import { optimizations } from '../../../src/plan/optimizations.ts';
import { DIRECT_INDEX_SIZE } from '../../keys/key-table.ts';
import type { LoopWriter } from './loop-writer.ts';
import { getSpanArguments, type Span, toSource, type Value } from './values.ts';

/** The inline form of `isSmallInteger`. */
export const generateDirectKeyCheck = (key: string): string =>
  `typeof ${key} === 'number' && (${key} | 0) === ${key} && ${key} >>> 0 < ${DIRECT_INDEX_SIZE}`;

const isEncodableSpan = (value: Value): value is Span =>
  value.kind === 'span' && value.buffer.hasBytes && optimizations.isEnabled('encodedKeys');

/** Returns a variable that holds `key` or `ENCODED_KEY`. No other value of the loop may be an undecoded key. */
export function emitKeyEncoding(loop: LoopWriter, key: Value): string {
  if (key.kind === 'encodedKey') return key.source;
  if (isEncodableSpan(key)) return loop.bind(`encodeTextRange(${getSpanArguments(key)})`);
  if (key.kind !== 'compound' || key.fields || !optimizations.isEnabled('encodedKeys'))
    return loop.materialize(key);
  const appends = key.parts.map((part) =>
    isEncodableSpan(part)
      ? `appendKeyRange(${getSpanArguments(part)});`
      : `appendKeyPart(${loop.materialize(part)});`,
  );
  loop.emit(`startTupleKey(${appends.length}); ${appends.join(' ')}`);
  return loop.bind(`finishTupleKey() ?? ${toSource(key)}`);
}

/** Returns a variable that holds `table.indexOf(key)`, on the same condition. */
export function emitKeyIndex(loop: LoopWriter, table: string, key: Value): string {
  return loop.bind(
    isEncodableSpan(key) && optimizations.tryApply('shortKeyCache')
      ? `${table}.indexOfTextRange(${getSpanArguments(key)})`
      : `${table}.indexOf(${emitKeyEncoding(loop, key)})`,
  );
}
