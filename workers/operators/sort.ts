import type { Bytes } from '../../src/data/block-format.ts';
import { BlockReader } from '../../src/data/block-reader.ts';
import type { Comparator } from '../../src/data/order.ts';
import type { KeyOrder } from '../../src/plan/ordering.ts';
import { SpillableBlockQueues } from '../memory/block-queues.ts';
import type { TaskMemoryManager } from '../memory/task-memory-manager.ts';
import type { PairCursor } from '../pipeline/batch.ts';
import { drainStream } from '../pipeline/pipeline-driver.ts';
import {
  createPairBatch,
  type Pause,
  getEmptyPipeline,
  type ErrorContext,
  type Stream,
} from '../pipeline/stream.ts';
import { readColumns } from './groups.ts';
import type { BufferedInput } from './buffered-input.ts';
import { sortIndexes } from './sort-indexes.ts';

const MERGED = getEmptyPipeline({ kind: 'cursor' });
const BATCH_LENGTH = 2048;

/** Sorts the pairs that `input` has buffered. */
function* sortInMemory(input: BufferedInput, keyOrder: KeyOrder): Stream {
  const arena = input.memory.arena.createChild();
  const { keys, values } = readColumns(input.takeBufferedBlocks(), arena, input.errorContext);
  const order = sortIndexes(keys.items, keyOrder, arena, keys.length);
  yield createPairBatch(keys.items, values.items, order.length, { order });
  arena.release();
}

/** Reads a sorted run. `key` is the current key, and `reader` is at its value. */
class RunCursor {
  key: unknown = null;
  reader!: BlockReader;
  readonly runIndex: number;
  private remainingCount = 0;
  private readonly blocks: Iterator<Bytes, void>;

  constructor(run: SpillableBlockQueues, runIndex: number) {
    this.blocks = run.takeBlocks(0);
    this.runIndex = runIndex;
  }

  advance(): boolean {
    if (this.remainingCount === 0) {
      const next = this.blocks.next();
      if (next.done) return false;
      this.reader = new BlockReader(next.value);
      this.remainingCount = this.reader.count;
    }
    this.remainingCount--;
    this.key = this.reader.readValue();
    return true;
  }
}

/** A k-way merge through a binary heap. Equal keys are ordered by `runIndex`, which keeps the sort stable. */
class RunMerger implements PairCursor {
  private readonly heap: RunCursor[];
  private readonly direction: number;
  private readonly compareKeys: Comparator;

  constructor(runs: SpillableBlockQueues[], keyOrder: KeyOrder) {
    this.direction = keyOrder.ascending ? 1 : -1;
    this.compareKeys = keyOrder.compareKeys;
    this.heap = runs
      .map((run, runIndex) => new RunCursor(run, runIndex))
      .filter((cursor) => cursor.advance());
    this.heap.sort((a, b) => this.compareCursors(a, b));
  }

  peekKey(): unknown {
    return this.heap[0].key;
  }

  readValue(): unknown {
    const { heap } = this;
    const value = heap[0].reader.readValue();
    const cursor = heap[0].advance() ? heap[0] : heap.pop()!;
    let index = 0;
    for (let child = 1; child < heap.length; index = child, child = 2 * child + 1) {
      if (child + 1 < heap.length && this.compareCursors(heap[child + 1], heap[child]) < 0) child++;
      if (this.compareCursors(cursor, heap[child]) < 0) break;
      heap[index] = heap[child];
    }
    if (heap.length > 0) heap[index] = cursor;
    return value;
  }

  private compareCursors(a: RunCursor, b: RunCursor): number {
    return this.direction * this.compareKeys(a.key, b.key) || a.runIndex - b.runIndex;
  }
}

function* writeRun(
  sorted: Stream,
  memory: TaskMemoryManager,
  errorContext: ErrorContext,
): Generator<Pause, SpillableBlockQueues> {
  const run = new SpillableBlockQueues(1, memory);
  const addPair = (key: unknown, value: unknown): boolean => {
    run.addPair(0, key, value);
    return memory.hasPendingSpills;
  };
  yield* drainStream(sorted, { op: 'addPair', cacheKey: 'run', errorContext, addPair });
  run.flush();
  return run;
}

/** A stable sort of pairs by key. */
export function* sort(input: BufferedInput, keyOrder: KeyOrder): Stream {
  for (const keyRange of yield* input.splitByRange()) yield* sortExternally(keyRange, keyOrder);
}

/** An external merge sort. If the pairs fit one run, that run is the output. */
function* sortExternally(input: BufferedInput, keyOrder: KeyOrder): Stream {
  const { memory, errorContext } = input;
  const runs: SpillableBlockQueues[] = [];
  for (let isExhausted = false; !isExhausted;) {
    isExhausted = yield* input.readAhead(memory.sizes.sortBytes);
    const sorted = sortInMemory(input, keyOrder);
    if (isExhausted && runs.length === 0) return yield* sorted;
    runs.push(yield* writeRun(sorted, memory, errorContext));
  }
  const cursor = new RunMerger(runs, keyOrder);
  const recordCount = runs.reduce((total, run) => total + run.recordCount, 0);
  for (let offset = 0; offset < recordCount; offset += BATCH_LENGTH) {
    const count = Math.min(recordCount - offset, BATCH_LENGTH);
    yield { batch: { kind: 'cursor', count, cursor }, pipeline: MERGED };
  }
}
