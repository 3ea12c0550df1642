import { type Rule, transformSteps } from '../rule.ts';

/** The map side of `distinct` may stop deduplicating once few keys repeat. The reduce side removes what remains. */
export const partialDistinct: Rule = {
  name: 'partialDistinct',
  isAdaptive: true,
  apply: (plan) =>
    transformSteps(plan, (step) =>
      step.op === 'combine' &&
      step.isMapSideCombine &&
      'builtin' in step.merge &&
      step.merge.builtin === 'first'
        ? { ...step, mayForwardInput: true }
        : step,
    ),
};
