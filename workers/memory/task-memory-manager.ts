import type { WorkingSizes } from '../../src/plan/limits.ts';
import type { PartitionedData } from '../../src/plan/task.ts';
import { removeSpill, writeSpill } from '../../src/storage/spill.ts';
import type { Arena } from './arena.ts';

interface MemoryConsumer {
  readonly memoryBytes: number;
  spill(): void;
}

/**
 * Keeps a task's blocks within `limitBytes`. Spilling has two phases: blocks are copied to a Blob synchronously, which
 * frees the worker's memory even inside a user's iterator, and the Blob is written to IndexedDB at the next pause.
 */
export class TaskMemoryManager {
  /** The task's root arena. */
  readonly arena: Arena;
  readonly sizes: WorkingSizes;
  spilledBytes = 0;
  hasPendingSpills = false;
  readonly #prefix: string;
  readonly #onSpill: (bytes: number) => void;
  readonly #consumers = new Set<MemoryConsumer>();
  readonly #pendingSpills = new Set<PartitionedData>();
  readonly #temporaryKeys: string[] = [];
  #limitBytes: number;
  #usedBytes = 0;
  #spillCount = 0;

  constructor(
    arena: Arena,
    limitBytes: number,
    prefix: string,
    sizes: WorkingSizes,
    onSpill: (bytes: number) => void,
  ) {
    this.arena = arena;
    this.#limitBytes = limitBytes;
    this.#prefix = prefix;
    this.sizes = sizes;
    this.#onSpill = onSpill;
  }

  /** Records that `consumer` has grown by `bytes`, and spills the largest consumer if the task exceeds its limit. */
  acquireMemory(consumer: MemoryConsumer, bytes: number): void {
    this.#consumers.add(consumer);
    this.#usedBytes += bytes;
    if (this.#usedBytes <= Math.max(this.#limitBytes, this.sizes.spillBytes)) return;
    [...this.#consumers].reduce((a, b) => (b.memoryBytes > a.memoryBytes ? b : a)).spill();
  }

  releaseMemory(consumer: MemoryConsumer, bytes: number): void {
    this.#usedBytes -= bytes;
    if (consumer.memoryBytes === 0) this.#consumers.delete(consumer);
  }

  /** Reserves `bytes` of the limit for data that outlives the task. Returns false if they do not fit. */
  reserveMemory(bytes: number): boolean {
    if (bytes > this.#limitBytes) return false;
    this.#limitBytes -= bytes;
    return true;
  }

  /** Queues the Blob of `spill` for IndexedDB. Unless `isPersistent`, it is removed when the task ends. */
  enqueueSpill(spill: PartitionedData, isPersistent: boolean): void {
    spill.spillKey = `${this.#prefix}/${this.#spillCount++}`;
    this.#pendingSpills.add(spill);
    this.hasPendingSpills = true;
    if (!isPersistent) this.#temporaryKeys.push(spill.spillKey);
  }

  async saveSpills(): Promise<void> {
    this.hasPendingSpills = false;
    for (const spill of this.#pendingSpills) {
      this.#pendingSpills.delete(spill);
      spill.data = await writeSpill(spill.spillKey!, spill.data as Blob);
      this.spilledBytes += spill.data.size;
      this.#onSpill(spill.data.size);
    }
  }

  async removeTemporarySpills(): Promise<void> {
    if (this.#temporaryKeys.length > 0) await removeSpill(this.#temporaryKeys);
  }
}
