import { type Bytes, Header, joinBytes, getRecordCount } from '../../src/data/block-format.ts';
import { getPartitionSegments } from '../../src/plan/partitioned-data.ts';
import type { PartitionedData } from '../../src/plan/task.ts';
import { readSegmentBlocks } from './blob-reader.ts';
import { OpenBlocks } from './open-blocks.ts';
import { PAUSE, type Pause } from './pause.ts';
import type { TaskMemoryManager } from './task-memory-manager.ts';

/** With more slots than this, blocks are made smaller, so that the open ones take little memory. */
const MAX_FULL_SIZE_SLOTS = 32;

const toBlob = (blocks: Bytes[]): Blob => new Blob(blocks);

/** The spills of `persistent` queues outlive the task. So do those of a `file`, whose bytes need not be blocks. */
type Lifetime = 'temporary' | 'persistent' | 'file';

/**
 * Indexed queues of blocks that spill together: the partitions of a shuffle, an operator's spill partitions, or a
 * sorted run. Block boundaries depend only on the records, so spilling never changes what is read back.
 */
export class SpillableBlockQueues {
  memoryBytes = 0;
  recordCount = 0;
  readonly count: number;
  bucketCount = 1;
  /** Its slots are `queueIndex * bucketCount + bucket`. */
  readonly openBlocks: OpenBlocks;
  private readonly memory: TaskMemoryManager;
  private readonly lifetime: Lifetime;
  private readonly memoryBlocks = new Map<number, Bytes[]>();
  private readonly spilled: PartitionedData[] = [];

  constructor(count: number, memory: TaskMemoryManager, lifetime: Lifetime = 'temporary') {
    this.count = count;
    this.memory = memory;
    this.lifetime = lifetime;
    this.openBlocks = new OpenBlocks(count, this.#getBlockBytes(), memory.arena, (slot, block) =>
      this.#addSealedBlock(slot, block),
    );
  }

  get hasSpilled(): boolean {
    return this.spilled.length > 0;
  }

  addPair(queueIndex: number, key: unknown, value: unknown): void {
    const writer = this.openBlocks.getWriter(queueIndex);
    writer.write(key);
    writer.write(value);
    this.openBlocks.endRecord(queueIndex, writer);
  }

  /** Appends `block` after the records that were added to the queue earlier. */
  addBlock(queueIndex: number, block: Bytes): void {
    this.openBlocks.sealBlock(queueIndex);
    this.#enqueueBlock(queueIndex, block);
  }

  /** Gives each queue `count` slots. The header of each later block records its bucket. */
  useBuckets(count: number): void {
    this.openBlocks.flush();
    this.bucketCount = count;
    this.openBlocks.resize(this.count * count, this.#getBlockBytes());
  }

  /** Appends `blocks` to queue 0. */
  *addBlocks(blocks: Iterable<Bytes | Pause>): Generator<Pause, void> {
    for (const block of blocks) {
      if (block) this.addBlock(0, block);
      yield PAUSE;
    }
  }

  /** Seals the open blocks. Call it before reading. */
  flush(): void {
    this.openBlocks.close();
  }

  isEmpty(queueIndex: number): boolean {
    return !this.memoryBlocks.has(queueIndex) && getPartitionSegments(this.spilled, queueIndex).length === 0;
  }

  *readBlocks(queueIndex: number): Generator<Bytes, void> {
    const memoryBlocks = this.memoryBlocks.get(queueIndex) ?? [];
    yield* readSegmentBlocks(getPartitionSegments(this.spilled, queueIndex));
    yield* memoryBlocks;
  }

  /** Reads a queue and frees it. */
  *takeBlocks(queueIndex: number): Generator<Bytes, void> {
    yield* this.readBlocks(queueIndex);
    this.#freeQueue(queueIndex);
  }

  spill(): void {
    if (this.memoryBytes === 0) return;
    const spill = this.#drainQueues(toBlob);
    this.spilled.push(spill);
    this.memory.enqueueSpill(spill, this.lifetime !== 'temporary');
  }

  /** Returns the contents, outside the arena: the earlier spills, then the rest, in memory if it fits the task's limit. */
  finish(): PartitionedData[] {
    const join = this.lifetime === 'file' ? toBlob : joinBytes;
    this.flush();
    if (!this.memory.reserveMemory(this.memoryBytes)) this.spill();
    return this.memoryBytes > 0 ? [...this.spilled, this.#drainQueues(join)] : this.spilled;
  }

  #getBlockBytes(): number {
    const share = MAX_FULL_SIZE_SLOTS / (this.count * this.bucketCount);
    return this.memory.sizes.blockBytes * Math.max(Math.min(share, 1), 1 / 128);
  }

  #addSealedBlock(slot: number, block: Bytes): void {
    this.recordCount += getRecordCount(block);
    if (this.bucketCount > 1) block[Header.bucket] |= (slot % this.bucketCount) + 1;
    this.#enqueueBlock(Math.floor(slot / this.bucketCount), block);
  }

  #enqueueBlock(queueIndex: number, block: Bytes): void {
    const blocks = this.memoryBlocks.get(queueIndex);
    if (blocks) blocks.push(block);
    else this.memoryBlocks.set(queueIndex, [block]);
    this.memoryBytes += block.length;
    this.memory.acquireMemory(this, block.length);
  }

  #drainQueues(join: (blocks: Bytes[]) => Bytes | Blob): PartitionedData {
    const queueIndexes = Uint32Array.from(this.memoryBlocks.keys()).sort();
    const offsets = new Uint32Array(queueIndexes.length + 1);
    const blocks: Bytes[] = [];
    for (let i = 0, end = 0; i < queueIndexes.length; offsets[++i] = end) {
      for (const block of this.memoryBlocks.get(queueIndexes[i])!) {
        blocks.push(block);
        end += block.length;
      }
      this.#freeQueue(queueIndexes[i]);
    }
    return { data: join(blocks), partitions: queueIndexes, offsets };
  }

  #freeQueue(queueIndex: number): void {
    const bytes = this.memoryBlocks.get(queueIndex)?.reduce((total, block) => total + block.length, 0) ?? 0;
    this.memoryBlocks.delete(queueIndex);
    this.memoryBytes -= bytes;
    this.memory.releaseMemory(this, bytes);
  }
}
