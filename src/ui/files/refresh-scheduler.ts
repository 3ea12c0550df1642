const MIN_DELAY_MS = 100;
const MAX_DELAY_MS = 2000;
/** The delay as a multiple of the last refresh's duration. A refresh blocks writes, so this bounds their slowdown. */
const DELAY_FACTOR = 5;

/** Coalesces a burst of change notifications into a few calls of `refresh`, which must not reject. */
export class RefreshScheduler {
  readonly #refresh: () => Promise<void>;
  #delayMs = MIN_DELAY_MS;
  #isScheduled = false;

  constructor(refresh: () => Promise<void>) {
    this.#refresh = refresh;
  }

  scheduleRefresh(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setTimeout(() => void this.#runRefresh(), this.#delayMs);
  }

  async #runRefresh(): Promise<void> {
    this.#isScheduled = false;
    const startTime = performance.now();
    await this.#refresh();
    this.#delayMs = Math.min(
      Math.max(MIN_DELAY_MS, DELAY_FACTOR * (performance.now() - startTime)),
      MAX_DELAY_MS,
    );
  }
}
