import { type Bytes, getRecordCount } from '../../src/data/block-format.ts';
import { KeyTable } from '../keys/key-table.ts';
import type { Arena } from '../memory/arena.ts';
import { Column, type ColumnArray } from '../memory/column.ts';
import type { GroupedValues } from '../pipeline/batch.ts';
import { PipelineDriver } from '../pipeline/pipeline-driver.ts';
import type { ColumnsSink } from '../pipeline/sink.ts';
import { type ErrorContext, streamBlocks } from '../pipeline/stream.ts';

class ColumnBuffer implements ColumnsSink {
  readonly op = 'columns';
  readonly cacheKey = '';
  readonly errorContext: ErrorContext;
  readonly keys: Column;
  readonly values: Column;
  readonly table: KeyTable | undefined;

  constructor(capacity: number, arena: Arena, errorContext: ErrorContext, table: KeyTable | undefined) {
    this.errorContext = errorContext;
    this.keys = new Column(arena, capacity);
    this.values = new Column(arena, capacity);
    this.table = table;
  }

  addPair(key: unknown, value: unknown): void {
    this.keys.push(this.table ? this.table.indexOf(key) : key);
    this.values.push(value);
  }
}

/** Decodes pairs into columns with capacity for one more. With a `table`, `keys` holds each key's index in it. */
export function readColumns(
  blocks: Bytes[],
  arena: Arena,
  errorContext: ErrorContext,
  table?: KeyTable,
): ColumnsSink {
  const capacity = blocks.reduce((total, block) => total + getRecordCount(block), 1);
  const sink = new ColumnBuffer(capacity, arena, errorContext, table);
  const driver = new PipelineDriver(streamBlocks(blocks, true), sink);
  while (driver.advance());
  return sink;
}

/** The values of one input, grouped by a stable counting sort of their key indexes. */
export class Groups implements GroupedValues {
  readonly starts: Int32Array;
  readonly order: Int32Array;
  readonly column: Column;

  constructor({ keys, values }: ColumnsSink, keyCount: number, arena: Arena) {
    const [keyIndexes, count] = [keys.items as ArrayLike<number>, keys.length];
    const starts = (this.starts = arena.allocateInt32Array(keyCount + 2).fill(0));
    const order = (this.order = arena.allocateInt32Array(count + 1));
    for (let i = 0; i < count; i++) starts[keyIndexes[i]]++;
    for (let key = 0; key <= keyCount; key++) starts[key + 1] += starts[key];
    for (let i = count - 1; i >= 0; i--) order[--starts[keyIndexes[i]]] = i;
    this.column = values;
  }

  get values(): ColumnArray {
    return this.column.items;
  }

  /** Appends a group that holds only `value`, and returns its index. There is capacity for one such group. */
  addExtraGroup(value: unknown): number {
    const { starts, order, column } = this;
    order[column.length] = column.length;
    starts[starts.length - 1] = column.push(value);
    return starts.length - 2;
  }
}

/** Groups the pairs of each input. All inputs share `table`, which accepts no more keys afterwards. */
export function buildGroups(
  inputs: Bytes[][],
  arena: Arena,
  errorContext: ErrorContext,
): { table: KeyTable; groups: Groups[] } {
  const table = new KeyTable(arena);
  const columns = inputs.map((blocks) => readColumns(blocks, arena, errorContext, table));
  table.capacity = 0;
  return { table, groups: columns.map((inputColumns) => new Groups(inputColumns, table.size, arena)) };
}
