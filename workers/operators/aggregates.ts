/** The operators that reduce a partition to one record or a few. */
import type { Comparator } from '../../src/data/order.ts';
import type { KeyOrder } from '../../src/plan/ordering.ts';
import { snapshotValue } from '../../src/data/snapshot.ts';
import { optimizations } from '../../src/plan/optimizations.ts';
import type { Arena } from '../memory/arena.ts';
import { BoundedList } from '../memory/size-estimator.ts';
import type { InlinableFunction } from '../pipeline/loop-step.ts';
import { drainStream } from '../pipeline/pipeline-driver.ts';
import type { Callable, FoldSink, PairSink } from '../pipeline/sink.ts';
import {
  createPairBatch,
  type PendingBatch,
  createRecordBatch,
  type ErrorContext,
  type Stream,
} from '../pipeline/stream.ts';
import { sortIndexes } from './sort-indexes.ts';

export interface FoldOptions {
  errorContext: ErrorContext;
  cacheKey: string;
  fn: Callable;
  inlinable?: InlinableFunction;
  ownsInput?: boolean;
  zero?: { value: unknown };
}

class FoldingSink implements FoldSink {
  readonly op = 'fold';
  readonly errorContext: ErrorContext;
  readonly cacheKey: string;
  readonly fn: Callable;
  readonly inlinable: InlinableFunction | undefined;
  readonly ownsInput: boolean;
  total: unknown;
  hasTotal: boolean;

  constructor({ errorContext, cacheKey, fn, inlinable, ownsInput = false, zero }: FoldOptions) {
    this.errorContext = errorContext;
    this.cacheKey = cacheKey;
    this.fn = fn;
    this.inlinable = inlinable;
    this.ownsInput = ownsInput;
    this.total = zero?.value;
    this.hasTotal = !!zero;
  }
}

class CountingSink extends FoldingSink {
  tryConsumeBatch({ batch, pipeline }: PendingBatch): boolean {
    // A cursor advances only when it is read.
    const isCounted =
      pipeline.steps.length === 0 && batch.kind !== 'cursor' && optimizations.tryApply('blockForwarding');
    if (isCounted) this.total = (this.total as number) + batch.count;
    return isCounted;
  }
}

function* streamTotal(input: Stream, sink: FoldingSink): Stream {
  yield* drainStream(input, sink);
  if (sink.hasTotal) yield createRecordBatch([sink.total]);
}

export function fold(input: Stream, options: FoldOptions): Stream {
  return streamTotal(input, new FoldingSink(options));
}

export function count(input: Stream, errorContext: ErrorContext): Stream {
  return streamTotal(
    input,
    new CountingSink({ errorContext, cacheKey: 'count', fn: increment, zero: { value: 0 } }),
  );
}

const increment = (total: unknown): number => (total as number) + 1;

export function* glom(input: Stream, errorContext: ErrorContext): Stream {
  const list = new BoundedList('The partition', 'Use more partitions, or mapPartitions, which streams.');
  const add = (record: unknown): boolean => {
    list.push(record);
    return false;
  };
  yield* drainStream(input, { op: 'add', cacheKey: 'glom', ownsInput: true, errorContext, add });
  yield createRecordBatch([list.items]);
}

/** Buffers up to `2 * count + 64` pairs, then prunes to the first `count`. The last retained key is the `threshold`. */
class TopKSink implements PairSink {
  readonly op = 'addPair';
  readonly cacheKey = 'top';
  readonly errorContext: ErrorContext;
  readonly keys = new BoundedList('The list of keys', TOP_ADVICE);
  readonly values = new BoundedList('The list of records', TOP_ADVICE);
  private readonly count: number;
  private readonly direction: number;
  private readonly compareKeys: Comparator;
  private readonly arena: Arena;
  private hasThreshold = false;
  private threshold: unknown = null;

  constructor(count: number, { ascending, compareKeys }: KeyOrder, arena: Arena, errorContext: ErrorContext) {
    this.count = count;
    this.arena = arena;
    this.direction = ascending ? 1 : -1;
    this.compareKeys = compareKeys;
    this.errorContext = errorContext;
  }

  addPair(key: unknown, value: unknown): boolean {
    if (this.hasThreshold && this.direction * this.compareKeys(key, this.threshold) >= 0) return false;
    // Only the few pairs that pass the threshold are copied.
    const isOwnKey = key === value;
    value = snapshotValue(value);
    key = isOwnKey ? value : snapshotValue(key);
    if (this.count === 1) return this.setFirstPair(key, value);
    this.keys.push(key);
    this.values.push(value);
    if (this.keys.items.length >= 2 * this.count + 64) this.prune();
    return false;
  }

  prune(): void {
    const arena = this.arena.createChild();
    const keyOrder = { ascending: this.direction > 0, compareKeys: this.compareKeys };
    const topIndexes = sortIndexes(this.keys.items, keyOrder, arena).subarray(0, this.count);
    for (const list of [this.keys, this.values])
      list.items = Array.from(topIndexes, (index) => list.items[index]);
    arena.release();
    this.hasThreshold = true;
    this.threshold = this.keys.items.at(-1);
  }

  private setFirstPair(key: unknown, value: unknown): false {
    this.hasThreshold = true;
    this.threshold = this.keys.items[0] = key;
    this.values.items[0] = value;
    return false;
  }
}

const TOP_ADVICE = 'Ask for fewer records, or use sortBy and saveAsTextFile.';

/** The first `count` pairs in the order of their keys. Pairs with equal keys are in input order. */
export function* top(
  input: Stream,
  count: number,
  keyOrder: KeyOrder,
  arena: Arena,
  errorContext: ErrorContext,
): Stream {
  const sink = new TopKSink(count, keyOrder, arena, errorContext);
  yield* drainStream(input, sink);
  sink.prune();
  yield createPairBatch(sink.keys.items, sink.values.items);
}
