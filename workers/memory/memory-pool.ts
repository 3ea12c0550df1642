import type { Bytes } from '../../src/data/block-format.ts';
import { optimizations } from '../../src/plan/optimizations.ts';

/** Only the pages that a task has touched are resident. */
const POOL_BYTES = 64 * 2 ** 20;
const MAX_ZEROED_ARRAYS = 3;
export const POISON_BYTE = 0xdb;

export type NumberArray = Int32Array<ArrayBuffer> | Float64Array<ArrayBuffer>;
type Region = Pick<NumberArray, 'buffer' | 'byteOffset'>;

/** The next power of two, so that a freed array can be reused for another of a similar length. */
const getSizeClass = (bytes: number): number => 2 ** (32 - Math.clz32(Math.max(bytes, 8) - 1));

/**
 * The buffer that a worker's tasks reuse, one at a time, through an `Arena`. New memory costs a page fault per 4 KiB,
 * which is slower than encoding the records that fill it. Allocations that do not fit get their own buffer.
 */
export class MemoryPool {
  readonly #buffer = new ArrayBuffer(POOL_BYTES);
  /** Freed regions by size class. */
  readonly #freeLists = new Map<number, Region[]>();
  readonly #zeroedArrays: Int32Array[] = [];
  readonly #poisonsReleasedMemory: boolean;
  #usedBytes = 0;

  /** With `poisonsReleasedMemory`, freed memory is filled with `POISON_BYTE`, so a use after release fails tests. */
  constructor(poisonsReleasedMemory = false) {
    this.#poisonsReleasedMemory = poisonsReleasedMemory;
  }

  allocateBytes(length: number): Bytes {
    if (this.#usedBytes + length > POOL_BYTES || !optimizations.tryApply('memoryReuse'))
      return new Uint8Array(length);
    const bytes = new Uint8Array(this.#buffer, this.#usedBytes, length);
    this.#usedBytes += (length + 7) & ~7;
    return bytes;
  }

  allocateRegion(bytes: number): Region {
    const sizeClass = getSizeClass(bytes);
    return this.#freeLists.get(sizeClass)?.pop() ?? this.allocateBytes(sizeClass);
  }

  /** `array` must be the view that was created over a region from `allocateRegion`. */
  freeRegion(array: NumberArray): void {
    const { buffer, byteOffset, byteLength } = array;
    if (this.#poisonsReleasedMemory) new Uint8Array(buffer, byteOffset, byteLength).fill(POISON_BYTE);
    if (buffer !== this.#buffer) return;
    const sizeClass = getSizeClass(byteLength);
    if (!this.#freeLists.has(sizeClass)) this.#freeLists.set(sizeClass, []);
    this.#freeLists.get(sizeClass)!.push(array);
  }

  /** For a large, sparsely used array, whose user can clear it faster than `fill` does. */
  takeZeroedArray(length: number): Int32Array {
    return this.#zeroedArrays.at(-1)?.length === length ? this.#zeroedArrays.pop()! : new Int32Array(length);
  }

  /** Every element of `array` must be 0. */
  returnZeroedArray(array: Int32Array): void {
    if (this.#zeroedArrays.length < MAX_ZEROED_ARRAYS) this.#zeroedArrays.push(array);
  }

  /** Frees every allocation. */
  reset(): void {
    if (this.#poisonsReleasedMemory) new Uint8Array(this.#buffer, 0, this.#usedBytes).fill(POISON_BYTE);
    this.#usedBytes = 0;
    this.#freeLists.clear();
  }
}
