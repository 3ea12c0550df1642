/** The interface for steps in another language. The worker has no built-in language: the job supplies the runtime. */
import type { TracedPartition, TraceStep } from './task.ts';

/**
 * The result of a foreign step's `runtime` function: `source` is an expression, which each worker evaluates once. Its
 * value is an async function that is called with `args` for each task, and creates a `ForeignRuntime`.
 */
export interface RuntimeDefinition {
  source: string;
  args: unknown[];
}

/** A trace step. By the end of `finish`, the runtime must have set the `count` and the `preview` of `output`. */
export interface ForeignTrace {
  step: TraceStep;
  /** The nearest traces upstream in this task, in the order of the inputs. */
  parents: TracedPartition[];
  output: TracedPartition;
}

/** Either a step, with the result of its `fn`, or a trace step. */
export interface ForeignStep {
  partition: number;
  payload?: unknown;
  trace?: ForeignTrace;
}

/** Its lifetime is one task. */
export interface ForeignRuntime {
  /** The user's records in the task's output, if the runtime packs several into one record of the engine. */
  outputRecordCount?: number;
  /** Runs consecutive steps as one, so that records are converted to the other language and back only once. */
  run(steps: ForeignStep[], records: Iterable<unknown>): Iterable<unknown>;
  /** Called once the task has succeeded, before its accumulators and traces are read. */
  finish(): void;
  /** Called last, whether the task succeeded or failed. Must not throw. */
  dispose(): void;
}
