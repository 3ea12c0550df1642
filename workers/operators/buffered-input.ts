import { type Bytes, getBlockBucket, Header, readHeaderField } from '../../src/data/block-format.ts';
import { formatExcerpt } from '../../src/data/format.ts';
import { hashValue } from '../../src/data/hash.ts';
import type { LimitError } from '../../src/errors.ts';
import { LIMITS } from '../../src/plan/limits.ts';
import { MAX_SPILL_LEVEL } from '../keys/spill-partitions.ts';
import { createMemoryLimitError } from '../memory/size-estimator.ts';
import type { TaskMemoryManager } from '../memory/task-memory-manager.ts';
import { encodeStream } from '../pipeline/encode-stream.ts';
import { drainStream } from '../pipeline/pipeline-driver.ts';
import type { PairSink } from '../pipeline/sink.ts';
import { SpillingSink } from '../pipeline/spilling-sink.ts';
import { type ErrorContext, PAUSE, type Pause, type Stream, streamBlocks } from '../pipeline/stream.ts';

/** `sizes.tableBytes` divided by this is about the size of the CPU cache. */
const TABLE_TO_CPU_CACHE_RATIO = 48;

/** A key, and a lower bound on the size of its values. */
interface LargestKey {
  key: unknown;
  minBytes: number;
}

export interface BufferedInputOptions {
  /** Whether every input of the operator is read directly from a shuffle. */
  allShuffled?: boolean;
  /** How many times the pairs have been split. */
  level?: number;
  largestKey?: LargestKey;
}

/** One input of a grouping, a join or a sort: a stream of pairs that is buffered as blocks, and can be split by key. */
export class BufferedInput {
  readonly memory: TaskMemoryManager;
  readonly errorContext: ErrorContext;
  readonly largestKey: LargestKey;
  readonly #stream: Stream;
  readonly #allShuffled: boolean;
  readonly #level: number;
  #unreadBlocks: Generator<Bytes | Pause, void> | undefined;
  #bufferedBlocks: Bytes[] = [];
  #bufferedBytes = 0;

  constructor(
    stream: Stream,
    memory: TaskMemoryManager,
    errorContext: ErrorContext,
    {
      allShuffled = false,
      level = 0,
      largestKey = { key: undefined, minBytes: 0 },
    }: BufferedInputOptions = {},
  ) {
    this.#stream = stream;
    this.memory = memory;
    this.errorContext = errorContext;
    this.#allShuffled = allShuffled;
    this.#level = level;
    this.largestKey = largestKey;
  }

  get canSplit(): boolean {
    return this.#level < MAX_SPILL_LEVEL;
  }

  /** If true, no split can make this input fit in memory. */
  get hasOversizedKey(): boolean {
    return this.largestKey.minBytes > LIMITS.groupBytes;
  }

  /** Buffers blocks until their size exceeds `maxBytes`. Returns true if the input ended first. */
  *readAhead(maxBytes: number): Generator<Pause, boolean> {
    this.#unreadBlocks ??= encodeStream(this.#stream, 'pairs', this.memory, this.errorContext);
    while (this.#bufferedBytes <= maxBytes) {
      const { done, value: block } = this.#unreadBlocks.next();
      if (done) return true;
      if (block) {
        this.#bufferedBlocks.push(block);
        this.#bufferedBytes += readHeaderField(block, Header.estimatedBytes);
      }
      yield PAUSE;
    }
    return false;
  }

  /**
   * Buffers the whole input and returns true if it fits a hash table. The values of one key cannot be split, so they
   * may exceed `sizes.tableBytes`, as may an input that cannot be split again.
   */
  *fitsTable(): Generator<Pause, boolean> {
    const { tableBytes } = this.memory.sizes;
    // Splitting bucketed inputs is free, so they are split as soon as they exceed the CPU cache.
    if (
      this.#allShuffled &&
      !(yield* this.readAhead(tableBytes / TABLE_TO_CPU_CACHE_RATIO)) &&
      this.#isBucketed
    )
      return false;
    if (this.hasOversizedKey) return false;
    return yield* this.readAhead(this.canSplit ? tableBytes + this.largestKey.minBytes : LIMITS.groupBytes);
  }

  takeBufferedBlocks(): Bytes[] {
    this.#bufferedBytes = 0;
    return this.#bufferedBlocks.splice(0);
  }

  /** The buffered pairs, followed by the unread ones. */
  *streamRemaining(): Stream {
    if (!this.#unreadBlocks) return yield* this.#stream;
    yield* streamBlocks(this.takeBufferedBlocks(), true);
    yield* streamBlocks(this.#unreadBlocks, true);
  }

  /**
   * Splits the pairs into spill partitions. A key has the same split index in every input of an operator. With
   * `rejectsOversizedKey`, it throws as soon as the values of one key exceed `LIMITS.groupBytes`.
   */
  *splitByKey({ rejectsOversizedKey = false } = {}): Generator<Pause, BufferedInput[]> {
    const { memory, errorContext } = this;
    const sink = new SplittingSink(this.#level, memory, errorContext, rejectsOversizedKey);
    yield* drainStream(this.streamRemaining(), sink);
    sink.spillPartitions.flush();
    return sink.majorityKeys.map((key, index) => {
      const pairs = streamBlocks(sink.spillPartitions.takeBlocks(index), true);
      const largestKey = { key, minBytes: sink.majorityMargins[index] };
      return new BufferedInput(pairs, memory, errorContext, { level: this.#level + 1, largestKey });
    });
  }

  /** Splits the input of a sort into consecutive key ranges: the shuffle's range buckets, or else a single range. */
  *splitByRange(): Generator<Pause, BufferedInput[]> {
    yield* this.readAhead(0);
    return this.#isBucketed ? yield* this.splitByKey() : [this];
  }

  get #isBucketed(): boolean {
    return this.#bufferedBlocks.some((block) => getBlockBucket(block) >= 0);
  }
}

/**
 * Finds the largest key of each spill partition by a Boyer-Moore majority vote, weighted by size. The margin of the
 * majority key is a lower bound on the size of its pairs.
 */
class SplittingSink extends SpillingSink implements PairSink {
  readonly op = 'addPair';
  readonly cacheKey = 'split';
  readonly errorContext: ErrorContext;
  readonly majorityKeys = new Array<unknown>(this.spillPartitions.count).fill(undefined);
  readonly majorityMargins = new Float64Array(this.spillPartitions.count);
  private readonly majorityHashes = new Int32Array(this.spillPartitions.count);
  private readonly memory: TaskMemoryManager;
  private readonly rejectsOversizedKey: boolean;

  constructor(
    level: number,
    memory: TaskMemoryManager,
    errorContext: ErrorContext,
    rejectsOversizedKey: boolean,
  ) {
    super(level, memory);
    this.memory = memory;
    this.errorContext = errorContext;
    this.rejectsOversizedKey = rejectsOversizedKey;
  }

  addPair(key: unknown, value: unknown): boolean {
    const hash = hashValue(key);
    const index = this.spillPartitions.getPartitionIndex(key, hash);
    const pairBytes = this.spillPartitions.addPair(index, key, value);
    const margin =
      this.majorityMargins[index] + (hash === this.majorityHashes[index] ? pairBytes : -pairBytes);
    this.majorityMargins[index] = Math.abs(margin);
    if (margin < 0) {
      this.majorityHashes[index] = hash;
      this.majorityKeys[index] = key;
    } else if (margin > LIMITS.groupBytes && this.rejectsOversizedKey) {
      throw createGroupTooLargeError(key);
    }
    return this.memory.hasPendingSpills;
  }
}

export function createGroupTooLargeError(key: unknown): LimitError {
  return createMemoryLimitError(
    `The group of the key ${formatExcerpt(key)}`,
    'Use reduceByKey or aggregateByKey, which keep no groups, or spread that key over several.',
  );
}
