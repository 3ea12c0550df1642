import type { Arena } from '../memory/arena.ts';
import type { TextBuffer } from '../text/text-buffer.ts';

/** A slot is four words: up to 11 bytes and their count plus one, and the key's index. */
const MAX_KEY_BYTES = 11;
const MAX_SLOT_COUNT = 2 ** 17;
const MAX_LOAD = 0.8;
/** At `length + 8 - offset`, the mask for the bytes of a key that lie in the four from `offset`. */
const MASKS = Int32Array.from({ length: 20 }, (_, i) =>
  i <= 8 ? 0 : i >= 12 ? -1 : (1 << ((i - 8) * 8)) - 1,
);
const NO_SLOTS = new Int32Array(4);

/**
 * An open-addressing table in front of a `KeyTable`, for short ASCII keys in a `TextBuffer`. A hit has no loop over the
 * key's characters, and touches one cache line.
 */
export class ShortKeyCache {
  private readonly arena: Arena;
  private slots: Int32Array<ArrayBuffer> = NO_SLOTS;
  /** The offset of the slot that the last miss has claimed, or -1. */
  private missedOffset = -1;
  private freeSlotCount = 0;

  constructor(arena: Arena) {
    this.arena = arena;
  }

  /** Returns -1 on a miss, after which `setIndex` must be called. */
  findIndex({ view }: TextBuffer, start: number, end: number): number {
    const length = end - start;
    if (length > MAX_KEY_BYTES) return -1;
    const a = view.getInt32(start, true) & MASKS[length + 8];
    const b = view.getInt32(start + 4, true) & MASKS[length + 4];
    const c = (view.getInt32(start + 8, true) & MASKS[length]) | ((length + 1) << 24);
    const { slots } = this;
    const hash = Math.imul(a, 0x9e3779b1) ^ Math.imul(b, 0x85ebca6b) ^ Math.imul(c, 0xc2b2ae35);
    const mask = slots.length - 4;
    let offset = (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 10) & mask;
    for (; slots[offset + 2] !== 0; offset = (offset + 4) & mask)
      if (((slots[offset] ^ a) | (slots[offset + 1] ^ b) | (slots[offset + 2] ^ c)) === 0)
        return slots[offset + 3];
    return this.claimSlot(offset, a, b, c);
  }

  private claimSlot(offset: number, a: number, b: number, c: number): number {
    const { slots } = this;
    if (((a | b | c) & 0x80808080) !== 0 || this.freeSlotCount === 0) return -1;
    this.freeSlotCount--;
    slots[offset] = a;
    slots[offset + 1] = b;
    slots[offset + 2] = c;
    this.missedOffset = offset;
    return -1;
  }

  /** Stores the index of the key that has just missed. A full cache is replaced with a larger, empty one. */
  setIndex(index: number): void {
    if (this.missedOffset >= 0) this.slots[this.missedOffset + 3] = index;
    this.missedOffset = -1;
    if (this.freeSlotCount === 0 && this.slots.length < MAX_SLOT_COUNT * 4) this.grow();
  }

  private grow(): void {
    const slotCount = Math.min(Math.max(this.slots.length * 4, 2 ** 9), MAX_SLOT_COUNT);
    this.arena.freeArray(this.slots);
    this.slots = this.arena.allocateInt32Array(slotCount * 4).fill(0);
    this.freeSlotCount = Math.floor(slotCount * (slotCount < MAX_SLOT_COUNT ? MAX_LOAD / 2 : MAX_LOAD));
  }
}
