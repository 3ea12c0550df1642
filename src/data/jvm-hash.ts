/** The JVM's `hashCode`, for keys whose static type decides it: `1` hashes differently as an `Int` and as a `Double`. */
import { getPartitionHash } from './hash.ts';

/**
 * A key's static type. A `long` is a number or a bigint, and an array describes a Scala tuple. `other` is hashed like
 * a key without a type, which matches the JVM for `Int`, `String` and `Boolean`. A key of any type may be `null`.
 */
export type KeyType = 'long' | 'double' | 'other' | KeyType[];

const TUPLE_SEED = 0xcafebabe;
const view = new DataView(new ArrayBuffer(8));

/** Returns `key.hashCode`, except that -0 hashes like 0, because the engine treats them as one key. */
export function computeJvmHash(key: unknown, keyType: KeyType): number {
  if (keyType === 'other' || key === null) return getPartitionHash(key);
  if (Array.isArray(keyType)) return hashTuple(key as unknown[], keyType);
  if (Number.isNaN(key)) return 0x7ff80000;
  if (keyType === 'long') view.setBigInt64(0, BigInt(key as number | bigint));
  else view.setFloat64(0, (key as number) + 0);
  return view.getInt32(0) ^ view.getInt32(4);
}

/** Scala's `##`: a number has the hash of the narrowest of `Int`, `Long`, `Float` and `Double` that is equal to it. */
function hashTupleElement(element: unknown, type: KeyType): number {
  if ((type !== 'long' && type !== 'double') || element === null) return computeJvmHash(element, type);
  const value = Number(element);
  if ((value | 0) === value) return value | 0;
  if (type === 'long') return computeJvmHash(element, type);
  // The JVM converts 2 ** 63 to the largest `Long`, and back.
  if (Number.isInteger(value) && Math.abs(value) <= 2 ** 63)
    return computeJvmHash(value === 2 ** 63 ? 2n ** 63n - 1n : value, 'long');
  if (Math.fround(value) !== value) return computeJvmHash(value, type);
  view.setFloat32(0, value);
  return view.getInt32(0);
}

const rotateLeft = (bits: number, count: number): number => (bits << count) | (bits >>> -count);

/** MurmurHash3 of the tuple's class name and elements, as in Scala 2.13. */
function hashTuple(tuple: unknown[], types: KeyType[]): number {
  const mixWord = (hash: number, word: number): number =>
    Math.imul(rotateLeft(hash ^ Math.imul(rotateLeft(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593), 13), 5) +
    0xe6546b64;
  let hash = mixWord(TUPLE_SEED, getPartitionHash(`Tuple${types.length}`));
  for (let i = 0; i < types.length; i++) hash = mixWord(hash, hashTupleElement(tuple[i], types[i]));
  hash ^= types.length;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}
