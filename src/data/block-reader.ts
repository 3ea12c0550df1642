import {
  type Bytes,
  CONSTANTS,
  Header,
  readHeaderField,
  getRecordCount,
  Tag,
  TAG_BITS,
  TAG_MASK,
  toDataView,
} from './block-format.ts';
import { TYPED_ARRAYS } from './kinds.ts';
import { ValueMap } from './value-map.ts';

/** Reads the values of an object whose field names are known. */
export type ShapeReader = (reader: BlockReader) => object;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function createShapeReader(fields: readonly string[]): ShapeReader {
  if (fields.includes('__proto__')) {
    return (reader) => Object.fromEntries(fields.map((field) => [field, reader.readValue()]));
  }
  const [first, second, third] = fields;
  return (reader) => {
    const object: Record<string, unknown> = {};
    // A store that always has the same key is several times as fast as the one in the loop.
    if (first !== undefined) object[first] = reader.readValue();
    if (second !== undefined) object[second] = reader.readValue();
    if (third !== undefined) object[third] = reader.readValue();
    for (let i = 3; i < fields.length; i++) object[fields[i]] = reader.readValue();
    return object;
  };
}

/** Decodes the values of one block, in the order in which they were written. Each read returns a new copy. */
export class BlockReader {
  /** Workers install a code generator here. The page's Content Security Policy may forbid one. */
  static shapeReaderFactory: (fields: readonly string[], recordCount: number) => ShapeReader =
    createShapeReader;

  readonly count: number;
  readonly block: Bytes;
  readonly tape: DataView<ArrayBuffer>;
  readonly tapeEnd: number;
  private offset: number = Header.size;
  private text: string | undefined;
  private textOffset = 0;
  private readonly shapes: ShapeReader[] = [];

  constructor(block: Bytes) {
    this.block = block;
    this.tape = toDataView(block);
    this.tapeEnd = readHeaderField(block, Header.tapeEnd) | 0;
    this.count = getRecordCount(block);
  }

  /** For a block that `hasSchema`, it must be the first read. */
  readSchemaJson(): string {
    return this.readValue() as string;
  }

  /** If the next value was written by `writeWords`, copies it into `words` and returns true. */
  readWords(words: Int32Array): boolean {
    const { tape, offset } = this;
    const header = tape.getInt32(offset, true);
    const length = (header >> TAG_BITS) - CONSTANTS.length;
    if ((header & TAG_MASK) !== Tag.Constant || length < 0) return false;
    words[0] = length;
    for (let i = 1; i < length; i++) words[i] = tape.getInt32(offset + i * 4, true);
    this.offset = offset + length * 4;
    return true;
  }

  readValue(): unknown {
    const word = this.tape.getInt32(this.offset, true);
    this.offset += 4;
    return (word & 1) === 0 ? word >> 1 : this.readTagged(word);
  }

  /** Advances by `bytes` and returns the previous offset. */
  private skipBytes(bytes: number): number {
    const offset = this.offset;
    this.offset = offset + bytes;
    return offset;
  }

  private readTagged(word: number): unknown {
    const size = word >>> TAG_BITS;
    switch (word & TAG_MASK) {
      case Tag.Double:
        return this.tape.getFloat64(this.skipBytes(8), true);
      case Tag.Int32:
        return this.tape.getInt32(this.skipBytes(4), true);
      case Tag.String:
        return this.readString(size);
      case Tag.Array:
        return this.readArray(size);
      case Tag.Object:
        return this.shapes[size](this);
      case Tag.Constant:
        return CONSTANTS[size];
      default:
        return this.readRareValue(word & TAG_MASK, size);
    }
  }

  private readString(length: number): string {
    this.text ??= decoder.decode(this.block.subarray(this.tapeEnd));
    return this.text.slice(this.textOffset, (this.textOffset += length));
  }

  private readArray(length: number): unknown[] {
    if (length === 2) return [this.readValue(), this.readValue()];
    if (length === 3) return [this.readValue(), this.readValue(), this.readValue()];
    const elements = new Array<unknown>(length);
    const { tape } = this;
    let { offset } = this;
    let i = 0;
    for (let word; i < length && ((word = tape.getInt32(offset, true)) & 1) === 0; offset += 4)
      elements[i++] = word >> 1;
    this.offset = offset;
    for (; i < length; i++) elements[i] = this.readValue();
    return elements;
  }

  private readRareValue(tag: number, size: number): unknown {
    switch (tag) {
      case Tag.Shape: {
        const readShape = BlockReader.shapeReaderFactory(this.readArray(size) as string[], this.count);
        this.shapes[this.tape.getInt32(this.offset, true) >>> TAG_BITS] = readShape;
        return this.readValue();
      }
      case Tag.RawString: {
        const readCodeUnit = (): string => String.fromCharCode(this.tape.getUint16(this.skipBytes(2), true));
        return Array.from({ length: size }, readCodeUnit).join('');
      }
      case Tag.BigInt:
        return BigInt(`0x${this.readValue() as string}`) * (size ? -1n : 1n);
      case Tag.Date:
        return new Date(this.readValue() as number);
      case Tag.Map:
      case Tag.ValueMap: {
        const map = tag === Tag.Map ? new Map() : new ValueMap();
        for (let i = 0; i < size; i++) map.set(this.readValue(), this.readValue());
        return map;
      }
      case Tag.Set:
        return new Set(this.readArray(size));
      case Tag.TypedArray: {
        const byteLength = this.tape.getUint32(this.skipBytes(4), true);
        const start = this.skipBytes(byteLength);
        const View: new (buffer: ArrayBuffer) => unknown = globalThis[TYPED_ARRAYS[size]];
        return new View(this.block.slice(start, start + byteLength).buffer);
      }
      case Tag.Bare:
        return Object.setPrototypeOf(this.readValue(), null);
      default:
        return Object.assign(this.readValue() as unknown[], this.readValue());
    }
  }
}
