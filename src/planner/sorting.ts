/** Operators that order pairs by key. All are stable. */
import { encodeRecords } from '../data/codec.ts';
import type { PlanNode } from '../plan/nodes.ts';
import type { Ordering } from '../plan/steps.ts';
import { type PlanOptions, planShuffle, planSteps } from './nodes.ts';
import type { RangeBounds } from './range-bounds.ts';

export interface OrderedOptions extends PlanOptions {
  ordering: Ordering;
}

const NO_BOUNDS = encodeRecords([]);

/** Shuffles `pairs` into `ranges`, which must have been computed with the same `ordering`, and sorts each. */
export function planSort(
  pairs: PlanNode,
  { callSite, ordering, ranges }: OrderedOptions & { ranges: RangeBounds },
): PlanNode {
  const { partitions, bounds = NO_BOUNDS } = ranges;
  const shuffled = planShuffle(pairs, {
    callSite,
    partitioner: { kind: 'range', partitions, bounds, ...ordering },
    preservesOrder: true,
    bucketBounds: ranges.bucketBounds,
  });
  return planSortWithinPartitions(shuffled, { callSite, ordering });
}

export function planSortWithinPartitions(pairs: PlanNode, { callSite, ordering }: OrderedOptions): PlanNode {
  return planSteps(pairs, [{ op: 'sort', ...ordering }], { callSite, preservesPartitioning: true });
}

/** Outputs the first `count` pairs of each partition in `ordering`. The driver merges them. */
export function planTop(
  pairs: PlanNode,
  { callSite, ordering, count }: OrderedOptions & { count: number },
): PlanNode {
  return planSteps(pairs, [{ op: 'top', count, ...ordering }], { callSite });
}
