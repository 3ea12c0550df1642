import type { Bytes } from '../../src/data/block-format.ts';
import type { MemoryPool, NumberArray } from './memory-pool.ts';

/**
 * Owns off-heap memory and frees all of it in `release`. A task owns the root arena. An operator that builds one table
 * after another creates a child for each. Memory is uninitialized, and must be copied to outlive its arena.
 */
export class Arena {
  readonly pool: MemoryPool;
  readonly #parent: Arena | undefined;
  readonly #children = new Set<Arena>();
  readonly #arrays = new Set<NumberArray>();
  readonly #finalizers: (() => void)[] = [];

  /** A pool has at most one root arena at a time. */
  constructor(pool: MemoryPool, parent?: Arena) {
    this.pool = pool;
    this.#parent = parent;
  }

  /** The child is released with this arena at the latest. */
  createChild(): Arena {
    const child = new Arena(this.pool, this);
    this.#children.add(child);
    return child;
  }

  /** Memory for blocks, which pass between operators. It is valid until the root arena is released. */
  readonly allocateBytes = (length: number): Bytes => this.pool.allocateBytes(length);

  allocateInt32Array(length: number): Int32Array<ArrayBuffer> {
    const { buffer, byteOffset } = this.pool.allocateRegion(length * 4);
    return this.#addArray(new Int32Array(buffer, byteOffset, length));
  }

  allocateFloat64Array(length: number): Float64Array<ArrayBuffer> {
    const { buffer, byteOffset } = this.pool.allocateRegion(length * 8);
    return this.#addArray(new Float64Array(buffer, byteOffset, length));
  }

  /** Frees an array before `release`, as when a larger one replaces it. Ignores one that this arena does not own. */
  freeArray(array: NumberArray): void {
    if (this.#arrays.delete(array)) this.pool.freeRegion(array);
  }

  /** `release` calls `finalize` while the arena's arrays are still valid. */
  addFinalizer(finalize: () => void): void {
    this.#finalizers.push(finalize);
  }

  release(): void {
    for (const child of this.#children) child.release();
    for (const finalize of this.#finalizers.splice(0)) finalize();
    for (const array of this.#arrays) this.freeArray(array);
    if (this.#parent) this.#parent.#children.delete(this);
    else this.pool.reset();
  }

  #addArray<T extends NumberArray>(array: T): T {
    this.#arrays.add(array);
    return array;
  }
}
