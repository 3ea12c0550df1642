import type { Arena } from '../memory/arena.ts';
import { Column } from '../memory/column.ts';
import { LENGTH, PARTS, keyWords } from './encoded-key.ts';

/**
 * Encoded keys in one contiguous array. A comparison costs one cache miss, where following the pointers of a heap key
 * costs several. An entry is the key's index followed by its words, and is identified by its offset.
 */
export class EncodedKeyStore {
  private readonly arena: Arena;
  private words: Int32Array<ArrayBuffer>;
  private end = 1;
  /** By key index, the entry of each key that has no heap copy, and otherwise 0. */
  private readonly entries: Column;

  constructor(arena: Arena) {
    this.arena = arena;
    this.words = arena.allocateInt32Array(256);
    this.entries = new Column(arena);
  }

  get estimatedBytes(): number {
    return this.end * 4;
  }

  /** Returns the key index of `entry` if its words equal `keyWords`, and otherwise -1. */
  matchEntry(entry: number): number {
    const { words } = this;
    const length = keyWords[LENGTH];
    if (words[entry + 1 + LENGTH] !== length) return -1;
    let difference = 0;
    for (let i = PARTS; i < length; i++) difference |= words[entry + 1 + i] ^ keyWords[i];
    return difference === 0 ? words[entry] : -1;
  }

  /** Stores `keyWords` as the key at `index`, and returns its entry. */
  addKey(index: number, isOnlyCopy: boolean): number {
    const entry = this.end;
    const length = keyWords[LENGTH];
    if ((this.end += 1 + length) > this.words.length) this.growWords();
    const { words, entries } = this;
    words[entry] = index;
    for (let i = 0; i < length; i++) words[entry + 1 + i] = keyWords[i];
    if (isOnlyCopy) {
      while (entries.length < index) entries.push(0);
      entries.push(entry);
    }
    return entry;
  }

  /** If the key at `index` has no heap copy, copies it to `keyWords` and returns true. */
  loadKey(index: number): boolean {
    const { words, entries } = this;
    const entry = index < entries.length ? (entries.items[index] as number) : 0;
    if (entry === 0) return false;
    for (let i = 0, length = words[entry + 1 + LENGTH]; i < length; i++) keyWords[i] = words[entry + 1 + i];
    return true;
  }

  private growWords(): void {
    const old = this.words;
    (this.words = this.arena.allocateInt32Array(old.length * (old.length < 2 ** 20 ? 4 : 2))).set(old);
    this.arena.freeArray(old);
  }
}
