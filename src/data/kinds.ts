import { LimitError, RecordError } from '../errors.ts';

/** The typed arrays that a record may hold. The codec stores an index into this list, so only append. */
export const TYPED_ARRAYS = [
  'Int8Array',
  'Uint8Array',
  'Uint8ClampedArray',
  'Int16Array',
  'Uint16Array',
  'Int32Array',
  'Uint32Array',
  'Float32Array',
  'Float64Array',
  'BigInt64Array',
  'BigUint64Array',
  'Float16Array',
] as const;

export type TypedArray = ArrayBufferView & ArrayLike<number | bigint>;
export type ObjectKind = 'array' | 'object' | 'date' | 'map' | 'set' | 'typedArray';

/** The maximum nesting depth of a record. */
export const MAX_DEPTH = 1000;
/** Recursive traversals call `assertData` at this depth, so that shallow records skip cycle detection. */
export const CYCLE_CHECK_DEPTH = 24;

const kinds = new Map<unknown, ObjectKind>([
  [Array.prototype, 'array'],
  [Object.prototype, 'object'],
  [null, 'object'],
  [Date.prototype, 'date'],
  [Map.prototype, 'map'],
  [Set.prototype, 'set'],
]);
for (const name of TYPED_ARRAYS) {
  if (name in globalThis) kinds.set(globalThis[name].prototype, 'typedArray');
}

/** Marks `ValueMap`, the one subclass that counts as data. */
export const BY_VALUE = Symbol.for('kindling.byValue');

/** After the read of `constructor`, V8 knows the prototype without a call, which makes this ten times as fast. */
export function isPlainObject(value: object): boolean {
  return value.constructor !== Array && Object.getPrototypeOf(value) === Object.prototype;
}

/** The kind of data that `value` is, or `undefined` if it is not data. */
export function getObjectKind(value: object): ObjectKind | undefined {
  return kinds.get(Object.getPrototypeOf(value)) ?? (BY_VALUE in value ? 'map' : undefined);
}

/** Names a value's type for an error message: "a string", "an instance of Point". */
export function describeType(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return value.name ? `the function ${value.name}` : 'a function';
  if (typeof value !== 'object') return `a ${typeof value}`;
  if (Array.isArray(value) && getObjectKind(value)) return `an array of ${value.length}`;
  if (getObjectKind(value) === 'object') return 'a plain object';
  if (value instanceof Promise) return 'a Promise';
  if (Symbol.iterator in value && 'next' in value) return 'an iterator';
  return `an instance of ${value.constructor?.name || 'an unnamed class'}`;
}

/** Throws an error that names the first part of `root` that is not data, is cyclic or nests too deep. */
export function assertData(root: unknown, startDepth = 0): void {
  const ancestors = new Set<unknown>();
  const path: string[] = [];
  const formatPath = (): string => (path.length ? ` at ${path.slice(-12).join('')}` : '');

  const visit = (value: unknown): void => {
    if (value === null || !['object', 'function', 'symbol'].includes(typeof value)) return;
    const kind = typeof value === 'object' ? getObjectKind(value) : undefined;
    if (!kind) {
      throw new RecordError(
        'NOT_DATA',
        `A record holds ${describeType(value)}${formatPath()}, which is not data. Use primitives, arrays, plain ` +
          'objects, Date, Map, Set or typed arrays: copy an instance with { ...instance }, an iterator with [...iterator].',
      );
    }
    if (ancestors.has(value)) {
      throw new RecordError(
        'NOT_DATA',
        `A record is cyclic: it contains itself${formatPath()}. Refer to it by an id instead.`,
      );
    }
    if (startDepth + path.length >= MAX_DEPTH) {
      throw new LimitError(
        'LIMIT_EXCEEDED',
        `A record nests more than ${MAX_DEPTH} levels deep. Flatten it into an array.`,
      );
    }
    ancestors.add(value);
    for (const [step, part] of iterateParts(value as object, kind)) {
      path.push(step);
      visit(part);
      path.pop();
    }
    ancestors.delete(value);
  };
  visit(root);
}

function* iterateParts(value: object, kind: ObjectKind): Generator<[step: string, part: unknown]> {
  if (kind === 'array' || kind === 'object') {
    for (const [key, part] of Object.entries(value)) yield [kind === 'array' ? `[${key}]` : `.${key}`, part];
  } else if (kind === 'map') {
    for (const [key, part] of value as Map<unknown, unknown>) {
      yield ['.keys()', key];
      yield ['.values()', part];
    }
  } else if (kind === 'set') {
    for (const part of value as Set<unknown>) yield ['.values()', part];
  }
}

/** Throws for a value that a fast path has found not to be data. */
export function throwNotDataError(value: unknown): never {
  assertData(value);
  throw new RecordError('NOT_DATA', `A record holds ${describeType(value)}, which is not data.`);
}
