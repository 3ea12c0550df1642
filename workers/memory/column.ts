import { optimizations } from '../../src/plan/optimizations.ts';
import type { Arena } from './arena.ts';
import type { NumberArray } from './memory-pool.ts';
import { type ScalarType, getScalarType, mergeScalarTypes } from './record-schema.ts';
import { estimateSize } from './size-estimator.ts';

export type ColumnArray = NumberArray | unknown[];

export function getArrayType(items: Readonly<ColumnArray>): ScalarType {
  return Array.isArray(items) ? 'any' : items instanceof Int32Array ? 'int' : 'double';
}

/**
 * A growable list that is a typed array in an arena while it holds only numbers. A fused loop stores directly into
 * `items` if the value matches `type` and the index is within the capacity, and otherwise calls `set`.
 */
export class Column {
  type: ScalarType;
  /** May be longer than `length`. */
  items: ColumnArray;
  length = 0;
  private readonly arena: Arena;
  private readonly expectedLength: number;

  constructor(arena: Arena, expectedLength = 0) {
    this.arena = arena;
    this.expectedLength = expectedLength;
    this.type = optimizations.tryApply('numericColumns') ? 'int' : 'any';
    this.items = this.type === 'int' ? arena.allocateInt32Array(Math.max(expectedLength, 32)) : [];
  }

  /** Includes memory both on and off the heap. */
  get estimatedBytes(): number {
    return Array.isArray(this.items) ? estimateSize(this.items) : this.length * this.items.BYTES_PER_ELEMENT;
  }

  get(index: number): unknown {
    return this.items[index];
  }

  /** Returns the new length. */
  push(value: unknown): number {
    this.set(this.length++, value);
    return this.length;
  }

  /** `index` must be below `length`. */
  set(index: number, value: unknown): void {
    if (this.type === 'any') return void (this.items[index] = value);
    const type = mergeScalarTypes(this.type, getScalarType(value));
    if (type !== this.type || index >= this.items.length) this.reallocate(type, index);
    this.items[index] = value;
  }

  private reallocate(type: ScalarType, index: number): void {
    const { arena } = this;
    const old = this.items as NumberArray;
    const usedItems = old.subarray(0, this.length);
    if (type === 'any') {
      this.items = new Array<unknown>(Math.max(this.expectedLength, this.length));
      for (let i = 0; i < usedItems.length; i++) this.items[i] = usedItems[i];
    } else {
      const capacity = index < old.length ? old.length : old.length * (old.length < 2 ** 20 ? 8 : 2);
      this.items = type === 'int' ? arena.allocateInt32Array(capacity) : arena.allocateFloat64Array(capacity);
      this.items.set(usedItems);
    }
    this.type = type;
    arena.freeArray(old);
  }
}
