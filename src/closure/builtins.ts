import { TYPED_ARRAYS } from '../data/kinds.ts';

/** The globals that mean the same in a page and in a worker. Any other free variable must be captured. */
export const STANDARD_GLOBALS: ReadonlySet<string> = new Set([
  ...TYPED_ARRAYS,
  ...`undefined NaN Infinity globalThis console
    Object Function Array String Number Boolean BigInt Symbol Date RegExp Map Set WeakMap WeakSet WeakRef
    Promise Proxy Reflect Iterator Math JSON Intl Temporal ArrayBuffer DataView Atomics WebAssembly
    Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError DOMException
    parseInt parseFloat isNaN isFinite encodeURI encodeURIComponent decodeURI decodeURIComponent
    atob btoa structuredClone TextEncoder TextDecoder URL URLSearchParams Blob crypto performance
    queueMicrotask setTimeout clearTimeout setInterval clearInterval
    FinalizationRegistry SharedArrayBuffer DisposableStack AsyncDisposableStack SuppressedError
    AbortController AbortSignal EventTarget CustomEvent ErrorEvent MessageEvent ProgressEvent
    MessageChannel MessagePort BroadcastChannel FileList FileReader FileReaderSync FormData URLPattern
    ReadableStream ReadableStreamDefaultReader ReadableStreamBYOBReader WritableStream
    WritableStreamDefaultWriter TransformStream ByteLengthQueuingStrategy CountQueuingStrategy
    CompressionStream DecompressionStream TextEncoderStream TextDecoderStream Crypto CryptoKey SubtleCrypto
    PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver XMLHttpRequest WebSocket
    DOMMatrix DOMMatrixReadOnly DOMPoint DOMPointReadOnly DOMRect DOMRectReadOnly DOMQuad
    ImageData ImageBitmap createImageBitmap OffscreenCanvas Path2D`.split(/\s+/),
]);

/**
 * Standard globals whose names are also common for variables. A function's text cannot tell the two apart, so
 * these count as globals only where the transform has seen that no variable shadows them.
 */
export const AMBIGUOUS_GLOBALS: ReadonlySet<string> = new Set(
  'escape unescape self navigator fetch reportError Event File Headers Request Response Performance'.split(
    ' ',
  ),
);

const aliases = new WeakMap<object, string>();
let paths: Map<unknown, string> | undefined;

/** Makes `substitute`, such as a program's `console.log`, serialize as the built-in at `path`. */
export function aliasBuiltin(substitute: object, path: string): void {
  aliases.set(substitute, path);
}

/** The path from the global object to a built-in function, namespace or symbol, such as `Math.max`. */
export function getBuiltinPath(value: object | symbol): string | undefined {
  const path = (paths ??= listBuiltins()).get(value) ?? aliases.get(value as object);
  if (path || typeof value !== 'function') return path;
  // Test runners and loggers replace these at any time.
  const method = Object.keys(console).find((name) => Reflect.get(console, name) === value);
  return method && `console.${method}`;
}

export function resolveBuiltin(path: string): unknown {
  const [root, method] = path.split('.');
  if (root === 'console' && method) return (...args: unknown[]) => console[method as 'log'](...args);
  return path.split('.').reduce<object>((object, key) => Reflect.get(object, key), globalThis);
}

function listBuiltins(): Map<unknown, string> {
  const pathsByValue = new Map<unknown, string>();
  const addMembers = (object: object, path: string): void => {
    for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(object))) {
      const isBuiltin = typeof value === 'function' || typeof value === 'symbol';
      if (isBuiltin && !pathsByValue.has(value)) pathsByValue.set(value, `${path}.${key}`);
      if (key === 'prototype') addMembers(value, `${path}.prototype`);
    }
  };
  for (const name of [...STANDARD_GLOBALS, ...AMBIGUOUS_GLOBALS]) {
    const value: object = Reflect.get(globalThis, name);
    if (value === globalThis || Object(value) !== value) continue;
    pathsByValue.set(value, name);
    addMembers(value, name);
  }
  return pathsByValue;
}
