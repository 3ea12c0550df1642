import * as errors from '../errors.ts';
import { KindlingError } from '../errors.ts';

/** An error as plain data. Structured cloning would drop its class and its fields. */
export interface SerializedError {
  name: string;
  message: string;
  stack?: string;
  /** `code`, `operator`, `partition`, `line` and the like. */
  fields: Record<string, unknown>;
  cause?: SerializedError;
}

const isPrimitive = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value);

/**
 * Sets `error.line` to a line of the user's source, or removes it if `line` is undefined. Plain assignment would keep
 * WebKit's own `line` non-enumerable, and `serializeError` would omit it.
 */
export function setErrorLine<E extends Error>(error: E, line: number | undefined): E & { line?: number } {
  Reflect.deleteProperty(error, 'line');
  if (line !== undefined) Reflect.set(error, 'line', line);
  return error;
}

/** Returns the line that `setErrorLine` set. WebKit's own `line`, which is in another source, is not enumerable. */
export function getErrorLine(error: unknown): number | undefined {
  const { value, enumerable } = Object.getOwnPropertyDescriptor(Object(error), 'line') ?? {};
  return enumerable && typeof value === 'number' ? value : undefined;
}

export function serializeError(error: unknown, withCause = true): SerializedError {
  if (!(error instanceof Error)) return { name: 'Error', message: String(error), fields: {} };
  return {
    name: error.name,
    message: error.message,
    stack: error.stack,
    fields: Object.fromEntries(Object.entries(error).filter(([, value]) => isPrimitive(value))),
    cause: withCause && error.cause instanceof Error ? serializeError(error.cause, false) : undefined,
  };
}

const errorClasses: Record<string, unknown> = errors;

export function deserializeError({ name, message, stack, fields, cause }: SerializedError): Error {
  const options = cause && { cause: deserializeError(cause) };
  const Class = errorClasses[name] as typeof KindlingError | undefined;
  // A `KindlingError` gets the stack of this thread's caller. Any other error retains the worker's stack.
  if (Class) return Object.assign(new Class(String(fields.code), message, options), fields);
  return Object.assign(setErrorLine(new Error(message, options), undefined), fields, { name, stack });
}
