import type { Batch } from './batch.ts';
import { compileLoop } from './codegen/compile.ts';
import type { Bailout, Loop } from './codegen/fused-loop.ts';
import { LoopStatus } from './codegen/loop-writer.ts';
import {
  getSpecialization,
  isSameSpecialization,
  type SinkSpecialization,
} from './codegen/specialization.ts';
import { isSharedAfter, withoutInlining } from './loop-step.ts';
import type { Sink } from './sink.ts';
import {
  createRecordBatch,
  PAUSE,
  type Pause,
  type PendingBatch,
  type Pipeline,
  type Stream,
} from './stream.ts';
import { tryConsumeTracedBatch } from './trace-batch.ts';

/** After this many bailouts in one batch, the later batches call that step's function. */
const MAX_BAILOUTS_PER_BATCH = 256;

interface CompiledLoop {
  pipeline: Pipeline;
  loop: Loop;
  /** The state of the sink that `loop` was compiled for. */
  specialization: SinkSpecialization;
  /** The number of trace steps that were previewing then. */
  previewingCount: number;
  bailoutCount: number;
  /** By step index, the pipeline that takes the records of its bailouts. */
  fallbacks: Pipeline[];
}

function countPreviewingSteps({ steps }: Pipeline): number {
  let count = 0;
  for (const step of steps) if (step.op === 'trace' && step.operand.isPreviewing) count++;
  return count;
}

/** Drives a stream into a sink incrementally, through one fused loop per pipeline. */
export class PipelineDriver {
  readonly #stream: Stream;
  readonly #sink: Sink;
  readonly #loops = new Map<Pipeline, CompiledLoop>();
  #nextBatch: PendingBatch | undefined;
  /** The last one resumes first. Each earlier one has bailed out to the next. */
  readonly #pausedLoops: CompiledLoop[] = [];

  constructor(stream: Stream, sink: Sink) {
    this.#stream = stream;
    this.#sink = sink;
  }

  /** Whether a batch has been read only in part. */
  get isPaused(): boolean {
    return this.#pausedLoops.length > 0;
  }

  /** Runs to the end of a batch or until the sink pauses the loop. Returns false once the stream has ended. */
  advance(): boolean {
    const pausedLoop = this.#pausedLoops.pop();
    if (pausedLoop) {
      this.#runLoop(pausedLoop);
      return true;
    }
    if (!this.#nextBatch && !this.#fetchBatch()) return false;
    const pending = this.#nextBatch;
    this.#nextBatch = undefined;
    if (pending && !tryConsumeTracedBatch(this.#sink, pending)) this.#runBatch(pending);
    return true;
  }

  /** Runs any blocking operator upstream, such as a sort, up to its first batch, while the task can still pause. */
  *prefetchBatch(): Generator<Pause, void> {
    while (!this.#nextBatch && this.#fetchBatch()) yield PAUSE;
  }

  #runBatch({ pipeline, batch }: PendingBatch): void {
    const compiled = this.#loops.get(pipeline) ?? this.#compile(pipeline);
    this.#loops.set(pipeline, compiled);
    compiled.bailoutCount = 0;
    this.#runLoop(compiled, batch);
  }

  #compile(pipeline: Pipeline): CompiledLoop {
    return {
      pipeline,
      loop: compileLoop(pipeline, this.#sink),
      specialization: getSpecialization(this.#sink),
      previewingCount: countPreviewingSteps(pipeline),
      bailoutCount: 0,
      fallbacks: [],
    };
  }

  #runLoop(compiled: CompiledLoop, batch?: Batch): void {
    let status;
    do {
      this.#respecialize(compiled);
      status = compiled.loop.run(batch);
      batch = undefined;
    } while (status === LoopStatus.ChunkDone);
    if (status !== LoopStatus.Done) this.#pausedLoops.push(compiled);
    if (status === LoopStatus.Bailout) this.#runBailout(compiled, compiled.loop.bailout!);
  }

  /** Passes one record through the step's own function and the later steps. */
  #runBailout(compiled: CompiledLoop, { stepIndex, record }: Bailout): void {
    const { pipeline, fallbacks } = compiled;
    const { batch, pipeline: emptyPipeline } = createRecordBatch([record]);
    const getSteps = (): Pipeline['steps'] =>
      pipeline.steps.with(stepIndex, withoutInlining(pipeline.steps[stepIndex]));
    fallbacks[stepIndex] ??= {
      ...emptyPipeline,
      isShared: pipeline.steps.slice(0, stepIndex).reduce(isSharedAfter, !!pipeline.isShared),
      steps: getSteps().slice(stepIndex),
    };
    if (++compiled.bailoutCount === MAX_BAILOUTS_PER_BATCH) {
      const [key] = this.#loops.entries().find(([, candidate]) => candidate === compiled)!;
      this.#loops.set(key, this.#compile({ ...pipeline, steps: getSteps() }));
    }
    this.#runBatch({ pipeline: fallbacks[stepIndex], batch });
  }

  /** Replaces the loop if the sink has changed its state, or if a preview has filled. */
  #respecialize(compiled: CompiledLoop): void {
    const specialization = getSpecialization(this.#sink);
    const previewingCount = compiled.previewingCount && countPreviewingSteps(compiled.pipeline);
    if (
      previewingCount === compiled.previewingCount &&
      isSameSpecialization(compiled.specialization, specialization)
    )
      return;
    compiled.loop = compileLoop(compiled.pipeline, this.#sink, compiled.loop);
    compiled.specialization = specialization;
    compiled.previewingCount = previewingCount;
  }

  #fetchBatch(): boolean {
    const next = this.#stream.next();
    if (!next.done) this.#nextBatch = next.value;
    return !next.done;
  }
}

/** Drives a whole stream into a sink. */
export function* drainStream(stream: Stream, sink: Sink): Generator<Pause, void> {
  const driver = new PipelineDriver(stream, sink);
  while (driver.advance()) yield PAUSE;
}
