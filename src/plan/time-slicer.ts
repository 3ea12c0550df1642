/** Long work on the page's thread yields after this duration. */
const SLICE_MS = 25;

/** Lets a loop on the page's thread yield to rendering and input. */
export class TimeSlicer {
  #sliceStart = performance.now();

  get shouldYield(): boolean {
    return performance.now() - this.#sliceStart > SLICE_MS;
  }

  /** Waits for a message rather than a timer, since hidden tabs throttle timers. */
  async yieldToEventLoop(): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    port1.close();
    this.#sliceStart = performance.now();
  }
}
