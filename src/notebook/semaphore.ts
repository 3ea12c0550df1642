/** A counting semaphore that grants its permits in the order of the requests. */
export class Semaphore {
  #permitCount: number;
  readonly #waiters = new Set<() => void>();

  constructor(permitCount: number) {
    this.#permitCount = permitCount;
  }

  get isExhausted(): boolean {
    return this.#permitCount === 0;
  }

  /** Resolves with a permit, which is released when `until` resolves. Rejects if `signal` aborts first. */
  acquirePermit(until: Promise<unknown>, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const grantPermit = (): void => {
        this.#waiters.delete(grantPermit);
        this.#permitCount--;
        void until.then(() => this.#releasePermit());
        resolve();
      };
      if (!this.isExhausted) return grantPermit();
      this.#waiters.add(grantPermit);
      signal.addEventListener(
        'abort',
        () => this.#waiters.delete(grantPermit) && reject(signal.reason as Error),
      );
    });
  }

  #releasePermit(): void {
    this.#permitCount++;
    const [grantNextPermit] = this.#waiters;
    grantNextPermit?.();
  }
}
