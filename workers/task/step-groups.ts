/** Groups consecutive steps that execute together. */
import type { PartitionedStep, PhysicalStep } from '../../src/plan/physical-plan.ts';
import type { RecordStep } from '../../src/plan/steps.ts';

export type FusibleStep = PhysicalStep & { op: RecordStep['op'] | 'tap' };
export type WholePartitionStep = Exclude<PhysicalStep, { op: RecordStep['op'] | 'tap' | 'foreign' }>;

export type StepGroup =
  /** Per-record steps, which become part of one loop. */
  | { kind: 'fused'; steps: PartitionedStep<FusibleStep>[] }
  /** Steps in another language, with the trace steps among and around them. */
  | { kind: 'foreign'; steps: PartitionedStep[] }
  | ({ kind: 'wholePartition' } & PartitionedStep<WholePartitionStep>);

const FUSIBLE_OPS: Record<FusibleStep['op'], true> = {
  map: true,
  filter: true,
  flatMap: true,
  foreach: true,
  mapValues: true,
  flatMapValues: true,
  keyBy: true,
  keyByKey: true,
  keys: true,
  values: true,
  pairs: true,
  tap: true,
};

const isFusible = (step: PhysicalStep): step is FusibleStep => step.op in FUSIBLE_OPS;

export function groupSteps(steps: PartitionedStep[]): StepGroup[] {
  const groups: StepGroup[] = [];
  steps.forEach(({ step, partition }, index) => {
    const last = groups.at(-1);
    if (
      step.op === 'foreign' ||
      (step.op === 'tap' && (last?.kind === 'foreign' || precedesForeignStep(steps, index)))
    ) {
      if (last?.kind === 'foreign') last.steps.push({ step, partition });
      else groups.push({ kind: 'foreign', steps: [{ step, partition }] });
    } else if (isFusible(step)) {
      if (last?.kind === 'fused') last.steps.push({ step, partition });
      else groups.push({ kind: 'fused', steps: [{ step, partition }] });
    } else {
      groups.push({ kind: 'wholePartition', step, partition });
    }
  });
  return groups;
}

/** Whether only trace steps lie between `index` and a foreign step. */
function precedesForeignStep(steps: PartitionedStep[], index: number): boolean {
  while (steps[index]?.step.op === 'tap') index++;
  return steps[index]?.step.op === 'foreign';
}
