import { getDataBytes } from '../plan/partitioned-data.ts';
import type { PartitionedData } from '../plan/task.ts';
import { removeSpill } from '../storage/spill.ts';
import type { EmitEvent } from './event-bus.ts';

/** The parts of a save are buffered as Blobs, and Chromium may limit Blobs in memory to 500 MB. */
const MAX_BLOB_BYTES = 128 * 2 ** 20;

export const isSpilled = ({ spillKey }: PartitionedData): boolean => spillKey !== undefined;

/** Accounts for the memory budget of all sessions. Stored data counts first, and running tasks share the rest. */
export class MemoryManager {
  readonly #budgetBytes: number;
  readonly #emit: EmitEvent;
  #memoryBytes = 0;
  #diskBytes = 0;
  #blobBytes = 0;
  #taskBytes = 0;

  constructor(budgetBytes: number, emit: EmitEvent) {
    this.#budgetBytes = budgetBytes;
    this.#emit = emit;
  }

  /** Reserves one of `taskCount` shares of the free budget until `releaseTaskMemory`, and returns its size in bytes. */
  acquireTaskMemory(taskCount: number, maxBytes: number, isForBlobs: boolean): number {
    const freeBytes = this.#budgetBytes - this.#memoryBytes;
    const blobShare = isForBlobs ? (MAX_BLOB_BYTES - this.#blobBytes) / taskCount : Infinity;
    const share = Math.min(freeBytes / taskCount, freeBytes - this.#taskBytes, maxBytes, blobShare);
    const byteCount = Math.floor(Math.max(share, 0));
    this.#taskBytes += byteCount;
    return byteCount;
  }

  releaseTaskMemory(byteCount: number): void {
    this.#taskBytes -= byteCount;
  }

  /** Counts data in a worker's cache. `byteCount` is negative when that data is removed. */
  addWorkerBytes(byteCount: number): void {
    this.#memoryBytes += byteCount;
  }

  /** Counts data that is stored in the page or in IndexedDB, until `freeData`. */
  addData(outputs: PartitionedData[]): void {
    this.#addBytes(outputs, 1);
  }

  /** Stops counting `outputs`, and deletes those that are spilled. */
  freeData(outputs: PartitionedData[]): void {
    this.#addBytes(outputs, -1);
    const spillKeys = outputs.flatMap(({ spillKey }) => spillKey ?? []);
    if (spillKeys.length > 0) void removeSpill(spillKeys);
  }

  /** Emits a `memory` event. Call it once after a group of changes. */
  reportUsage(): void {
    this.#emit({
      type: 'memory',
      memoryBytes: this.#memoryBytes,
      diskBytes: this.#diskBytes,
      budgetBytes: this.#budgetBytes,
    });
  }

  #addBytes(outputs: PartitionedData[], sign: 1 | -1): void {
    for (const output of outputs) {
      const byteCount = sign * getDataBytes(output);
      if (isSpilled(output)) this.#diskBytes += byteCount;
      else this.#memoryBytes += byteCount;
      if (!isSpilled(output) && output.data instanceof Blob) this.#blobBytes += byteCount;
    }
  }
}
