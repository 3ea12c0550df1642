import type { Arena } from './arena.ts';
import { Column } from './column.ts';
import { type CompoundSchema, inferSchema } from './record-schema.ts';

/** The schema of `value`, if it is an array or a plain object that holds only numbers. */
export function getTupleSchema(value: unknown): CompoundSchema | undefined {
  const schema = inferSchema(value);
  if (typeof schema === 'string' || schema.parts.length === 0) return undefined;
  const isNumeric = schema.parts.every((part) => part === 'int' || part === 'double');
  return isNumeric ? { ...schema, parts: schema.parts.map(() => 'double') } : undefined;
}

/** A `Column` for values of one `getTupleSchema`, such as `[sum, count]`. `items` holds their numbers end to end. */
export class TupleColumn {
  readonly type: CompoundSchema;
  items: Float64Array<ArrayBuffer>;
  length = 0;
  private readonly arena: Arena;

  constructor(arena: Arena, type: CompoundSchema) {
    this.arena = arena;
    this.type = type;
    this.items = arena.allocateFloat64Array(32 * type.parts.length);
  }

  get estimatedBytes(): number {
    return this.length * this.type.parts.length * 8;
  }

  get(index: number): unknown {
    const { parts, fields } = this.type;
    const numbers = parts.map((_part, offset) => this.items[index * parts.length + offset]);
    return fields ? Object.fromEntries(fields.map((field, offset) => [field, numbers[offset]])) : numbers;
  }

  /** `index` must be below `length`. Returns false if `value` has another schema. */
  trySet(index: number, value: unknown): boolean {
    if (JSON.stringify(getTupleSchema(value)) !== JSON.stringify(this.type)) return false;
    const { items, type } = this;
    if (index * type.parts.length >= items.length) {
      (this.items = this.arena.allocateFloat64Array(items.length * 4)).set(items);
      this.arena.freeArray(items);
    }
    this.items.set(Object.values(value as object) as number[], index * type.parts.length);
    return true;
  }

  toColumn(): Column {
    const column = new Column(this.arena, this.length);
    for (let index = 0; index < this.length; index++) column.push(this.get(index));
    return column;
  }
}
