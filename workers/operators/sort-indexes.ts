/**
 * Sorts the indexes of keys, stably.
 *
 * In natural order, if the keys of a range have one simple type, each is mapped to an order-preserving 32-bit word,
 * and the words are radix sorted. Ties are sorted by the keys' next word: the low half of a double, the next four
 * characters, or a tuple's next element. Other types, comparators and very short ranges use a comparison sort.
 */
import { compareValues } from '../../src/data/order.ts';
import { optimizations } from '../../src/plan/optimizations.ts';
import type { KeyOrder } from '../../src/plan/ordering.ts';
import type { ColumnArray } from '../memory/column.ts';
import type { Arena } from '../memory/arena.ts';

const MIN_RADIX_SORT_LENGTH = 64;
const MIN_WORD_SORT_LENGTH = 4;
const MAX_INSERTION_SORT_LENGTH = 12;
const MAX_WORDS = 24;
/** Represents any character that is too large for a byte. */
const WIDE = 255;

const digitCounts = new Int32Array(2 ** 11);
const float = new Float64Array(1);
const floatWords = new Int32Array(float.buffer);

type WordKind = 'integer' | 'double' | 'string';

/** Flipping a negative double's bits, and a positive one's sign, makes the bits order as the numbers do. */
function getDoubleWord(value: number, depth: number): number {
  if (value !== value) return -1;
  float[0] = value + 0;
  const sign = floatWords[1] >> 31;
  return depth === 0 ? floatWords[1] ^ (sign | 0x80000000) : floatWords[0] ^ sign;
}

/** A byte for each of four characters, and 0 past the end. Nothing is read after a wide one. */
function getStringWord(text: string, depth: number): number {
  let word = 0;
  for (let position = depth * 4, shift = 24; shift >= 0 && position < text.length; position++, shift -= 8) {
    const unit = text.charCodeAt(position) + 1;
    if (unit >= WIDE) return word | (-1 >>> (24 - shift));
    word |= unit << shift;
  }
  return word;
}

// A long loop has a function of its own. V8 optimizes it while it runs, and would deoptimize at each statement after it.
function flipBits(source: Int32Array, destination: Int32Array, bits: number): void {
  for (let position = 0; position < destination.length; position++)
    destination[position] = source[position] ^ bits;
}

function countDigits(words: Int32Array, start: number, end: number, shift: number, mask: number): void {
  digitCounts.fill(0, 0, mask + 1);
  for (let position = start; position < end; position++) digitCounts[(words[position] >>> shift) & mask]++;
}

class IndexSorter {
  readonly order: Int32Array;
  private readonly keys: ColumnArray;
  private readonly direction: number;
  private readonly words: Int32Array;
  private readonly tempOrder: Int32Array;
  private readonly tempWords: Int32Array;

  constructor(keys: ColumnArray, ascending: boolean, arena: Arena, count: number) {
    this.keys = keys;
    this.direction = ascending ? 1 : -1;
    [this.order, this.words, this.tempOrder, this.tempWords] = [0, 1, 2, 3].map(() =>
      arena.allocateInt32Array(count),
    );
    for (let i = 0; i < count; i++) this.order[i] = i;
  }

  /** Sorts all of a column of integers, which needs none of the checks of `sortRange`. */
  sortIntegers(integers: Int32Array): void {
    flipBits(integers, this.words, 0x80000000 ^ (this.direction >> 1));
    this.sortWords(0, this.words.length);
  }

  /** Sorts a range whose keys agree up to word `depth` of element `column`. `column` is -1 for a non-tuple key. */
  sortRange(start: number, end: number, column: number, depth: number): void {
    const kind =
      end - start >= MIN_WORD_SORT_LENGTH &&
      depth < MAX_WORDS &&
      column < MAX_WORDS &&
      this.getWordKind(start, end, column, depth);
    if (!kind) return this.sortByComparing(start, end);
    this.fillWords(start, end, column, depth, kind);
    this.sortWords(start, end);
    if (kind === 'integer' && column < 0) return;

    const { words } = this;
    for (let from = start, to = start; from < end; from = to) {
      const word = words[from];
      while (to < end && words[to] === word) to++;
      if (to - from === 1) continue;
      const lastByte = (this.direction > 0 ? word : ~word) & 255;
      if (kind === 'string' && lastByte === WIDE) this.sortByComparing(from, to);
      else if (kind === 'string' ? lastByte !== 0 : kind === 'double' && depth === 0)
        this.sortRange(from, to, column, depth + 1);
      else if (column >= 0) this.sortRange(from, to, column + 1, 0);
    }
  }

  private getKeyPart(position: number, column: number): unknown {
    const key = this.keys[this.order[position]];
    if (column < 0) return key;
    return Array.isArray(key) ? key[column] : undefined;
  }

  private getWordKind(start: number, end: number, column: number, depth: number): WordKind | undefined {
    const isString = typeof this.getKeyPart(start, column) === 'string';
    if (depth > 0) return isString ? 'string' : 'double';
    let integers = true;
    for (let position = start; position < end; position++) {
      const part = this.getKeyPart(position, column);
      if (isString ? typeof part !== 'string' : typeof part !== 'number') return undefined;
      if (!isString && ((part as number) | 0) !== part) integers = false;
    }
    return isString ? 'string' : integers ? 'integer' : 'double';
  }

  private fillWords(start: number, end: number, column: number, depth: number, kind: WordKind): void {
    const flip = this.direction >> 1;
    for (let position = start; position < end; position++) {
      const part = this.getKeyPart(position, column);
      if (kind === 'integer') this.words[position] = (part as number) ^ 0x80000000 ^ flip;
      else if (kind === 'double') this.words[position] = getDoubleWord(part as number, depth) ^ flip;
      else this.words[position] = getStringWord(part as string, depth) ^ flip;
    }
  }

  private sortWords(start: number, end: number): void {
    if (end - start < MIN_RADIX_SORT_LENGTH) return this.insertionSortWords(start, end);
    const bits = end - start > 4096 ? 11 : 8;
    let [words, order, otherWords, otherOrder] = [this.words, this.order, this.tempWords, this.tempOrder];
    for (let shift = 0; shift < 32; shift += bits) {
      if (!this.runRadixPass(words, order, otherWords, otherOrder, start, end, shift, (1 << bits) - 1))
        continue;
      [words, order, otherWords, otherOrder] = [otherWords, otherOrder, words, order];
    }
    if (words === this.words) return;
    this.words.set(words.subarray(start, end), start);
    this.order.set(order.subarray(start, end), start);
  }

  private insertionSortWords(start: number, end: number): void {
    const { words, order } = this;
    for (let position = start + 1; position < end; position++) {
      const word = words[position];
      const index = order[position];
      let to = position;
      for (; to > start && words[to - 1] >>> 0 > word >>> 0; to--) {
        words[to] = words[to - 1];
        order[to] = order[to - 1];
      }
      words[to] = word;
      order[to] = index;
    }
  }

  /** Moves words and indexes by one digit. Returns false, and moves nothing, if all have the same digit. */
  private runRadixPass(
    words: Int32Array,
    order: Int32Array,
    toWords: Int32Array,
    toOrder: Int32Array,
    start: number,
    end: number,
    shift: number,
    mask: number,
  ): boolean {
    const counts = digitCounts;
    countDigits(words, start, end, shift, mask);
    if (counts[(words[start] >>> shift) & mask] === end - start) return false;
    for (let digit = 0, next = start; digit <= mask; digit++) {
      const count = counts[digit];
      counts[digit] = next;
      next += count;
    }
    for (let position = start; position < end; position++) {
      const to = counts[(words[position] >>> shift) & mask]++;
      toWords[to] = words[position];
      toOrder[to] = order[position];
    }
    return true;
  }

  sortByComparing(start: number, end: number, compareKeys = compareValues): void {
    const { keys, order, direction } = this;
    if (end - start > MAX_INSERTION_SORT_LENGTH) {
      order.subarray(start, end).sort((a, b) => direction * compareKeys(keys[a], keys[b]));
      return;
    }
    for (let position = start + 1; position < end; position++) {
      const index = order[position];
      let to = position;
      for (; to > start && direction * compareKeys(keys[order[to - 1]], keys[index]) > 0; to--)
        order[to] = order[to - 1];
      order[to] = index;
    }
  }
}

/** The indexes of the first `count` keys, in sorted order. The result is allocated in `arena`. */
export function sortIndexes(
  keys: ColumnArray,
  { ascending, compareKeys }: KeyOrder,
  arena: Arena,
  count = keys.length,
): Int32Array {
  const sorter = new IndexSorter(keys, ascending, arena, count);
  if (compareKeys !== compareValues || !optimizations.tryApply('radixSort'))
    sorter.sortByComparing(0, count, compareKeys);
  else if (keys instanceof Int32Array) sorter.sortIntegers(keys);
  else sorter.sortRange(0, count, Array.isArray(keys[0]) ? 0 : -1, 0);
  return sorter.order;
}
