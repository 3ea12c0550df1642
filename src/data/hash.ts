import {
  assertData,
  getObjectKind,
  isPlainObject,
  throwNotDataError,
  CYCLE_CHECK_DEPTH,
  type TypedArray,
} from './kinds.ts';

const float = new Float64Array(1);
const floatWords = new Int32Array(float.buffer);

/** Mixes the bits of a 32-bit integer. It is a bijection, so equal results imply equal inputs. */
export function mixHash(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return bits ^ (bits >>> 15);
}

/** The hash of a string or a list starts from its seed, is updated with each code unit or element, and is then mixed. */
export const [TEXT_SEED, LIST_SEED] = [0x2545f491, 1];
export const updateFnvHash = (hash: number, unit: number): number => Math.imul(hash ^ unit, 0x01000193);
export const combineHash = (hash: number, part: number): number => (Math.imul(hash, 0x2c1b3c6d) + part) | 0;

export function hashString(text: string): number {
  let hash = TEXT_SEED;
  for (let i = 0; i < text.length; i++) hash = updateFnvHash(hash, text.charCodeAt(i));
  return mixHash(hash);
}

function hashNumber(value: number): number {
  if ((value | 0) === value) return mixHash(value | 0);
  if (value !== value) return 0x7ff80000;
  float[0] = value;
  return mixHash(floatWords[0] ^ mixHash(floatWords[1]));
}

/** Every bit affects the hash. `Number(value)` keeps only the highest 53. */
function hashBigInt(value: bigint): number {
  const rounded = Number(value);
  return Number.isSafeInteger(rounded) ? ~hashNumber(rounded) : hashString(value.toString(32));
}

/** A uniformly distributed 32-bit hash. Values for which `isEqual` holds have the same hash. */
export function hashValue(value: unknown, depth = 0): number {
  if (typeof value === 'string') return hashString(value);
  if (typeof value === 'number') return hashNumber(value);
  return hashOther(value, depth);
}

function hashOther(value: unknown, depth: number): number {
  if (value === null || value === undefined) return value === null ? 0x51ed270b : 0x6a09e667;
  if (typeof value === 'boolean') return value ? 0x3c6ef372 : 0x1b873593;
  if (typeof value === 'bigint') return hashBigInt(value);
  if (typeof value !== 'object') return throwNotDataError(value);
  if (depth === CYCLE_CHECK_DEPTH) assertData(value, depth);

  let hash = LIST_SEED;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) hash = combineHash(hash, hashValue(value[i], depth + 1));
    return mixHash(hash);
  }
  // Unordered parts are summed, so that the hash is independent of their order.
  switch (isPlainObject(value) ? 'object' : getObjectKind(value)) {
    case 'object':
      for (const field in value) {
        const part = hashValue((value as Record<string, unknown>)[field], depth + 1);
        hash = (hash + mixHash(part ^ hashString(field))) | 0;
      }
      return hash;
    case 'map':
      for (const entry of value as Map<unknown, unknown>) hash = (hash + hashOther(entry, depth)) | 0;
      return hash;
    case 'set':
      // The hash of 0 is 0, which would not change a sum.
      for (const member of value as Set<unknown>) hash = (hash + mixHash(~hashValue(member, depth + 1))) | 0;
      return mixHash(hash);
    case 'date':
      return hashNumber((value as Date).getTime()) ^ 0x510e527f;
    case 'typedArray':
      for (let i = 0; i < (value as TypedArray).length; i++)
        hash = combineHash(hash, hashValue((value as TypedArray)[i]));
      return mixHash(hash);
    default:
      return throwNotDataError(value);
  }
}

/** One step of Java's `String.hashCode`, which starts from 0. */
export const updateJavaHash = (hash: number, unit: number): number => (Math.imul(hash, 31) + unit) | 0;

/** Java's `hashCode` for the keys that have a JVM equivalent, and `hashValue` for the rest. */
export function getPartitionHash(key: unknown): number {
  return typeof key === 'number' && (key | 0) === key ? key | 0 : getNonIntegerPartitionHash(key);
}

function getNonIntegerPartitionHash(key: unknown): number {
  if (typeof key === 'string') {
    let hash = 0;
    for (let i = 0; i < key.length; i++) hash = updateJavaHash(hash, key.charCodeAt(i));
    return hash;
  }
  if (typeof key === 'boolean') return key ? 1231 : 1237;
  return key === null || key === undefined ? 0 : hashValue(key);
}

/** Wraps any integer into `[0, count)`. */
export function nonNegativeMod(value: number, count: number): number {
  const remainder = value % count;
  return remainder < 0 ? remainder + count : remainder | 0;
}

export function hashToPartition(hash: number, count: number): number {
  return (count & (count - 1)) === 0 ? hash & (count - 1) : nonNegativeMod(hash, count);
}

/** The partition that Spark's `HashPartitioner` assigns to `key`. */
export function getHashPartition(key: unknown, count: number): number {
  return hashToPartition(getPartitionHash(key), count);
}
