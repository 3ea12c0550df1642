/** The interface of an optimizer rule, and the traversals that rules are written with. */
import type { KeyedShuffleSpec } from '../plan/nodes.ts';
import type { Optimization } from '../plan/optimizations.ts';
import type { PhysicalInput, PhysicalPlan, PhysicalStep, ShuffleHints } from '../plan/physical-plan.ts';
import type { ShuffleConsumer } from '../plan/task.ts';

export interface Rule {
  name: Optimization;
  /** It only permits an optimization. The worker decides from the data, and reports it if it is used. */
  isAdaptive?: boolean;
  /** Must not mutate `plan`. Returns `plan` itself if nothing matches. */
  apply(plan: PhysicalPlan): PhysicalPlan;
}

/** Like `items.map`, but returns `items` itself if `transform` changes none of them. */
function mapIfChanged<Item>(items: Item[], transform: (item: Item) => Item): Item[] {
  let result = items;
  for (let index = 0; index < items.length; index++) {
    const item = transform(items[index]);
    if (item === items[index]) continue;
    if (result === items) result = items.slice();
    result[index] = item;
  }
  return result;
}

/** Applies `transform` to each input, children first. Unchanged parts keep their identity, and shared ones stay shared. */
export function transformInputs(
  plan: PhysicalPlan,
  transform: (input: PhysicalInput) => PhysicalInput,
): PhysicalPlan {
  let results: Map<PhysicalInput, PhysicalInput> | undefined;
  const visitChild = (child: PhysicalInput): PhysicalInput => {
    results ??= new Map();
    if (!results.has(child)) results.set(child, visit(child));
    return results.get(child)!;
  };
  const visit = (input: PhysicalInput): PhysicalInput => {
    const inputs = mapIfChanged(input.inputs, visitChild);
    return transform(inputs === input.inputs ? input : { ...input, inputs });
  };
  const input = visit(plan.input);
  return input === plan.input ? plan : { ...plan, input };
}

/** Replaces each step with the result of `transform`. */
export function transformSteps(
  plan: PhysicalPlan,
  transform: (step: PhysicalStep) => PhysicalStep,
): PhysicalPlan {
  return transformInputs(plan, (input) => {
    const steps = mapIfChanged(input.steps, (entry) => {
      const step = transform(entry.step);
      return step === entry.step ? entry : { step, partition: entry.partition };
    });
    return steps === input.steps ? input : { ...input, steps };
  });
}

/** If `plan` writes a shuffle by key, adds the hints that `getHints` returns for it. */
export function annotateShuffle(
  plan: PhysicalPlan,
  getHints: (spec: KeyedShuffleSpec, consumer: ShuffleConsumer) => ShuffleHints | undefined,
): PhysicalPlan {
  const { output } = plan;
  if (output.to !== 'shuffle' || !output.spec.partitioner) return plan;
  const hints = getHints(output.spec, output.consumer);
  return hints ? { ...plan, output: { ...output, ...hints } } : plan;
}
