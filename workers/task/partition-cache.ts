import type { Bytes } from '../../src/data/block-format.ts';
import { getDataBytes, getPartitionSegments } from '../../src/plan/partitioned-data.ts';
import type { PersistLevel } from '../../src/plan/nodes.ts';
import type { PersistedPartition } from '../../src/plan/task.ts';
import { encodeStream } from '../pipeline/encode-stream.ts';
import { readSegmentBlocks } from '../memory/blob-reader.ts';
import { SpillableBlockQueues } from '../memory/block-queues.ts';
import type { TaskMemoryManager } from '../memory/task-memory-manager.ts';
import { type Pause, type ErrorContext, type Stream, streamBlocks } from '../pipeline/stream.ts';

/** The partitions cached in this worker. They are stored encoded, so every reader gets a copy of its own. */
export const cachedPartitions = new Map<string, Bytes[]>();

/** Fills the caches and checkpoints that one task passes through. */
export class PartitionCacheWriter {
  readonly persisted: PersistedPartition[] = [];
  readonly #memory: TaskMemoryManager;
  readonly #readers = new Map<string, () => Iterable<Bytes>>();
  readonly #uncommittedBlocks = new Map<string, Bytes[]>();

  constructor(memory: TaskMemoryManager) {
    this.#memory = memory;
  }

  /** Computes the whole partition, even if only some of its records are read, and reads it back. */
  *persist(key: string, level: PersistLevel, input: Stream, errorContext: ErrorContext): Stream {
    if (!this.#readers.has(key))
      this.#readers.set(key, yield* this.#writePartition(key, level, input, errorContext));
    yield* streamBlocks(this.#readers.get(key)!(), false);
  }

  /** Call it once the task has succeeded. */
  commit(): void {
    for (const [key, blocks] of this.#uncommittedBlocks) cachedPartitions.set(key, blocks);
  }

  *#writePartition(
    key: string,
    level: PersistLevel,
    input: Stream,
    errorContext: ErrorContext,
  ): Generator<Pause, () => Iterable<Bytes>> {
    const memory = this.#memory;
    const queues = new SpillableBlockQueues(1, memory, level === 'MEMORY_ONLY' ? 'temporary' : 'persistent');
    yield* queues.addBlocks(encodeStream(input, 'records', memory, errorContext));

    const bytes = queues.memoryBytes;
    if (level.startsWith('MEMORY') && !queues.hasSpilled && memory.reserveMemory(bytes)) {
      // The blocks are in memory that the next task will reuse.
      const blocks = [...queues.takeBlocks(0)].map((block) => block.slice());
      this.#uncommittedBlocks.set(key, blocks);
      this.persisted.push({ key, bytes });
      return () => blocks;
    }
    if (level === 'MEMORY_ONLY') return () => queues.readBlocks(0);

    if (level !== 'CHECKPOINT') queues.spill();
    const outputs = queues.finish();
    this.persisted.push({
      key,
      outputs,
      bytes: outputs.reduce((total, output) => total + getDataBytes(output), 0),
    });
    return () => readSegmentBlocks(getPartitionSegments(outputs, 0));
  }
}
