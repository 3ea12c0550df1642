/**
 * A bucket is one of `BUCKET_COUNT` subsets of the keys of an RDD partition. `SpillPartitions` splits keys into buckets,
 * and a shuffle writer may do so in advance, so both use these functions.
 */
import { mixHash } from '../../src/data/hash.ts';
import { hashKey, getKeyPartitionHash } from './encoded-key.ts';

export const BUCKET_COUNT = 32;

/** The level 0 bucket for a partition hash. Adjacent integers share a bucket, for locality in a direct index. */
export const getHashBucket = (hash: number): number => Math.imul(hash >> 6, 0x9e3779b1) >>> 27;

/** Each `level` uses a different hash function. `keyHash` is `hashKey(key)`, if the caller has it. */
export function getKeyBucket(key: unknown, level: number, keyHash?: number): number {
  return level === 0
    ? getHashBucket(getKeyPartitionHash(key))
    : mixHash((keyHash ?? hashKey(key)) + level) >>> 27;
}
