import { hashToPartition } from '../../src/data/hash.ts';
import { Random } from '../../src/data/random.ts';
import type { ShuffleSpec } from '../../src/plan/nodes.ts';
import { createPartitionFunction } from '../../src/plan/partitioner.ts';
import type { ShuffleHints } from '../../src/plan/physical-plan.ts';
import { getKeyPartitionHash } from '../keys/encoded-key.ts';
import type { SlotAssigner } from '../pipeline/block-sink.ts';

/** Its slots are the output partitions. */
export interface PartitionAssigner extends SlotAssigner {
  cacheKey: 'roundRobin' | 'hash' | 'function';
}

class HashAssigner implements PartitionAssigner {
  readonly cacheKey = 'hash';
  readonly acceptsEncodedKeys: boolean;
  private readonly partitionCount: number;

  constructor(partitionCount: number, acceptsEncodedKeys: boolean) {
    this.partitionCount = partitionCount;
    this.acceptsEncodedKeys = acceptsEncodedKeys;
  }

  getSlot(key: unknown): number {
    return hashToPartition(getKeyPartitionHash(key), this.partitionCount);
  }
}

/** Returns the user's partition function or comparator. */
export type FunctionResolver = Parameters<typeof createPartitionFunction>[1];

export function createPartitionAssigner(
  { spec, encodesKeys }: { spec: ShuffleSpec } & ShuffleHints,
  mapPartition: number,
  resolveFunction: FunctionResolver,
): PartitionAssigner {
  if (!spec.partitioner) return createRoundRobinAssigner(spec.partitions, mapPartition);
  const { partitioner, partitionByFirstElement } = spec;
  if (partitioner.kind === 'hash' && !partitioner.keyType && !partitionByFirstElement) {
    return new HashAssigner(partitioner.partitions, !!encodesKeys);
  }
  const getPartition = createPartitionFunction(partitioner, resolveFunction);
  return {
    cacheKey: 'function',
    getSlot: partitionByFirstElement
      ? (key) => (Array.isArray(key) ? getPartition(key[0]) : 0)
      : getPartition,
  };
}

/** The first output partition depends only on `mapPartition`, so a retried task produces the same output. */
function createRoundRobinAssigner(partitionCount: number, mapPartition: number): PartitionAssigner {
  let partition = new Random(0, mapPartition).nextInt(partitionCount) - 1;
  return {
    cacheKey: 'roundRobin',
    getSlot: () => (partition = partition + 1 === partitionCount ? 0 : partition + 1),
  };
}
