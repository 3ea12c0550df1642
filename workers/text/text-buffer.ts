import { type Bytes, toDataView } from '../../src/data/block-format.ts';
import { CharacterClass, NON_ASCII } from './character-class.ts';

/** A scan may read this many bytes past the end of the text. */
const PADDING_BYTES = 16;
/** An integer of this many digits is exact as a double, and so its quotient by a power of ten is correctly rounded. */
const MAX_EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: MAX_EXACT_DIGITS + 1 }, (_, exponent) =>
  Number(`1e${exponent}`),
);
const [LF, MINUS, POINT, ZERO] = [10, 45, 46, 48];

/** The lower case of these depends on context, is longer, or is ASCII. */
const IRREGULAR_CAPITALS = ['Σ', 'İ', '\u212a'];

const whitespace = CharacterClass.get('\\s', '');

export interface EncodedText {
  readonly utf8: Bytes;
  readonly isAscii: boolean;
  readonly text: string;
}

/** Replaces each multi-byte character with one `NON_ASCII` for each of its code units. */
function compactUtf8(view: DataView, length: number): void {
  for (let from = 0, to = 0; from < length;) {
    const fourBytes = view.getInt32(from);
    if ((fourBytes & 0x80808080) === 0) {
      view.setInt32(to, fourBytes);
      from += 4;
      to += 4;
      continue;
    }
    const byteCount = Math.max(Math.clz32(~fourBytes), 1);
    view.setUint8(to++, Math.min(fourBytes >>> 24, NON_ASCII));
    if (byteCount === 4) view.setUint8(to++, NON_ASCII);
    from += byteCount;
  }
}

/** Converts four bytes at once. The two sums differ in a byte's top bit only from `A` to `Z`. */
function copyInLowerCase(source: DataView, destination: DataView, length: number): void {
  for (let offset = 0; offset < length; offset += 4) {
    const fourBytes = source.getInt32(offset);
    const ascii = fourBytes & 0x7f7f7f7f;
    destination.setInt32(
      offset,
      fourBytes | ((((ascii + 0x3f3f3f3f) ^ (ascii + 0x25252525)) & 0x80808080) >>> 2),
    );
  }
}

/**
 * A text in which a fused loop refers to substrings by their `start` and `end`, without allocating them. `bytes` has
 * one byte for each UTF-16 code unit: the unit itself if it is ASCII, and otherwise `NON_ASCII`.
 */
export class TextBuffer {
  bytes = new Uint8Array(PADDING_BYTES);
  view = toDataView(this.bytes);
  length = 0;
  private isAscii = false;
  private loadedText: string | undefined;
  private getText = (): string => '';

  /** The first access may decode the text or convert it to lower case. */
  get text(): string {
    return (this.loadedText ??= this.getText());
  }

  load(text: string): void {
    const { length } = text;
    const bytes = this.reserveBytes(length);
    this.loadedText = text;
    for (let i = 0; i < length; i++) bytes[i] = Math.min(text.charCodeAt(i), NON_ASCII);
  }

  /** Without `withBytes`, only `text` and `length` may be used. */
  loadEncoded(encoded: EncodedText, withBytes: boolean): void {
    const { utf8, isAscii } = encoded;
    this.isAscii = isAscii;
    this.loadedText = undefined;
    this.getText = () => encoded.text;
    this.length = isAscii ? utf8.length : encoded.text.length;
    if (!withBytes) return;
    this.reserveBytes(utf8.length).set(utf8);
    if (!isAscii) compactUtf8(this.view, utf8.length);
    this.bytes[this.length] = LF;
  }

  /** Loads the text of `source` in lower case, or returns false if its code units do not map one to one. */
  loadLowerCase(source: TextBuffer): boolean {
    if (!source.isAscii && IRREGULAR_CAPITALS.some((capital) => source.text.includes(capital))) return false;
    this.reserveBytes(source.length);
    this.loadedText = undefined;
    this.getText = () => source.text.toLowerCase();
    copyInLowerCase(source.view, this.view, source.length);
    return true;
  }

  /** The index of the next LF, or `length`. Tests four bytes at once: subtracting 1 from 0 sets the top bit. */
  findLineEnd(start: number): number {
    const { view } = this;
    let matches = 0;
    // The LF after the text ends the scan.
    for (; matches === 0; start += 4) {
      const fourBytes = view.getInt32(start, true);
      matches = ((fourBytes ^ 0x0a0a0a0a) - 0x01010101) & ~fourBytes & 0x80808080;
    }
    return start - 1 - (Math.clz32(matches & (0 - matches)) >> 3);
  }

  private reserveBytes(length: number): Bytes {
    if (length + PADDING_BYTES > this.bytes.length)
      this.view = toDataView((this.bytes = new Uint8Array(length * 2 + PADDING_BYTES)));
    return this.bytes;
  }

  startsWith(start: number, end: number, prefix: string): boolean {
    if (end - start < prefix.length) return false;
    for (let i = 0; i < prefix.length; i++) {
      const byte = this.bytes[start + i];
      if ((byte < NON_ASCII ? byte : this.text.charCodeAt(start + i)) !== prefix.charCodeAt(i)) return false;
    }
    return true;
  }

  /** The value of a plain decimal such as `-12.5`, or `NaN` for any other form. */
  parseDecimal(start: number, end: number): number {
    const { bytes } = this;
    const isNegative = bytes[start] === MINUS;
    const firstDigit = isNegative ? start + 1 : start;
    if (end <= firstDigit || end - firstDigit > MAX_EXACT_DIGITS) return NaN;
    let value = 0;
    let fractionStart = end;
    for (let position = firstDigit; position < end; position++) {
      const digit = bytes[position] - ZERO;
      if (digit >>> 0 < 10) value = value * 10 + digit;
      else if (digit === POINT - ZERO && fractionStart === end && position > firstDigit)
        fractionStart = position + 1;
      else return NaN;
    }
    if (fractionStart < end) value /= POWERS_OF_TEN[end - fractionStart];
    return isNegative ? -value : value;
  }

  /** The `start` after `trimStart`. */
  findTrimmedStart(start: number, end: number): number {
    return whitespace.findEnd(this, start, end, true);
  }

  /** The `end` after `trimEnd`. */
  findTrimmedEnd(start: number, end: number): number {
    while (end > start && whitespace.findEnd(this, end - 1, end, true) === end) end--;
    return end;
  }
}
