import { BoundedCache } from '../../src/data/bounded-cache.ts';
import type { TextBuffer } from './text-buffer.ts';

/** Stands for any code unit above 127 in the `bytes` of a `TextBuffer`. */
export const NON_ASCII = 128;
const classes = new BoundedCache<CharacterClass>();
const [UNKNOWN, MEMBER, NON_MEMBER] = [0, 1, 2];

/** The characters that a regular expression of one character matches, as a table by code unit that is filled lazily. */
export class CharacterClass {
  private readonly pattern: RegExp;
  private readonly memberships = new Uint8Array(2 ** 16);

  /** `flags` must have neither `g` nor `y`. */
  static get(source: string, flags: string): CharacterClass {
    return classes.getOrCreate(`${flags}/${source}`, () => new CharacterClass(new RegExp(source, flags)));
  }

  private constructor(pattern: RegExp) {
    this.pattern = pattern;
    for (let unit = 0; unit < NON_ASCII; unit++) this.getMembership(String.fromCharCode(unit), 0);
  }

  /** The end of the run of members from `start`, or without `isMember`, of the run of other characters. */
  findEnd(buffer: TextBuffer, start: number, end: number, isMember: boolean): number {
    const { memberships } = this;
    const { bytes } = buffer;
    const expected = isMember ? MEMBER : NON_MEMBER;
    for (; start < end; start++) {
      const byte = bytes[start];
      if (memberships[byte] === expected) continue;
      if (byte !== NON_ASCII || this.getMembership(buffer.text, start) !== expected) break;
    }
    return start;
  }

  private getMembership(text: string, index: number): number {
    const unit = text.charCodeAt(index);
    if (this.memberships[unit] !== UNKNOWN) return this.memberships[unit];
    // With the flag `u`, both units of a surrogate pair have the membership of their code point.
    const isInPair = this.pattern.unicode && unit >> 11 === 0xd800 >> 11;
    const pairStart = index > 0 && text.codePointAt(index - 1)! > 0xffff ? index - 1 : index;
    const character = isInPair ? String.fromCodePoint(text.codePointAt(pairStart)!) : text[index];
    const membership = this.pattern.test(character) ? MEMBER : NON_MEMBER;
    if (!isInPair && unit !== NON_ASCII) this.memberships[unit] = membership;
    return membership;
  }
}
