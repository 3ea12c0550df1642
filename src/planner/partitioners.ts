import type { KeyType } from '../data/jvm-hash.ts';
import type { PlanNode } from '../plan/nodes.ts';
import type { Partitioner } from '../plan/partitioner.ts';

/** A statically typed language passes `keyType`, which selects the JVM's hash for that type. */
export function createHashPartitioner(partitions: number, keyType?: KeyType): Partitioner {
  return { kind: 'hash', partitions, keyType };
}

/**
 * Spark's `defaultPartitioner`: the parents' partitioner with the most partitions, unless a parent has ten times as
 * many. Otherwise a hash partitioner with the largest partition count.
 */
export function getDefaultPartitioner(parents: PlanNode[], keyType?: KeyType): Partitioner {
  const maxPartitions = Math.max(...parents.map(({ partitions }) => partitions));
  let largest: Partitioner | undefined;
  for (const { partitioner } of parents) {
    if (partitioner && partitioner.partitions > (largest?.partitions ?? 0)) largest = partitioner;
  }
  return largest && largest.partitions * 10 > maxPartitions
    ? largest
    : createHashPartitioner(maxPartitions, keyType);
}
