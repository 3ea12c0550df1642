import type { PlanNode } from '../../plan/nodes.ts';
import type { Partitioner } from '../../plan/partitioner.ts';
import { createHashPartitioner, getDefaultPartitioner } from '../../planner/index.ts';
import { requireOptionalPartitionCount } from '../core/arguments.ts';
import { registerUserFunction } from '../core/user-functions.ts';

/** The optional arguments of a wide operator. */
export interface Partitioning {
  numPartitions?: number;
  partitionFunc?: unknown;
}

/** Validates the arguments, and returns the function that selects the partitioner when the parents' plans are known. */
export function createPartitionerSelector(
  operator: string,
  { numPartitions, partitionFunc }: Partitioning,
): (parents: PlanNode[]) => Partitioner {
  const count = requireOptionalPartitionCount(operator, numPartitions);
  const fn =
    partitionFunc === undefined || partitionFunc === null
      ? undefined
      : registerUserFunction(partitionFunc, operator);
  return (parents) => {
    const byDefault = count === undefined ? getDefaultPartitioner(parents) : createHashPartitioner(count);
    return fn ? { kind: 'custom', fn, partitions: byDefault.partitions } : byDefault;
  };
}
