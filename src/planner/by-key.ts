/** Operators that bring together the pairs of each key. */
import type { PlanNode } from '../plan/nodes.ts';
import { isSamePartitioner, type Partitioner } from '../plan/partitioner.ts';
import type { Fn, GatherSpec, JoinType, PartitionStep } from '../plan/steps.ts';
import {
  ensurePartitioning,
  type PartitionedOptions,
  planGather,
  type PlanOptions,
  planShuffle,
  planSteps,
} from './nodes.ts';

/** Spark's `Aggregator`. `create`, `zero` and `merge` are those of the `combine` step. */
export interface Aggregator extends Pick<
  Extract<PartitionStep, { op: 'combine' }>,
  'create' | 'zero' | 'merge'
> {
  /** Merges two partitions' results for a key. By default, `merge`. */
  mergeCombiners?: Fn;
}

export interface CoPartitionedOptions extends PlanOptions {
  /** Omitted if the caller has already put equal keys in the same partition of every parent. */
  partitioner?: Partitioner;
}

/** Partitions pairs by key, and preserves their order. The result is a new node even if no shuffle is needed. */
export function planPartitionBy(parent: PlanNode, { callSite, partitioner }: PartitionedOptions): PlanNode {
  const partitioned = ensurePartitioning(parent, { callSite, partitioner, preservesOrder: true });
  return planSteps(partitioned, [], { callSite, preservesPartitioning: true });
}

/** Combines within each partition, shuffles, and merges. If `parent` has `partitioner`, the first step suffices. */
export function planCombine(
  parent: PlanNode,
  { callSite, partitioner, aggregator }: PartitionedOptions & { aggregator: Aggregator },
): PlanNode {
  const { mergeCombiners = aggregator.merge, ...functions } = aggregator;
  const options = { callSite, preservesPartitioning: true };
  const isMapSideCombine = !isSamePartitioner(parent.partitioner, partitioner);
  const combined = planSteps(parent, [{ op: 'combine', ...functions, isMapSideCombine }], options);
  if (!isMapSideCombine) return combined;
  const shuffled = planShuffle(combined, { callSite, partitioner });
  return planSteps(shuffled, [{ op: 'combine', merge: mergeCombiners }], options);
}

/** Outputs `[key, values]`. */
export function planGroup(parent: PlanNode, options: CoPartitionedOptions): PlanNode {
  return planCoPartitioned([parent], { op: 'group' }, options);
}

/** Outputs `[key, [values, …]]`, with one array of values for each parent. */
export function planCogroup(parents: PlanNode[], options: CoPartitionedOptions): PlanNode {
  return planCoPartitioned(parents, { op: 'cogroup' }, options);
}

/** Outputs `[key, [leftValue, rightValue]]`. An outer join has `null` for a missing value. */
export function planJoin(
  parents: PlanNode[],
  { joinType, ...options }: CoPartitionedOptions & { joinType: JoinType },
): PlanNode {
  return planCoPartitioned(parents, { op: 'join', joinType }, options);
}

function planCoPartitioned(
  parents: PlanNode[],
  gather: GatherSpec,
  { callSite, partitioner }: CoPartitionedOptions,
): PlanNode {
  const inputs = partitioner
    ? parents.map((parent) => ensurePartitioning(parent, { callSite, partitioner }))
    : parents;
  return planGather(inputs, gather, { callSite, partitioner });
}
