/** Operators with narrow dependencies. */
import type { PlanNode } from '../plan/nodes.ts';
import { isSamePartitioner } from '../plan/partitioner.ts';
import type { Fn } from '../plan/steps.ts';
import { planGather, type PlanOptions, planSteps } from './nodes.ts';

/**
 * Concatenates the partitions of the same index if the parents have the same partitioner, and otherwise appends the
 * parents' partitions. A language that has its own partitioners compares them itself, and passes `isCoPartitioned`.
 */
export function planUnion(
  parents: PlanNode[],
  { callSite, isCoPartitioned }: PlanOptions & { isCoPartitioned?: boolean },
): PlanNode {
  const inputs = parents.filter(({ partitions }) => partitions !== 0);
  const partitioner = inputs[0]?.partitioner;
  isCoPartitioned ??= inputs.every((input) => isSamePartitioner(input.partitioner, partitioner));
  if (isCoPartitioned && inputs.length > 0)
    return planGather(inputs, { op: 'concat' }, { callSite, partitioner });
  const partitions = inputs.reduce((total, input) => total + input.partitions, 0);
  return planGather(inputs, { op: 'concat' }, { callSite, dependency: 'range', partitions });
}

/** Merges adjacent partitions into at most `maxPartitions`. */
export function planCoalesce(
  parent: PlanNode,
  { callSite, maxPartitions }: PlanOptions & { maxPartitions: number },
): PlanNode {
  const partitions = Math.min(maxPartitions, parent.partitions);
  return planGather([parent], { op: 'concat' }, { callSite, dependency: 'coalesced', partitions });
}

export function planCartesian([left, right]: PlanNode[], { callSite }: PlanOptions): PlanNode {
  const partitions = left.partitions * right.partitions;
  return planGather([left, right], { op: 'cartesian' }, { callSite, dependency: 'cartesian', partitions });
}

/** Pairs the records of two parents by index. Both must have the same partition count. */
export function planZip(parents: PlanNode[], { callSite }: PlanOptions): PlanNode {
  return planGather(parents, { op: 'zip' }, { callSite });
}

/** Calls `fn` with an iterator over each parent's partition. All must have the same partition count. */
export function planZipPartitions(
  parents: PlanNode[],
  { callSite, fn, preservesPartitioning }: PlanOptions & { fn: Fn; preservesPartitioning: boolean },
): PlanNode {
  const partitioner = preservesPartitioning ? parents[0].partitioner : undefined;
  return planGather(parents, { op: 'zipPartitions', fn }, { callSite, partitioner });
}

/** Outputs each partition's record count. A sort does not change that, so it is skipped unless it is persisted. */
export function planPartitionSizes(parent: PlanNode, { callSite }: PlanOptions): PlanNode {
  const isSkippable = ({ body, cache, checkpoint }: PlanNode): boolean =>
    !cache &&
    !checkpoint &&
    body.kind === 'pipe' &&
    body.steps.every(({ op }) => op === 'sort' || op === 'keys' || op === 'values');
  while (isSkippable(parent)) parent = parent.parents[0];
  return planSteps(parent, [{ op: 'count' }], { callSite });
}
