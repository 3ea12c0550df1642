import type { ResourceId } from '../plan/nodes.ts';
import { type ByteRange, PartitionIndex } from '../plan/partitioned-data.ts';
import type { PartitionedData } from '../plan/task.ts';
import { isSpilled, type MemoryManager } from './memory-manager.ts';
import { createFetchFailedError } from './retryable-stage-error.ts';

export interface ShuffleStatus {
  /** The output of each map task, or `undefined` while it is missing. */
  outputs: (PartitionedData[] | undefined)[];
  missingCount: number;
  /** Built from `outputs` for the first task that reads them, and discarded when one is removed. */
  index?: PartitionIndex;
  /** Map tasks whose accumulator updates and printed lines have been delivered. */
  reportedPartitions: Set<number>;
  /** Resolves when the job that is running its map stage finishes or aborts that stage. */
  activeWrite?: Promise<void>;
}

/** The map outputs of one session's shuffles. They are stored in the page or in IndexedDB, so they outlive workers. */
export class MapOutputTracker {
  readonly #shuffles = new Map<ResourceId, ShuffleStatus>();
  readonly #memory: MemoryManager;

  constructor(memory: MemoryManager) {
    this.#memory = memory;
  }

  /** Returns the status of shuffle `id`. An unknown shuffle is registered, with all outputs missing. */
  registerShuffle(id: ResourceId, mapTaskCount: number): ShuffleStatus {
    if (!this.#shuffles.has(id)) {
      this.#shuffles.set(id, {
        outputs: new Array<undefined>(mapTaskCount).fill(undefined),
        missingCount: mapTaskCount,
        reportedPartitions: new Set(),
      });
    }
    return this.#shuffles.get(id)!;
  }

  registerMapOutput(shuffle: ShuffleStatus, mapPartition: number, outputs: PartitionedData[]): void {
    shuffle.outputs[mapPartition] = outputs;
    shuffle.missingCount--;
    this.#memory.addData(outputs);
    if (outputs.length > 0) this.#memory.reportUsage();
  }

  /** The ranges that `reducePartition` reads, in map task order. Throws a fetch failure if an output is missing. */
  getRanges(id: ResourceId, reducePartition: number, reducePartitionCount: number): ByteRange[] {
    const shuffle = this.#shuffles.get(id);
    if (shuffle?.missingCount !== 0) throw createFetchFailedError();
    shuffle.index ??= new PartitionIndex(
      shuffle.outputs.flatMap((outputs) => outputs!),
      reducePartitionCount,
    );
    return shuffle.index.getRanges(reducePartition);
  }

  /** Frees the outputs of shuffle `id`. An unknown `id` is ignored. */
  unregisterShuffle(id: ResourceId): void {
    const shuffle = this.#shuffles.get(id);
    if (!shuffle) return;
    this.#shuffles.delete(id);
    this.#removeOutputs([shuffle], () => true);
  }

  removeSpilledOutputs(): void {
    this.#removeOutputs(this.#shuffles.values(), (outputs) => outputs.some(isSpilled));
  }

  clear(): void {
    this.#removeOutputs(this.#shuffles.values(), () => true);
    this.#shuffles.clear();
  }

  #removeOutputs(
    shuffles: Iterable<ShuffleStatus>,
    shouldRemove: (outputs: PartitionedData[]) => boolean,
  ): void {
    const removed = [...shuffles].flatMap((shuffle) =>
      shuffle.outputs.flatMap((outputs, partition) => {
        if (!outputs || !shouldRemove(outputs)) return [];
        shuffle.outputs[partition] = undefined;
        shuffle.index = undefined;
        shuffle.missingCount++;
        return outputs;
      }),
    );
    this.#memory.freeData(removed);
    if (removed.length > 0) this.#memory.reportUsage();
  }
}
