/** Finds the tokens that `split` and `match` would return, as ranges of a `TextBuffer`. */
import { CharacterClass, NON_ASCII } from './character-class.ts';
import type { TextBuffer } from './text-buffer.ts';

/** Matches the source of a regular expression that is one character or class, and captures that and a following `+`. */
const SEPARATOR = /^(\[(?:[^\\\]]|\\.)+\]|\\[sSwWdDt\W]|\\[pP]\{[\w=]+\}|[^\\^$.*+?()[\]{}|])(\+?)$/;

/** A range has tokens while `start <= end`, so an empty range has one empty token. */
export abstract class Splitter {
  /** The end of the token at `start`, which is `end` if it is the last. */
  abstract findTokenEnd(buffer: TextBuffer, start: number, end: number): number;
  /** The start of the token after the one that ends at `tokenEnd`. It exceeds `end` if there is none. */
  abstract findNextStart(buffer: TextBuffer, tokenEnd: number, end: number): number;

  countTokens(buffer: TextBuffer, start: number, end: number): number {
    let count = 0;
    for (; start <= end; count++)
      start = this.findNextStart(buffer, this.findTokenEnd(buffer, start, end), end);
    return count;
  }

  toArray(buffer: TextBuffer, start: number, end: number): string[] {
    const tokens = new Array<string>(this.countTokens(buffer, start, end));
    for (let i = 0; i < tokens.length; i++) {
      const tokenEnd = this.findTokenEnd(buffer, start, end);
      tokens[i] = buffer.text.slice(start, tokenEnd);
      start = this.findNextStart(buffer, tokenEnd, end);
    }
    return tokens;
  }
}

class CharacterSplitter extends Splitter {
  protected readonly separator: string;
  private readonly firstUnit: number;

  constructor(separator: string) {
    super();
    this.separator = separator;
    this.firstUnit = separator.charCodeAt(0);
  }

  findTokenEnd(buffer: TextBuffer, start: number, end: number): number {
    const { bytes } = buffer;
    const { firstUnit } = this;
    while (start < end && bytes[start] !== firstUnit) start++;
    return Math.min(start, end);
  }

  findNextStart(_buffer: TextBuffer, tokenEnd: number): number {
    return tokenEnd + this.separator.length;
  }
}

class StringSplitter extends CharacterSplitter {
  override findTokenEnd(buffer: TextBuffer, start: number, end: number): number {
    start = super.findTokenEnd(buffer, start, end);
    while (start < end && !buffer.startsWith(start, end, this.separator))
      start = super.findTokenEnd(buffer, start + 1, end);
    return start;
  }
}

class ClassSplitter extends Splitter {
  private readonly characters: CharacterClass;
  private readonly isRepeated: boolean;
  /** If true, the members of `characters` form the tokens, and otherwise the separators. */
  private readonly isTokenClass: boolean;

  constructor(characters: CharacterClass, isRepeated: boolean, isTokenClass: boolean) {
    super();
    this.characters = characters;
    this.isRepeated = isRepeated;
    this.isTokenClass = isTokenClass;
  }

  findTokenEnd(buffer: TextBuffer, start: number, end: number): number {
    return this.characters.findEnd(buffer, start, end, this.isTokenClass);
  }

  findNextStart(buffer: TextBuffer, tokenEnd: number, end: number): number {
    return this.isRepeated
      ? this.characters.findEnd(buffer, tokenEnd + 1, end, !this.isTokenClass)
      : tokenEnd + 1;
  }
}

/**
 * Returns the equivalent of `split(pattern)`, if there is one. With `isMatch` it is that of `match(pattern)`, except
 * that its first and last tokens may be empty.
 */
export function createSplitter(pattern: unknown, isMatch: boolean): Splitter | undefined {
  if (typeof pattern === 'string' && !isMatch && pattern.charCodeAt(0) < NON_ASCII)
    return pattern.length === 1 ? new CharacterSplitter(pattern) : new StringSplitter(pattern);
  if (!(pattern instanceof RegExp) || /[vy]/.test(pattern.flags)) return undefined;
  const [, character, repetition] = SEPARATOR.exec(pattern.source) ?? [];
  if (!character || (isMatch && !pattern.global) || (/^\\p/i.test(character) && !pattern.unicode))
    return undefined;
  // One match would be a whole surrogate pair, or one token for each character.
  if (!repetition && (pattern.unicode || isMatch)) return undefined;
  const characters = CharacterClass.get(character, pattern.flags.replace('g', ''));
  return new ClassSplitter(characters, !!repetition, isMatch);
}
