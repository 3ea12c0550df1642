/** Set operators. All but `planSubtractByKey` use each record as a key, so `partitioner` receives whole records. */
import type { PlanNode } from '../plan/nodes.ts';
import { isSamePartitioner } from '../plan/partitioner.ts';
import { builtin } from '../plan/steps.ts';
import { type CoPartitionedOptions, planCombine, planJoin } from './by-key.ts';
import { type PartitionedOptions, type PlanOptions, planShuffle, planSteps, type StepSpec } from './nodes.ts';

const TO_KEY: StepSpec = { op: 'map', fn: builtin('pairWith', null) };
const FROM_KEY: StepSpec = { op: 'keys' };
const KEEP_FIRST = { merge: builtin('first') };
const DEDUPLICATE_KEYS: StepSpec = { op: 'combine', ...KEEP_FIRST };

function planDistinctKeys(parent: PlanNode, options: PartitionedOptions): PlanNode {
  return planCombine(planSteps(parent, [TO_KEY], options), { ...options, aggregator: KEEP_FIRST });
}

export function planDistinct(parent: PlanNode, options: PartitionedOptions): PlanNode {
  const { callSite, partitioner } = options;
  // If `parent` has a partitioner, equal records are in the same partition already.
  if (parent.partitioner && partitioner.partitions === parent.partitions)
    return planSteps(parent, [TO_KEY, DEDUPLICATE_KEYS, FROM_KEY], { callSite, preservesPartitioning: true });
  return planSteps(planDistinctKeys(parent, options), [FROM_KEY], options);
}

export function planIntersection(parents: PlanNode[], options: PartitionedOptions): PlanNode {
  const inputs = parents.map((parent) => planDistinctKeys(parent, options));
  return planSteps(planJoin(inputs, { ...options, joinType: 'inner' }), [FROM_KEY], options);
}

/** Outputs the pairs of `left` whose key is not in `right`. */
export function planSubtractByKey([left, right]: PlanNode[], options: PartitionedOptions): PlanNode {
  return planAntiJoin([left, planKeyMarkers(right, options)], options);
}

/** Outputs the records of `left` that are not in `right`. */
export function planSubtract(
  [left, right]: PlanNode[],
  { callSite, partitioner }: PartitionedOptions,
): PlanNode {
  // As in Spark, if `left` has `partitioner`, each pair stays in the partition of its own key.
  const partitionByFirstElement = isSamePartitioner(left.partitioner, partitioner);
  const [leftKeys, rightKeys] = [left, right].map((parent) => planSteps(parent, [TO_KEY], { callSite }));
  const inputs = [leftKeys, planKeyMarkers(rightKeys, { callSite })].map((input) =>
    planShuffle(input, { callSite, partitioner, partitionByFirstElement }),
  );
  return planSteps(planAntiJoin(inputs, { callSite }), [FROM_KEY], { callSite });
}

/** Outputs `[key, true]` for each distinct key of a partition. */
function planKeyMarkers(parent: PlanNode, { callSite }: PlanOptions): PlanNode {
  const steps: StepSpec[] = [{ op: 'mapValues', fn: builtin('constant', true) }, DEDUPLICATE_KEYS];
  return planSteps(parent, steps, { callSite, preservesPartitioning: true });
}

/** Outputs the pairs of the first input whose key has no marker in the second. */
function planAntiJoin(inputs: PlanNode[], options: CoPartitionedOptions): PlanNode {
  const steps: StepSpec[] = [
    { op: 'filter', fn: builtin('unmatched') },
    { op: 'mapValues', fn: builtin('head') },
  ];
  const joined = planJoin(inputs, { ...options, joinType: 'leftOuter' });
  return planSteps(joined, steps, { callSite: options.callSite, preservesPartitioning: true });
}
