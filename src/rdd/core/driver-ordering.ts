/** The driver's part of the operators that order keys. */
import type { Comparator } from '../../data/order.ts';
import { KindlingError, TaskError } from '../../errors.ts';
import type { PlanNode } from '../../plan/nodes.ts';
import { createComparator } from '../../plan/ordering.ts';
import type { Fn, Reservoir } from '../../plan/steps.ts';
import {
  computeRangeBounds,
  type OrderedOptions,
  planKeySample,
  planSteps,
  planTop,
  type RangeBounds,
} from '../../planner/index.ts';
import { collectPlan } from './action.ts';
import type { Lineage } from './lineage.ts';
import type { JobRunner } from './rdd-definition.ts';
import { resolveUserFunction } from './user-functions.ts';

/** Returns the ascending comparator of `ordering`. Its errors name `callSite`, as those of a task do. */
function createDriverComparator({ ordering, callSite }: OrderedOptions): Comparator {
  const compareKeys = createComparator(ordering, (fn) => resolveUserFunction(fn).fn);
  return (a, b) => {
    try {
      return compareKeys(a, b);
    } catch (cause) {
      const error =
        cause instanceof KindlingError
          ? cause
          : new TaskError('USER_FUNCTION_FAILED', String(cause), { cause });
      throw Object.assign(error, callSite, { message: `${callSite.operator} failed: ${error.message}` });
    }
  };
}

/** Runs the job that samples the keys of `pairs`, and returns the bounds of at most `partitions` ranges. */
export async function sampleRangeBounds(
  pairs: PlanNode,
  options: OrderedOptions & { partitions: number; jobs: JobRunner },
): Promise<RangeBounds> {
  const { partitions, jobs } = options;
  if (partitions === 1 || pairs.partitions === 0) return { partitions: 1 };
  const reservoirs = await jobs.collect<Reservoir>(planKeySample(pairs, options));
  return computeRangeBounds(reservoirs, partitions, createDriverComparator(options));
}

/** Runs an action that returns the first `count` records in the `ordering` of `keyFn(record)`. It is stable. */
export async function collectTop<T>(
  lineage: Lineage,
  keyFn: Fn,
  options: OrderedOptions & { count: number },
): Promise<T[]> {
  const { callSite, ordering, count } = options;
  const pairs = await collectPlan<[unknown, T]>(lineage, callSite.operator, (node) =>
    planTop(planSteps(node, [{ op: 'keyBy', fn: keyFn }], { callSite }), options),
  );
  const [compareKeys, direction] = [createDriverComparator(options), ordering.ascending ? 1 : -1];
  return pairs
    .sort((a, b) => direction * compareKeys(a[0], b[0]))
    .slice(0, count)
    .map(([, value]) => value);
}
