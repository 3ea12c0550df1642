/** Lets a sink consume a whole batch although trace steps are pending, so that tracing does not change the plan. */
import { PREVIEW_RECORD_COUNT } from '../../src/plan/task.ts';
import { compileLoop } from './codegen/compile.ts';
import { LoopStatus } from './codegen/loop-writer.ts';
import type { LoopStep, TraceLoopStep } from './loop-step.ts';
import type { Sink } from './sink.ts';
import type { PendingBatch } from './stream.ts';

const isTraceStep = (step: LoopStep): step is TraceLoopStep => step.op === 'trace';
const discardRecord = (): boolean => false;

/** Returns the result of `sink.tryConsumeBatch`, which does not see trace steps if they are the only steps. */
export function tryConsumeTracedBatch(sink: Sink, pending: PendingBatch): boolean {
  const { batch, pipeline } = pending;
  const { steps } = pipeline;
  if (!sink.tryConsumeBatch || steps.length === 0 || !steps.every(isTraceStep))
    return !!sink.tryConsumeBatch?.(pending);
  if (!sink.tryConsumeBatch({ batch, pipeline: { ...pipeline, steps: [] } })) return false;
  const observedCount = steps.some(({ operand }) => operand.isPreviewing) ? previewBatch(sink, pending) : 0;
  for (const { operand } of steps) operand.addCount(batch.count - observedCount);
  return true;
}

/** Runs the steps over the first records of the batch, and returns their number. */
function previewBatch({ errorContext }: Sink, { batch, pipeline }: PendingBatch): number {
  const limit = { remainingCount: PREVIEW_RECORD_COUNT };
  const loop = compileLoop(
    { ...pipeline, steps: [...pipeline.steps, { ...errorContext, op: 'limit', operand: limit }] },
    { op: 'add', cacheKey: 'preview', errorContext, add: discardRecord },
  );
  for (let status = loop.run(batch); status === LoopStatus.ChunkDone;) status = loop.run();
  return PREVIEW_RECORD_COUNT - limit.remainingCount;
}
