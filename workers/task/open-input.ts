import type { PhysicalInput } from '../../src/plan/physical-plan.ts';
import { appendSteps, createErrorContext, type ErrorContext, type Stream } from '../pipeline/stream.ts';
import { addErrorContext } from '../pipeline/task-errors.ts';
import { StreamTracer } from '../trace/stream-tracer.ts';
import { openForeign } from './foreign.ts';
import { type OpenedInput, openSource } from './open-source.ts';
import { openStep, toLoopStep } from './open-step.ts';
import { groupSteps, type StepGroup } from './step-groups.ts';
import type { TaskScope } from './task-scope.ts';

/** Turns a task's operator tree into a stream. Nothing is read or computed until the stream is iterated. */
export function openInput(
  { source, inputs, steps }: PhysicalInput,
  scope: TaskScope,
  outputPartition: number,
): OpenedInput {
  const partition = steps[0]?.partition ?? outputPartition;
  const openedInputs = inputs.map((input) => openInput(input, scope, partition));
  const tracer = new StreamTracer(
    scope.tracer,
    openedInputs.map((input) => input.tracer),
  );
  const errorContext = createErrorContext(source, partition);
  let stream = withErrorContext(openSource(source, openedInputs, scope, errorContext, tracer), errorContext);
  for (const group of groupSteps(steps)) stream = openGroup(group, stream, scope, tracer);
  return { stream, tracer };
}

function openGroup(group: StepGroup, input: Stream, scope: TaskScope, tracer: StreamTracer): Stream {
  switch (group.kind) {
    case 'fused':
      return appendSteps(
        input,
        group.steps.map((step) => toLoopStep(step, scope, tracer)),
      );
    case 'foreign':
      return openForeign(group.steps, input, scope, tracer);
    case 'wholePartition': {
      const errorContext = createErrorContext(group.step, group.partition);
      const output = openStep(group.step, input, scope, errorContext, tracer);
      // The loop of a `mapPartitions` adds the context itself, and a wrapper would only deepen the stack.
      return group.step.op === 'mapPartitions' ? output : withErrorContext(output, errorContext);
    }
  }
}

function* withErrorContext(stream: Stream, errorContext: ErrorContext): Stream {
  try {
    yield* stream;
  } catch (error) {
    throw addErrorContext(error, errorContext);
  }
}
