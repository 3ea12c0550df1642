/**
 * Runs a long pipeline as several loops of bounded size. In one loop, each record of each `flatMap` would test every
 * deeper level, and a JIT does not optimize a function that large.
 */
import type { Batch } from '../batch.ts';
import type { RecordSink, Sink } from '../sink.ts';
import { isSharedAfter, type LimitStep, withoutInlining } from '../loop-step.ts';
import { createRecordBatch, type Pipeline } from '../stream.ts';
import type { Loop } from './fused-loop.ts';
import { LoopStatus } from './loop-writer.ts';

export const MAX_FUSED_STEPS = 32;

type CompileLoop = (pipeline: Pipeline, sink: Sink, previous?: Loop) => Loop;

interface Segment {
  pipeline: Pipeline;
  loop: Loop;
  /** The operands of its `limit` steps. When one reaches 0, the earlier segments must stop too. */
  limits: LimitStep['operand'][];
}

/** Each segment but the last pauses at every output record, which becomes a batch of one for the next segment. */
export class SegmentedLoop implements Loop {
  readonly #segments: Segment[] = [];
  readonly #handoffBatch: Batch;
  /** The index of the segment that resumes next. */
  #activeIndex = 0;

  constructor(pipeline: Pipeline, sink: Sink, compileLoop: CompileLoop) {
    const values: unknown[] = [null];
    const handoff = createRecordBatch(values);
    this.#handoffBatch = handoff.batch;
    const add = (record: unknown): boolean => {
      values[0] = record;
      return true;
    };
    const handoffSink: RecordSink = { op: 'add', cacheKey: 'segment', errorContext: sink.errorContext, add };
    for (let start = 0, input = pipeline; start < pipeline.steps.length; start += MAX_FUSED_STEPS) {
      const steps = pipeline.steps.slice(start, start + MAX_FUSED_STEPS).map(withoutInlining);
      const segmentPipeline = { ...input, steps };
      const isLast = start + steps.length === pipeline.steps.length;
      this.#segments.push({
        pipeline: segmentPipeline,
        loop: compileLoop(segmentPipeline, isLast ? sink : handoffSink),
        limits: steps.filter((step) => step.op === 'limit').map(({ operand }) => operand),
      });
      input = { ...handoff.pipeline, isShared: steps.reduce(isSharedAfter, !!input.isShared) };
    }
  }

  /** Recompiles the last segment for the sink's new specialization. */
  respecialize(sink: Sink, compileLoop: CompileLoop): this {
    const last = this.#segments.at(-1)!;
    last.loop = compileLoop(last.pipeline, sink, last.loop);
    return this;
  }

  run(batch?: Batch): number {
    const segments = this.#segments;
    for (let index = batch ? 0 : this.#activeIndex; ;) {
      const status = segments[index].loop.run(batch);
      batch = undefined;
      if (status === LoopStatus.Done) {
        if (index === 0 || segments[index].limits.some(({ remainingCount }) => remainingCount === 0))
          return status;
        index--;
      } else if (status === LoopStatus.Paused && index < segments.length - 1) {
        batch = this.#handoffBatch;
        index++;
      } else {
        this.#activeIndex = index;
        return status;
      }
    }
  }
}
