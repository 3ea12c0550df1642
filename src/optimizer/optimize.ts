import type { Optimization } from '../plan/optimizations.ts';
import type { PhysicalPlan } from '../plan/physical-plan.ts';
import type { TaskInput, TaskOutput } from '../plan/task.ts';
import type { Rule } from './rule.ts';
import { encodedKeys } from './rules/encoded-keys.ts';
import { hashBuckets } from './rules/hash-buckets.ts';
import { identitySortKey } from './rules/identity-sort-key.ts';
import { partialDistinct } from './rules/partial-distinct.ts';
import { rangeBuckets } from './rules/range-buckets.ts';

/** Each is applied once, in this order. */
const RULES: Rule[] = [identitySortKey, partialDistinct, hashBuckets, rangeBuckets, encodedKeys];

/** Turns the logical plan of one task into its physical plan. It runs on the page for every task, and is pure. */
export function optimize(
  logicalPlan: { input: TaskInput; output: TaskOutput },
  disabledOptimizations: readonly Optimization[],
): PhysicalPlan & { appliedRules: Optimization[] } {
  let plan: PhysicalPlan = logicalPlan;
  const appliedRules: Optimization[] = [];
  for (const rule of RULES) {
    if (disabledOptimizations.includes(rule.name)) continue;
    const result = rule.apply(plan);
    if (result !== plan && !rule.isAdaptive) appliedRules.push(rule.name);
    plan = result;
  }
  return { ...plan, appliedRules };
}
