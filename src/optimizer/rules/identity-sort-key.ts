import { builtin } from '../../plan/steps.ts';
import { type Rule, transformSteps } from '../rule.ts';

/**
 * `sortBy((x) => x)` shuffles `[x, 0]` instead of `[x, x]`, and takes the keys of the sorted pairs instead of the values.
 * The two steps are in different stages, and are matched by the same condition.
 */
export const identitySortKey: Rule = {
  name: 'identitySortKey',
  apply: (plan) =>
    transformSteps(plan, (step) => {
      if ((step.op !== 'keyBy' && step.op !== 'values') || step.sortKeyPattern?.kind !== 'identity')
        return step;
      const { operator, rddId } = step;
      return step.op === 'keyBy'
        ? { op: 'map', fn: builtin('pairWith', 0), operator, rddId }
        : { op: 'keys', operator, rddId };
    }),
};
