import type { Batch } from '../batch.ts';
import type { LoopStep, TraceCounter } from '../loop-step.ts';
import type { Sink } from '../sink.ts';
import { addErrorContext } from '../task-errors.ts';
import { FIRST_EXIT, LoopStatus } from './loop-writer.ts';

/**
 * A call reads few records until a JIT has had time to optimize the function. It then has seen all of the function
 * run, and does not compile it a second time for on-stack replacement.
 */
const COLD_CHUNK_LENGTH = 64;
const HOT_CHUNK_LENGTH = 1024;
const COLD_CALL_COUNT = 2 ** 12;

/** A record that the inlined function of the step at `stepIndex` did not handle. */
export interface Bailout {
  stepIndex: number;
  record: unknown;
}

export interface Loop {
  /** Set when `run` returns `LoopStatus.Bailout`. The caller must pass it through the remaining steps. */
  readonly bailout?: Bailout;
  /** Starts on `batch`, or without one resumes the current batch. Returns a `LoopStatus`. */
  run(batch?: Batch): number;
}

/** The functions that `LoopWriter` generates. All tasks of a worker share them. */
export interface LoopCode {
  createState(): unknown[];
  createConstants(steps: readonly LoopStep[], sink: Sink): unknown[];
  createExitValues(): unknown[];
  start(state: unknown[], batch: Batch): void;
  run(
    state: unknown[],
    constants: unknown[],
    sink: Sink,
    counts: Float64Array,
    exitValues: unknown[],
    chunkLength: number,
  ): number;
  runExit(
    index: number,
    state: unknown[],
    constants: unknown[],
    sink: Sink,
    exitValues: unknown[],
  ): Bailout | undefined;
}

export interface CompiledCode {
  code: LoopCode;
  /** With several, a record of the batch is usually many iterations. */
  levelCount: number;
  callCount: number;
}

/** One task's use of a `LoopCode`. */
export class FusedLoop implements Loop {
  bailout: Bailout | undefined;
  /** The position, from which another loop over the same pipeline can resume. */
  readonly state: unknown[];
  readonly #compiled: CompiledCode;
  readonly #sink: Sink;
  readonly #constants: unknown[];
  readonly #exitValues: unknown[];
  readonly #counters: TraceCounter[];
  readonly #counts: Float64Array;
  readonly #isPreviewing: boolean;

  constructor(
    compiled: CompiledCode,
    steps: readonly LoopStep[],
    sink: Sink,
    state = compiled.code.createState(),
  ) {
    this.state = state;
    this.#compiled = compiled;
    this.#sink = sink;
    this.#constants = compiled.code.createConstants(steps, sink);
    this.#exitValues = compiled.code.createExitValues();
    this.#counters = steps.filter((step) => step.op === 'trace').map(({ operand }) => operand);
    this.#counts = new Float64Array(this.#counters.length);
    this.#isPreviewing = this.#counters.some(({ isPreviewing }) => isPreviewing);
  }

  /** Returns `ChunkDone` only while a trace step is previewing, so that the caller can replace the loop. */
  run(batch?: Batch): number {
    const compiled = this.#compiled;
    const counts = this.#counts;
    const { code } = compiled;
    if (batch) code.start(this.state, batch);
    let status;
    do {
      const chunkLength = compiled.callCount++ < COLD_CALL_COUNT ? COLD_CHUNK_LENGTH : HOT_CHUNK_LENGTH;
      status = code.run(
        this.state,
        this.#constants,
        this.#sink,
        counts,
        this.#exitValues,
        chunkLength >> (compiled.levelCount > 1 ? 3 : 0),
      );
    } while (status === LoopStatus.ChunkDone && !this.#isPreviewing);
    for (let i = 0; i < counts.length; counts[i++] = 0) this.#counters[i].addCount(counts[i]);
    return status < FIRST_EXIT ? status : this.#runExit(status - FIRST_EXIT);
  }

  #runExit(index: number): number {
    try {
      this.bailout = this.#compiled.code.runExit(
        index,
        this.state,
        this.#constants,
        this.#sink,
        this.#exitValues,
      );
    } catch (error) {
      throw addErrorContext(error, this.#sink.errorContext);
    }
    return this.bailout ? LoopStatus.Bailout : LoopStatus.Paused;
  }
}
