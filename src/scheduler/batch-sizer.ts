import { BoundedCache } from '../data/bounded-cache.ts';

/** A batch of this duration ends sooner on one worker than its tasks do on several, which need a message each. */
const MIN_BATCH_MS = 1;
const MAX_BATCH_MS = 8;
const MAX_BATCH_SIZE = 64;
/** A batch above `MIN_BATCH_MS` takes this fraction of a worker's pending tasks, so that workers finish together. */
const MAX_PENDING_FRACTION = 1 / 3;
/** The weight of a measurement in the moving average. It is small, because some browsers round times to 1 ms. */
const SMOOTHING_FACTOR = 1 / 4;

/** Chooses how many tasks to send in one message, from the durations of earlier tasks with the same `taskKind`. */
export class BatchSizer {
  readonly #durationsMs = new BoundedCache<number>();

  getBatchSize(taskKind: string, pendingCount: number, workerCount: number): number {
    const durationMs = this.#getDurationMs(taskKind);
    const fairSize = Math.max((pendingCount / workerCount) * MAX_PENDING_FRACTION, MIN_BATCH_MS / durationMs);
    return Math.floor(Math.min(fairSize, MAX_BATCH_MS / durationMs, MAX_BATCH_SIZE, pendingCount)) || 1;
  }

  addDuration(taskKind: string, durationMs: number): void {
    const previousMs = this.#getDurationMs(taskKind);
    this.#durationsMs.set(taskKind, previousMs + (durationMs - previousMs) * SMOOTHING_FACTOR);
  }

  /** The initial estimate gives batches of one task. */
  #getDurationMs(taskKind: string): number {
    return this.#durationsMs.get(taskKind) ?? MAX_BATCH_MS;
  }
}
