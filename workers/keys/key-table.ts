import type { BlockReader } from '../../src/data/block-reader.ts';
import { isEqual } from '../../src/data/equality.ts';
import { hashValue, mixHash } from '../../src/data/hash.ts';
import { snapshotValue } from '../../src/data/snapshot.ts';
import { optimizations } from '../../src/plan/optimizations.ts';
import type { Arena } from '../memory/arena.ts';
import { Column, type ColumnArray } from '../memory/column.ts';
import type { TextBuffer } from '../text/text-buffer.ts';
import { EncodedKeyStore } from './encoded-key-store.ts';
import {
  decodeKey,
  ENCODED_KEY,
  encodeKey,
  encodeTextRange,
  HASH,
  KeyEncoding,
  keyWords,
  readKey,
} from './encoded-key.ts';
import { ShortKeyCache } from './short-key-cache.ts';

/** Non-negative integers below this, as most ids are, are looked up in an array, without hashing. */
export const DIRECT_INDEX_SIZE = 2 ** 21;
/** Such keys use so little memory that a table accepts this many times its `capacity` of them. */
const DIRECT_CAPACITY_FACTOR = 16;
const MAX_CAPACITY = 2 ** 25;

const EntryKind = { Other: 0, Integer: 1, Encoded: 2 } as const;
const EMPTY_ARRAY = new Int32Array(0);

/** With `direct`, all keys are in `directIndex`, and a fused loop looks them up and inserts them inline. */
export type KeyLookup = 'empty' | 'direct' | 'hashed';

/** Keys that a fused loop can read by index. */
export type KeyColumn = ColumnArray | KeyTable;

/** The caller may mutate an object, and V8 represents a long substring as a view that retains the whole source text. */
const copyKey = (key: unknown): unknown =>
  typeof key === 'string' ? [key[0], key.slice(1)].join('') : snapshotValue(key);

/**
 * Assigns indexes from 0 to keys in order of first occurrence, comparing keys by value.
 *
 * It uses open addressing over one typed array. A slot is two words: the key's hash, and an entry with an `EntryKind`
 * in its low bits. The high bits are the key's index plus one, or for an encoded key its offset in `encodedKeys`. The
 * hash of a 32-bit integer is a bijection, so such keys are never compared. Other hashes are mixed again, because the
 * keys of one partition may share their low bits.
 */
export class KeyTable {
  /** `indexOf` rejects new keys once the table has this many. */
  capacity: number;

  // The remaining public fields are for this directory and for generated loops.
  /** Holds 0 for a key that is only in `encodedKeys`. */
  readonly keys: Column;
  /** The last key that was rejected. It may be `ENCODED_KEY`. */
  rejectedKey: unknown = null;
  /** For each small integer, its index plus one. */
  directIndex: Int32Array = EMPTY_ARRAY;
  lookup: KeyLookup = 'empty';

  private readonly arena: Arena;
  private slots = EMPTY_ARRAY;
  private mask = 62;
  private usedSlotCount = 0;
  private readonly usesDirectIndex = optimizations.isEnabled('directIndex');
  private readonly encodesKeys = optimizations.isEnabled('encodedKeys');
  private readonly shortKeys: ShortKeyCache;
  private encodedKeys: EncodedKeyStore | undefined;

  /** The table is valid until `arena` is released. */
  constructor(arena: Arena, capacity = MAX_CAPACITY) {
    this.arena = arena;
    this.capacity = capacity;
    this.keys = new Column(arena);
    this.shortKeys = new ShortKeyCache(arena);
    this.slots = arena.allocateInt32Array(64).fill(0);
    arena.addFinalizer(() => this.freeIndexes());
  }

  get size(): number {
    return this.keys.length;
  }

  get directCapacity(): number {
    return this.capacity * DIRECT_CAPACITY_FACTOR;
  }

  get estimatedBytes(): number {
    return this.keys.estimatedBytes + (this.encodedKeys?.estimatedBytes ?? 0);
  }

  /** Returns the index of `key`, inserting it if it is new, or -1 if it is new and the table is at its `capacity`. */
  indexOf(key: unknown): number {
    if (this.usesDirectIndex && isSmallInteger(key)) return this.indexOfDirect(key);
    this.lookup = 'hashed';
    if (typeof key === 'number' && (key | 0) === key) return this.indexOfInteger(key);
    const encoding =
      key === ENCODED_KEY ? KeyEncoding.Exact : this.encodesKeys ? encodeKey(key) : KeyEncoding.Failed;
    if (encoding === KeyEncoding.Failed) return this.indexOfOther(key);
    return this.indexOfEncoded(encoding === KeyEncoding.Exact ? ENCODED_KEY : key);
  }

  /** `indexOf` for a substring of `buffer`. */
  indexOfTextRange(buffer: TextBuffer, start: number, end: number): number {
    const cachedIndex = this.shortKeys.findIndex(buffer, start, end);
    if (cachedIndex >= 0) return cachedIndex;
    const index = this.indexOf(encodeTextRange(buffer, start, end));
    this.shortKeys.setIndex(index);
    return index;
  }

  /** Calls `indexOf` on the next value of `reader`. */
  readKey(reader: BlockReader): number {
    return this.indexOf(readKey(reader));
  }

  /** Returns a copy of the key at `index`. */
  getKey(index: number): unknown {
    return decodeKey(snapshotValue(this.loadKey(index)));
  }

  /** Returns the key at `index`, or `ENCODED_KEY`. For this directory and for generated loops. */
  loadKey(index: number): unknown {
    return this.encodedKeys?.loadKey(index) ? ENCODED_KEY : this.keys.items[index];
  }

  /** Returns the keys for a batch. `indexOf` may not be called afterwards. */
  toKeyColumn(): KeyColumn {
    this.freeIndexes();
    return this.encodedKeys ? this : this.keys.items;
  }

  private freeIndexes(): void {
    const { arena, directIndex } = this;
    arena.freeArray(this.slots);
    this.slots = this.directIndex = EMPTY_ARRAY;
    if (directIndex === EMPTY_ARRAY) return;
    const { items, length } = this.keys;
    if (length > DIRECT_INDEX_SIZE / 16) directIndex.fill(0);
    else clearDirectIndex(directIndex, items, length);
    arena.pool.returnZeroedArray(directIndex);
  }

  private indexOfDirect(key: number): number {
    if (this.directIndex === EMPTY_ARRAY && optimizations.tryApply('directIndex'))
      this.directIndex = this.arena.pool.takeZeroedArray(DIRECT_INDEX_SIZE);
    const { directIndex, keys } = this;
    if (directIndex[key | 0] === 0 && keys.length < this.directCapacity)
      directIndex[key | 0] = keys.push(key);
    const index = directIndex[key | 0] - 1;
    if (this.lookup !== 'hashed') this.lookup = index >= 0 && keys.type === 'int' ? 'direct' : 'hashed';
    return index < 0 ? this.rejectKey(key) : index;
  }

  private indexOfInteger(key: number): number {
    const { slots, mask } = this;
    const hash = mixHash(key | 0);
    for (let offset = (hash << 1) & mask; ; offset = (offset + 2) & mask) {
      const entry = slots[offset + 1];
      if (entry === 0) return this.insertKey(offset, hash, key, EntryKind.Integer);
      if (slots[offset] === hash && (entry & 3) === EntryKind.Integer) return (entry >> 2) - 1;
    }
  }

  private indexOfEncoded(key: unknown): number {
    const { slots, mask } = this;
    const hash = mixHash(keyWords[HASH]);
    for (let offset = (hash << 1) & mask; ; offset = (offset + 2) & mask) {
      const entry = slots[offset + 1];
      if (entry === 0) return this.insertKey(offset, hash, key, EntryKind.Encoded);
      const index =
        slots[offset] === hash && (entry & 3) === EntryKind.Encoded
          ? this.encodedKeys!.matchEntry(entry >> 2)
          : -1;
      if (index >= 0) return index;
    }
  }

  private indexOfOther(key: unknown): number {
    const { slots, mask, keys } = this;
    const hash = mixHash(hashValue(key));
    for (let offset = (hash << 1) & mask; ; offset = (offset + 2) & mask) {
      const entry = slots[offset + 1];
      if (entry === 0) return this.insertKey(offset, hash, key, EntryKind.Other);
      if (
        slots[offset] === hash &&
        (entry & 3) === EntryKind.Other &&
        isEqual(keys.items[(entry >> 2) - 1], key)
      )
        return (entry >> 2) - 1;
    }
  }

  private insertKey(offset: number, hash: number, key: unknown, kind: number): number {
    if (this.keys.length >= this.capacity) return this.rejectKey(key);
    if (kind === EntryKind.Encoded && !this.encodedKeys) optimizations.tryApply('encodedKeys');
    const size = this.keys.push(key === ENCODED_KEY ? 0 : copyKey(key));
    const payload =
      kind === EntryKind.Encoded
        ? (this.encodedKeys ??= new EncodedKeyStore(this.arena)).addKey(size - 1, key === ENCODED_KEY)
        : size;
    this.slots[offset] = hash;
    this.slots[offset + 1] = (payload << 2) | kind;
    if (++this.usedSlotCount * 4 > this.slots.length) this.growSlots();
    return size - 1;
  }

  private rejectKey(key: unknown): number {
    this.rejectedKey = key;
    return -1;
  }

  private growSlots(): void {
    const old = this.slots;
    const slots = (this.slots = this.arena
      .allocateInt32Array(old.length * (old.length < 2 ** 17 ? 4 : 2))
      .fill(0));
    const mask = (this.mask = slots.length - 2);
    for (let oldOffset = 0; oldOffset < old.length; oldOffset += 2) {
      if (old[oldOffset + 1] === 0) continue;
      let offset = (old[oldOffset] << 1) & mask;
      while (slots[offset + 1] !== 0) offset = (offset + 2) & mask;
      slots[offset] = old[oldOffset];
      slots[offset + 1] = old[oldOffset + 1];
    }
    this.arena.freeArray(old);
  }
}

function clearDirectIndex(directIndex: Int32Array, keys: ColumnArray, keyCount: number): void {
  for (let i = 0; i < keyCount; i++) if (isSmallInteger(keys[i])) directIndex[keys[i] as number] = 0;
}

export function isSmallInteger(key: unknown): key is number {
  return typeof key === 'number' && (key | 0) === key && key >>> 0 < DIRECT_INDEX_SIZE;
}
