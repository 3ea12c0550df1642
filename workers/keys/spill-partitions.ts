import { type Bytes, getBlockBucket } from '../../src/data/block-format.ts';
import { SpillableBlockQueues } from '../memory/block-queues.ts';
import type { TaskMemoryManager } from '../memory/task-memory-manager.ts';
import { BUCKET_COUNT, getKeyBucket } from './buckets.ts';
import { writeKey } from './encoded-key.ts';
import type { KeyTable } from './key-table.ts';

/** Data is not partitioned again at this level: keys that still share a spill partition have the same hash. */
export const MAX_SPILL_LEVEL = 10;

/**
 * Pairs that do not fit one hash table, partitioned by the hash of their keys, as in a Grace hash join. An operator
 * processes one spill partition at a time, and partitions it again at `level + 1` if it is still too large.
 */
export class SpillPartitions {
  readonly count = BUCKET_COUNT;
  readonly level: number;
  private readonly queues: SpillableBlockQueues;

  constructor(level: number, memory: TaskMemoryManager) {
    this.level = level;
    this.queues = new SpillableBlockQueues(BUCKET_COUNT, memory);
  }

  getPartitionIndex(key: unknown, keyHash?: number): number {
    return getKeyBucket(key, this.level, keyHash);
  }

  /** `index` must be `getPartitionIndex(key)`. Returns the estimated size of the pair. */
  addPair(index: number, key: unknown, value: unknown): number {
    const { openBlocks } = this.queues;
    const writer = openBlocks.getWriter(index);
    const bytesBefore = writer.estimatedBytes;
    writeKey(writer, key);
    writer.write(value);
    const addedBytes = writer.estimatedBytes - bytesBefore;
    openBlocks.endRecord(index, writer);
    return addedBytes;
  }

  /** Adds `value` with the key for which `table.indexOf` has just returned -1. */
  addRejectedPair({ rejectedKey }: KeyTable, value: unknown): void {
    this.addPair(this.getPartitionIndex(rejectedKey), rejectedKey, value);
  }

  /** Adds `value` with the key at `keyIndex` in `table`. */
  addTablePair(table: KeyTable, keyIndex: number, value: unknown): void {
    const key = table.loadKey(keyIndex);
    this.addPair(this.getPartitionIndex(key), key, value);
  }

  /** Whether the shuffle writer has already assigned all pairs of `block` to one spill partition. */
  canAddBlock(block: Bytes): boolean {
    return this.level === 0 && getBlockBucket(block) >= 0;
  }

  /** Requires `canAddBlock(block)`. */
  addBlock(block: Bytes): void {
    this.queues.addBlock(getBlockBucket(block), block);
  }

  /** Call it before reading. */
  flush(): void {
    this.queues.flush();
  }

  isEmpty(index: number): boolean {
    return this.queues.isEmpty(index);
  }

  /** Reads a spill partition and frees it. */
  takeBlocks(index: number): Generator<Bytes, void> {
    return this.queues.takeBlocks(index);
  }
}
