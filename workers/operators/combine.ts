/**
 * Hash aggregation, which combines the values of each key strictly in input order.
 *
 * The first `sizes.tableKeys` keys are combined in a table. The pairs of later keys go uncombined to spill partitions,
 * which are then combined one at a time. If the combiners exceed `sizes.tableBytes` they are evicted to spill
 * partitions too, and restored from there. Partial results are never merged, so memory affects neither rounding nor order.
 */
import type { Bytes } from '../../src/data/block-format.ts';
import { BlockReader } from '../../src/data/block-reader.ts';
import { formatExcerpt } from '../../src/data/format.ts';
import { optimizations } from '../../src/plan/optimizations.ts';
import { KeyTable } from '../keys/key-table.ts';
import { MAX_SPILL_LEVEL, SpillPartitions } from '../keys/spill-partitions.ts';
import type { Arena } from '../memory/arena.ts';
import { Column } from '../memory/column.ts';
import { createMemoryLimitError, estimateSize, estimatorStats, SizeLimit } from '../memory/size-estimator.ts';
import type { TaskMemoryManager } from '../memory/task-memory-manager.ts';
import type { InlinableFunction } from '../pipeline/loop-step.ts';
import { getTupleSchema, TupleColumn } from '../memory/tuple-column.ts';
import { PipelineDriver } from '../pipeline/pipeline-driver.ts';
import type { Callable, CombineSink } from '../pipeline/sink.ts';
import { SpillingSink } from '../pipeline/spilling-sink.ts';
import { createPairBatch, type ErrorContext, PAUSE, type Stream, streamBlocks } from '../pipeline/stream.ts';
import type { KeyCounter } from '../trace/key-counter.ts';

export interface CombineOptions {
  errorContext: ErrorContext;
  /** Identifies the code of `create` and `merge`. */
  cacheKey: string;
  create: Callable;
  merge: Callable;
  /** For `merge`. */
  inlinable: InlinableFunction | undefined;
  memory: TaskMemoryManager;
  /** Whether the rest of the input may be emitted as it is, once most keys have proved distinct. */
  mayForwardInput?: boolean;
  /** Only with tracing. */
  keyCounter?: KeyCounter;
}

/** The number of records between size checks. It grows while the table's size changes slowly. */
const INITIAL_CHECK_INTERVAL = 32;
const MAX_CHECK_INTERVAL = 16_384;
const MIN_DISTINCT_FRACTION = 0.9;

/** In a recursive call, `input` is a spill partition and `evictedBlocks` holds the combiners of its keys. */
export function* combine(
  input: Stream,
  options: CombineOptions,
  level = 0,
  evictedBlocks: Iterable<Bytes> = [],
): Stream {
  const aggregator = new HashAggregator(options, level);
  aggregator.restoreCombiners(evictedBlocks);
  const driver = new PipelineDriver(input, aggregator);
  let forwardsInput = false;
  while (!forwardsInput && driver.advance()) {
    if (aggregator.recordsUntilSizeCheck === 0) aggregator.checkSize();
    if (options.mayForwardInput && level === 0 && !driver.isPaused)
      forwardsInput = aggregator.hasMostlyDistinctKeys && optimizations.tryApply('partialDistinct');
    yield PAUSE;
  }
  const { table, combiners, arena, spillPartitions, evictedCombiners } = aggregator;
  options.keyCounter?.addTable(table, aggregator.restoredCount);
  spillPartitions.flush();
  evictedCombiners.flush();
  const valueSchema = combiners instanceof TupleColumn ? combiners.type : undefined;
  yield createPairBatch(table.toKeyColumn(), combiners.items, combiners.length, { valueSchema });
  arena.release();

  for (let index = 0; index < spillPartitions.count; index++) {
    if (spillPartitions.isEmpty(index) && evictedCombiners.isEmpty(index)) continue;
    const pairs = streamBlocks(spillPartitions.takeBlocks(index), true);
    yield* combine(pairs, options, level + 1, evictedCombiners.takeBlocks(index));
  }
  if (forwardsInput) yield* input;
}

class HashAggregator extends SpillingSink implements CombineSink {
  readonly op = 'combine';
  readonly ownsInput = true;
  readonly errorContext: ErrorContext;
  readonly cacheKey: string;
  readonly create: Callable;
  readonly merge: Callable;
  readonly inlinable: InlinableFunction | undefined;
  readonly evictedCombiners: SpillPartitions;
  /** Owns `table` and `combiners`. */
  arena: Arena;
  table: KeyTable;
  combiners: Column | TupleColumn;
  recordsUntilSizeCheck = INITIAL_CHECK_INTERVAL;
  lastCombinerIndex = 0;
  restoredCount = 0;
  readonly keyCounter: KeyCounter | undefined;
  private readonly memory: TaskMemoryManager;
  private readonly canSpill: boolean;
  private checkInterval = INITIAL_CHECK_INTERVAL;
  private lastEstimatedBytes = 0;
  private largestCombinerIndex = 0;
  private recordCount = 0;
  private readonly sizeLimit = new SizeLimit();

  constructor(
    { errorContext, cacheKey, create, merge, inlinable, memory, keyCounter }: CombineOptions,
    level: number,
  ) {
    super(level, memory);
    this.keyCounter = keyCounter;
    this.errorContext = errorContext;
    this.cacheKey = cacheKey;
    this.create = create;
    this.merge = merge;
    this.inlinable = inlinable;
    this.memory = memory;
    this.canSpill = level < MAX_SPILL_LEVEL;
    this.evictedCombiners = new SpillPartitions(level, memory);
    this.arena = memory.arena.createChild();
    this.table = new KeyTable(this.arena, this.canSpill ? memory.sizes.tableKeys : undefined);
    this.combiners = new Column(this.arena);
  }

  /** Judged once the table has outgrown the CPU cache. */
  get hasMostlyDistinctKeys(): boolean {
    const { size, lookup } = this.table;
    return (
      lookup === 'hashed' &&
      size > this.memory.sizes.tableKeys / 4 &&
      size > (this.recordCount + this.checkInterval - this.recordsUntilSizeCheck) * MIN_DISTINCT_FRACTION
    );
  }

  addPair(key: unknown, value: unknown): void {
    const { combiners, create, merge } = this;
    const index = this.table.indexOf(key);
    this.keyCounter?.addPair(index);
    if (index < 0) this.addOverflowValue(value);
    else if (index < combiners.length) this.setCombiner(index, merge(combiners.get(index), value));
    else this.setCombiner(index, create(value));
  }

  setCombiner(index: number, combiner: unknown): void {
    // Only an inlined `merge` reads the numbers without allocating a tuple.
    const schema = this.combiners.length === 0 && this.inlinable && getTupleSchema(combiner);
    if (schema && optimizations.tryApply('tupleCombiners'))
      this.combiners = new TupleColumn(this.arena, schema);
    this.combiners.length = Math.max(this.combiners.length, index + 1);
    if (this.combiners instanceof TupleColumn && !this.combiners.trySet(index, combiner))
      this.combiners = this.combiners.toColumn();
    if (this.combiners instanceof Column) this.combiners.set(index, combiner);
  }

  addOverflowValue(value: unknown): void {
    this.spillPartitions.addRejectedPair(this.table, value);
  }

  /** Reads combiners that the previous level evicted. They fit, because they were all in one table. */
  restoreCombiners(blocks: Iterable<Bytes>): void {
    for (const block of blocks) {
      const reader = new BlockReader(block);
      for (let i = 0; i < reader.count; i++) {
        this.table.readKey(reader);
        this.restoredCount = (this.combiners as Column).push(reader.readValue());
      }
    }
  }

  /** Evicts the combiners if they are too large, and schedules the next check from their growth rate. */
  checkSize(): void {
    const { combiners, table } = this;
    const { tableBytes } = this.memory.sizes;
    estimatorStats.listedFieldCount = 0;
    this.recordCount += this.checkInterval;
    const largestBytes = this.checkLargestCombiner();
    const estimatedBytes = Math.max(combiners.estimatedBytes, largestBytes) + table.estimatedBytes;
    // The largest combiner is excluded, because no partitioning can make it smaller.
    if (estimatedBytes - largestBytes > tableBytes && combiners.length > 1 && this.canSpill) this.spillAll();

    const bytesPerRecord = Math.max(estimatedBytes - this.lastEstimatedBytes, 1) / this.checkInterval;
    const maxInterval = Math.max(MAX_CHECK_INTERVAL, estimatorStats.listedFieldCount * 4);
    this.checkInterval = Math.ceil(
      Math.max(Math.min(tableBytes / 4 / bytesPerRecord, this.checkInterval * 4, maxInterval), 1),
    );
    this.recordsUntilSizeCheck = this.checkInterval;
    this.lastEstimatedBytes = estimatedBytes;
  }

  /** Returns the estimated size of the largest sampled combiner. Throws if it exceeds `LIMITS.groupBytes`. */
  private checkLargestCombiner(): number {
    const { combiners } = this;
    if (
      estimateSize(combiners.get(this.lastCombinerIndex)) >
      estimateSize(combiners.get(this.largestCombinerIndex))
    )
      this.largestCombinerIndex = this.lastCombinerIndex;
    const largest = combiners.get(this.largestCombinerIndex);
    const largestBytes = estimateSize(largest);
    if (this.sizeLimit.isExceededBy(largest, largestBytes, this.recordCount)) {
      throw createMemoryLimitError(
        `The combined value of the key ${formatExcerpt(this.table.getKey(this.largestCombinerIndex))}`,
        'Keep a summary of its values rather than all of them, or use finer keys.',
      );
    }
    return largestBytes;
  }

  /** Evicts the combiners, and replaces the table with one that rejects every key. */
  protected override spillAll(): void {
    const { table, combiners } = this;
    if (table.capacity === 0) return;
    this.keyCounter?.addTable(table, this.restoredCount);
    for (let i = 0; i < combiners.length; i++) this.evictedCombiners.addTablePair(table, i, combiners.get(i));
    this.arena.release();
    this.arena = this.memory.arena.createChild();
    this.table = new KeyTable(this.arena, 0);
    this.combiners = new Column(this.arena);
  }
}
