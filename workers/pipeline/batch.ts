/** A batch is a sequence of `count` records, in whichever representation its producer already has. */
import type { BlockReader } from '../../src/data/block-reader.ts';
import type { KeyColumn } from '../keys/key-table.ts';
import type { ColumnArray } from '../memory/column.ts';
import type { RecordSchema, ScalarType } from '../memory/record-schema.ts';
import type { EncodedText } from '../text/text-buffer.ts';

export type Batch = RangeBatch | RecordBatch | LineBatch | PairBatch | GroupBatch | BlockBatch | CursorBatch;

/** The numbers `start + i * step`. */
export interface RangeBatch {
  readonly kind: 'range';
  readonly count: number;
  readonly start: number;
  readonly step: number;
}

export interface RecordBatch {
  readonly kind: 'records';
  readonly count: number;
  readonly values: readonly unknown[];
}

/** The lines of a text, which are separated by LF. Reading `count` or `text` costs a pass over it. */
export interface LineBatch extends EncodedText {
  readonly kind: 'lines';
  readonly count: number;
}

/** The first `count` pairs, or those at the first `count` indexes in `order`. */
export interface PairBatch {
  readonly kind: 'pairs';
  readonly count: number;
  readonly keys: KeyColumn;
  readonly values: ColumnArray;
  readonly order: Int32Array | undefined;
}

/** The values of key `n` are at the indexes from `order[starts[n]]` to `order[starts[n + 1] - 1]`. */
export interface GroupedValues {
  readonly values: ColumnArray;
  readonly starts: Int32Array;
  readonly order: Int32Array;
}

/** For each of `count` keys, its values in each input. */
export interface GroupBatch {
  readonly kind: 'groups';
  readonly count: number;
  readonly keys: KeyColumn;
  readonly inputs: readonly GroupedValues[];
}

export interface BlockBatch {
  readonly kind: 'block';
  readonly count: number;
  readonly reader: BlockReader;
}

export interface PairCursor {
  peekKey(): unknown;
  /** Advances to the next pair. */
  readValue(): unknown;
}

/** The next `count` pairs of `cursor`. All of them must be read before the next batch. */
export interface CursorBatch {
  readonly kind: 'cursor';
  readonly count: number;
  readonly cursor: PairCursor;
}

export type KeyColumnType = ScalarType | 'table';

/** The static type of a batch. A loop is compiled for one format, which keeps its reads monomorphic. */
export type BatchFormat =
  | { kind: 'range' | 'records' | 'lines' | 'cursor' }
  /** With a compound `valueType`, the values are the `items` of a `TupleColumn`. */
  | { kind: 'pairs'; keyType: KeyColumnType; valueType: RecordSchema; hasOrder: boolean }
  /** With `isNested`, a record is `[key, [values of each input]]`. Otherwise it is `[key, values]`. */
  | { kind: 'groups'; keyType: KeyColumnType; valueTypes: ScalarType[]; isNested: boolean }
  /** With `keyed`, a record is encoded as a key and a value, not as an array. */
  | { kind: 'block'; keyed: boolean; schema?: RecordSchema };
