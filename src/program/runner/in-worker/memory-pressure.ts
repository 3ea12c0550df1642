/** A collector lets its heap grow by up to this factor between full collections, so a byte is weighted by it. */
const BALLAST_FACTOR = 4;
/** Smaller amounts accumulate, since allocators write zeros to a small buffer but map a large one lazily. */
const MIN_BALLAST_BYTES = 16 * 2 ** 20;
const MAX_TOTAL_BALLAST_BYTES = 2 ** 30;

/**
 * Makes this thread's garbage collector account for data that the page stores for it. That data is released by
 * finalizers, which run only after a full collection, and a driver may allocate too little to start one.
 *
 * It allocates ballast: buffers that are never written, and so take address space but no physical memory.
 */
export class MemoryPressure {
  #pendingBytes = 0;
  #totalBallastBytes = 0;
  readonly #registry = new FinalizationRegistry<number>((byteLength) => {
    this.#totalBallastBytes -= byteLength;
  });

  addBytes(byteCount: number): void {
    this.#pendingBytes += byteCount * BALLAST_FACTOR;
    const byteLength = Math.min(this.#pendingBytes, MAX_TOTAL_BALLAST_BYTES - this.#totalBallastBytes);
    if (byteLength < MIN_BALLAST_BYTES) return;
    this.#pendingBytes = 0;
    try {
      // A registered buffer survives minor collections, as the objects that release the data do.
      this.#registry.register(new ArrayBuffer(byteLength), byteLength);
      this.#totalBallastBytes += byteLength;
    } catch {
      // The allocation failed, which a browser reports only after a full collection.
    }
  }
}
