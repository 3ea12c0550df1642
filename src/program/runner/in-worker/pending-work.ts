/** The native `setTimeout`, for timers that do not belong to the program. */
export const setUntrackedTimeout: (callback: () => void, ms?: number) => number = self.setTimeout.bind(self);

const waitForNextTask = (): Promise<void> => new Promise((resolve) => setUntrackedTimeout(resolve));

/** A program's pending timers and engine calls. As in Node.js, a run lasts until there are none. */
export class PendingWork {
  readonly #timers = new Set<number | undefined>();
  #lastQueuedCall: Promise<unknown> = Promise.resolve();
  #activeCallCount = 0;
  #endedCallCount = 0;
  #onChange: (() => void) | undefined;

  async trackCall<T>(call: Promise<T>): Promise<T> {
    this.#activeCallCount++;
    try {
      return await call;
    } finally {
      this.#activeCallCount--;
      this.#endedCallCount++;
      this.#onChange?.();
    }
  }

  /** Starts `call` after all earlier queued calls, so that a loop with no `await` cannot flood the page. */
  enqueueCall<T>(call: () => Promise<T>): Promise<T> {
    const result = this.#lastQueuedCall.then(call);
    this.#lastQueuedCall = result.catch(() => {});
    return this.trackCall(result);
  }

  trackTimers(): void {
    const [setTimer, setRepeating, clear] = [self.setTimeout, self.setInterval, self.clearTimeout];
    const clearTimer = (id: number | undefined): void => {
      clear(id);
      this.#timers.delete(id);
      this.#onChange?.();
    };
    const wrapTimer =
      (start: WindowOrWorkerGlobalScope['setTimeout']) =>
      (handler: TimerHandler, ms?: number, ...args: unknown[]): number => {
        const id = start(handler, ms, ...args);
        this.#timers.add(id);
        // Timers of equal length fire in the order that they were set.
        if (start === setTimer) setTimer(() => clearTimer(id), ms);
        return id;
      };
    Object.assign(self, {
      setTimeout: wrapTimer(setTimer),
      setInterval: wrapTimer(setRepeating),
      clearTimeout: clearTimer,
      clearInterval: clearTimer,
    });
  }

  /** Whether a job or a file operation is running, or starts before the next macrotask. */
  async hasCalls(): Promise<boolean> {
    const endedCallCount = this.#endedCallCount;
    await waitForNextTask();
    return this.#activeCallCount > 0 || this.#endedCallCount > endedCallCount;
  }

  async waitUntilIdle(waitsForTimers: boolean): Promise<void> {
    await waitForNextTask();
    while (this.#activeCallCount > 0 || (waitsForTimers && this.#timers.size > 0)) {
      await new Promise<void>((resolve) => (this.#onChange = resolve));
      await waitForNextTask();
    }
  }
}
