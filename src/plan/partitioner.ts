import type { Bytes } from '../data/block-format.ts';
import { decodeRecords } from '../data/codec.ts';
import { isEqual } from '../data/equality.ts';
import { formatExcerpt } from '../data/format.ts';
import { getHashPartition, nonNegativeMod } from '../data/hash.ts';
import { computeJvmHash, type KeyType } from '../data/jvm-hash.ts';
import { ArgumentError } from '../errors.ts';
import { createComparator } from './ordering.ts';
import { RankIndex } from './rank-index.ts';
import type { Ordering, UserFn } from './steps.ts';

/** Maps a key to a partition. */
export type Partitioner = { partitions: number } & (
  | { kind: 'hash'; keyType?: KeyType }
  | { kind: 'custom'; fn: UserFn }
  /** `bounds` are encoded keys in ascending order. Each is an inclusive upper bound. */
  | ({ kind: 'range'; bounds: Bytes } & Ordering)
);

export function isSamePartitioner(a: Partitioner | undefined, b: Partitioner | undefined): boolean {
  if (!a || !b || a.partitions !== b.partitions) return false;
  if (a.kind === 'custom' && b.kind === 'custom') return a.fn.user === b.fn.user;
  if (a.kind === 'hash' && b.kind === 'hash') return isEqual(a.keyType, b.keyType);
  return a === b;
}

export type PartitionFunction = (key: unknown) => number;

export function createPartitionFunction(
  partitioner: Partitioner,
  resolve: (fn: UserFn) => (...keys: never[]) => unknown,
): PartitionFunction {
  const { partitions } = partitioner;
  if (partitioner.kind === 'hash') {
    const { keyType } = partitioner;
    if (keyType) return (key) => nonNegativeMod(computeJvmHash(key, keyType), partitions);
    return (key) => getHashPartition(key, partitions);
  }
  if (partitioner.kind === 'range') {
    const { ascending } = partitioner;
    const bounds = decodeRecords(partitioner.bounds);
    const index = new RankIndex(bounds, createComparator(partitioner, resolve));
    return (key) => (ascending ? index.getRank(key) : bounds.length - index.getRank(key));
  }
  const partitionFunc = resolve(partitioner.fn);
  return (key) => {
    const partition = partitionFunc(key as never);
    if (Number.isInteger(partition)) return nonNegativeMod(partition as number, partitions);
    throw new ArgumentError(
      'BAD_ARGUMENT',
      `partitionFunc returned ${formatExcerpt(partition)} for the key ${formatExcerpt(key)}. It must return an integer.`,
    );
  };
}
