import { postWorkerMessage } from './printer.ts';

const REPORT_INTERVAL_MS = 100;
/** Reading the clock costs more than a small block does, so it is read at most this many times per input. */
const MAX_UPDATES_PER_INPUT = 256;

/** Reports the fraction of a task's inputs that has been read. All inputs have equal weight. */
export class ProgressReporter {
  readonly #fractions: number[] = [];
  #lastReportTime = performance.now();

  /** Adds an input of `size`, and returns the function that reports a position in it. */
  trackInput(size: number): (position: number) => void {
    const index = this.#fractions.push(0) - 1;
    return (position) => {
      const fraction = Math.min(position / size, 1) || 0;
      if (fraction - this.#fractions[index] < 1 / MAX_UPDATES_PER_INPUT) return;
      this.#fractions[index] = fraction;
      const now = performance.now();
      if (now - this.#lastReportTime < REPORT_INTERVAL_MS) return;
      this.#lastReportTime = now;
      postWorkerMessage({
        notice: 'progress',
        fraction: this.#fractions.reduce((a, b) => a + b) / this.#fractions.length,
      });
    };
  }
}
