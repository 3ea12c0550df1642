import { SpillPartitions } from '../keys/spill-partitions.ts';
import type { TaskMemoryManager } from '../memory/task-memory-manager.ts';
import { getPassThroughBlock, type PendingBatch } from './stream.ts';

/** A sink that writes pairs to spill partitions. Blocks that the shuffle has bucketed are added without decoding. */
export abstract class SpillingSink {
  readonly spillPartitions: SpillPartitions;

  constructor(level: number, memory: TaskMemoryManager) {
    this.spillPartitions = new SpillPartitions(level, memory);
  }

  /** After this call, the sink must add every pair to `spillPartitions`, which preserves the order of a key's values. */
  protected spillAll?(): void;

  tryConsumeBatch(pending: PendingBatch): boolean {
    const block = getPassThroughBlock(pending, true);
    if (!block || !this.spillPartitions.canAddBlock(block)) return false;
    this.spillAll?.();
    this.spillPartitions.addBlock(block);
    return true;
  }
}
