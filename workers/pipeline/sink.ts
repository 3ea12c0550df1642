import type { KeyTable } from '../keys/key-table.ts';
import type { Column } from '../memory/column.ts';
import type { OpenBlocks } from '../memory/open-blocks.ts';
import type { TupleColumn } from '../memory/tuple-column.ts';
import type { InlinableFunction } from './loop-step.ts';
import type { ErrorContext, PendingBatch } from './stream.ts';

export type Callable = (...args: unknown[]) => unknown;

/** The consumer at the end of a fused loop. The loop calls the first two kinds, and inlines the work of the others. */
export type Sink = RecordSink | PairSink | FoldSink | CombineSink | ColumnsSink | WriteSink;

interface SinkBase {
  readonly errorContext: ErrorContext;
  /** Sinks that call different code must differ here, so that each gets its own loop. */
  readonly cacheKey: string;
  /** Whether it retains or mutates records, or for a combine their values. The loop then copies shared ones. */
  readonly ownsInput?: boolean;
  /** Returns true if it consumed the whole batch, in which case no loop runs over it. */
  tryConsumeBatch?(pending: PendingBatch): boolean;
}

export interface RecordSink extends SinkBase {
  readonly op: 'add';
  /** Returns true to pause the loop. */
  add(record: unknown): boolean;
}

export interface PairSink extends SinkBase {
  readonly op: 'addPair';
  /** Returns true to pause the loop. */
  addPair(key: unknown, value: unknown): boolean;
}

/** Computes `total = fn(total, record)`. Unless `hasTotal`, the first record becomes `total`. */
export interface FoldSink extends SinkBase {
  readonly op: 'fold';
  readonly fn: Callable;
  readonly inlinable: InlinableFunction | undefined;
  total: unknown;
  hasTotal: boolean;
}

/** `combiners` holds the combined value of each key, at the key's index in `table`. */
export interface CombineSink extends SinkBase {
  readonly op: 'combine';
  readonly create: Callable;
  readonly merge: Callable;
  /** For `merge`. */
  readonly inlinable: InlinableFunction | undefined;
  readonly table: KeyTable;
  readonly combiners: Column | TupleColumn;
  /** Stores a value that the loop cannot. `index` may be that of a new key. */
  setCombiner(index: number, combiner: unknown): void;
  /** The unfused equivalent of the loop's body. `key` is valid only as an argument of `table.indexOf`. */
  addPair(key: unknown, value: unknown): void;
  /** Receives the value of the key that `table` has just rejected. */
  addOverflowValue(value: unknown): void;
  /** Only with tracing. The loop does what `KeyCounter.addPair` does, for every pair that it combines. */
  readonly keyCounter?: { readonly countdowns: Int32Array; isCounting(keyCount: number): boolean };
  /** The loop decrements this for each record. At 0 it sets `lastCombinerIndex` and pauses. */
  recordsUntilSizeCheck: number;
  lastCombinerIndex: number;
}

/** Appends pairs to two columns. With a `table`, `keys` holds each key's index in it. */
export interface ColumnsSink extends SinkBase {
  readonly op: 'columns';
  readonly keys: Column;
  readonly values: Column;
  readonly table?: KeyTable;
  /** The unfused equivalent of the loop's body. With a `table`, `key` is valid only as an argument of `indexOf`. */
  addPair(key: unknown, value: unknown): void;
}

/** Encodes records into `blocks`. The loop writes those that match `blocks.schema`, and pauses at each full block. */
export interface WriteSink extends SinkBase {
  readonly op: 'write';
  readonly keyed: boolean;
  /** If true, the loop encodes keys, and `getSlot` and `write` may only pass a key to functions of `workers/keys`. */
  readonly acceptsEncodedKeys: boolean;
  readonly blocks: OpenBlocks;
  readonly assigner: { getSlot(key: unknown): number };
  /** Writes any other record, or key and value. Returns true to pause the loop. */
  write(slot: number, first: unknown, second?: unknown): boolean;
}
