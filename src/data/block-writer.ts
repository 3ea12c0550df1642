import { LimitError } from '../errors.ts';
import {
  type Bytes,
  toDataView,
  CONSTANTS,
  Header,
  SCHEMA_BIT,
  MAX_SIZE,
  Tag,
  TAG_BITS,
} from './block-format.ts';
import {
  assertData,
  BY_VALUE,
  getObjectKind,
  isPlainObject,
  throwNotDataError,
  CYCLE_CHECK_DEPTH,
  TYPED_ARRAYS,
} from './kinds.ts';

/** The estimated heap overhead of an object or a string, in bytes. */
export const OBJECT_OVERHEAD = 16;
const COLLECTION_OVERHEAD = 160;
/** ASCII up to this length is copied in a loop. Other text is buffered, because each call of `TextEncoder` is slow. */
const MAX_SHORT_STRING_LENGTH = 24;
const EMPTY_BYTES = new Uint8Array(0);
const encoder = new TextEncoder();

/** A node in a trie of field names. Most have one child, so the last one used is cached. */
class ShapeNode {
  id = -1;
  recentField: string | undefined;
  recentNext: ShapeNode = this;
  next: Map<string, ShapeNode> | undefined;

  getChild(field: string): ShapeNode {
    this.next ??= new Map();
    let node = this.next.get(field);
    if (!node) this.next.set(field, (node = new ShapeNode()));
    this.recentField = field;
    return (this.recentNext = node);
  }
}

/** Encodes each record immediately, so a later mutation does not affect the block. Throws for a value that is not data. */
export class BlockWriter {
  /** Records in the open block. The caller counts, since a record may be one value or a key and a value. */
  count = 0;
  private tape: DataView;
  private flags = 0;
  private capacity = 64;
  private tapeBytes: Bytes;
  private offset: number = Header.size;
  private text: Bytes = EMPTY_BYTES;
  private textOffset = 0;
  private pendingText = '';
  private overhead = 0;
  private shapes = new ShapeNode();
  private shapeCount = 0;
  private readonly allocate: (length: number) => Bytes;

  /** `allocate` returns the memory for blocks and buffers, which need not be zeroed. */
  constructor(allocate = (length: number): Bytes => new Uint8Array(length)) {
    this.allocate = allocate;
    this.tapeBytes = allocate(this.capacity);
    this.tape = toDataView(this.tapeBytes);
  }

  /** The estimated heap size of the open block's records after decoding. */
  get estimatedBytes(): number {
    return this.offset + this.textOffset + this.overhead;
  }

  write(value: unknown, depth = 0): void {
    if (typeof value === 'number') this.writeNumber(value);
    else if (typeof value === 'string') this.writeString(value);
    else this.writeOther(value, depth);
  }

  /** Writes an encoded key. `words[0]` is its length, which includes that word. */
  writeWords(words: Int32Array): void {
    const length = words[0];
    const offset = this.reserveTape(length * 4);
    const { tape } = this;
    tape.setInt32(offset, ((length + CONSTANTS.length) << TAG_BITS) | Tag.Constant, true);
    for (let i = 1; i < length; i++) tape.setInt32(offset + i * 4, words[i], true);
    this.overhead += OBJECT_OVERHEAD;
  }

  /** Starts the open block with its schema. */
  declareSchema(schemaJson: string): void {
    this.flags = SCHEMA_BIT;
    this.writeBufferedString(schemaJson);
    this.encodePendingText();
  }

  /** Ends the tape with the rows of all the block's records. `overhead` is the heap size of their arrays and objects. */
  addRows(rows: Bytes, count: number, overhead: number): void {
    const offset = this.reserveTape(rows.length);
    this.tapeBytes.set(rows, offset);
    this.count = count;
    this.overhead += overhead;
  }

  /** Closes the open block and starts an empty one. */
  seal(): Bytes {
    const { estimatedBytes } = this;
    if (this.pendingText !== '') this.encodePendingText();
    const { tape, offset, textOffset } = this;
    tape.setUint32(Header.byteLength, offset + textOffset, true);
    tape.setUint32(Header.count, this.count, true);
    tape.setUint8(Header.bucket, this.flags);
    tape.setUint32(Header.tapeEnd, offset, true);
    tape.setUint32(Header.estimatedBytes, estimatedBytes, true);
    const block = this.allocate(offset + textOffset);
    block.set(this.tapeBytes.subarray(0, offset));
    if (textOffset > 0) block.set(this.text.subarray(0, textOffset), offset);

    this.offset = Header.size;
    this.count = this.flags = this.textOffset = this.overhead = 0;
    if (this.shapeCount > 0) this.shapes = new ShapeNode();
    this.shapeCount = 0;
    return block;
  }

  /** Appends `bytes` uninitialized bytes to the tape and returns their offset. */
  private reserveTape(bytes: number): number {
    const offset = this.offset;
    if (offset + bytes > this.capacity) this.growTape(offset + bytes);
    this.offset = offset + bytes;
    return offset;
  }

  private growTape(minCapacity: number): void {
    this.capacity = getNextCapacity(this.capacity, minCapacity);
    const bytes = this.allocate(this.capacity);
    bytes.set(this.tapeBytes);
    this.tapeBytes = bytes;
    this.tape = toDataView(bytes);
  }

  private reserveText(bytes: number): void {
    if (this.textOffset + bytes > this.text.length) this.growText(this.textOffset + bytes);
  }

  private growText(minCapacity: number): void {
    const text = this.allocate(getNextCapacity(this.text.length, minCapacity));
    text.set(this.text);
    this.text = text;
  }

  private writeWord(bits: number): void {
    const offset = this.reserveTape(4);
    this.tape.setInt32(offset, bits, true);
  }

  private writeTag(tag: number, size: number): void {
    if (size > MAX_SIZE) throw createTooLongError(size);
    this.overhead += OBJECT_OVERHEAD;
    this.writeWord((size << TAG_BITS) | tag);
  }

  private writeNumber(value: number): void {
    if ((value << 1) >> 1 === value && (value !== 0 || 1 / value > 0)) this.writeWord(value << 1);
    else this.writeWideNumber(value);
  }

  private writeWideNumber(value: number): void {
    const isInt32 = (value | 0) === value && value !== 0;
    const offset = this.reserveTape(isInt32 ? 8 : 12);
    this.tape.setInt32(offset, isInt32 ? Tag.Int32 : Tag.Double, true);
    if (isInt32) this.tape.setInt32(offset + 4, value, true);
    else this.tape.setFloat64(offset + 4, value, true);
    this.overhead += 4;
  }

  private writeString(value: string): void {
    const length = value.length;
    if (length > MAX_SHORT_STRING_LENGTH || this.pendingText !== '') return this.writeBufferedString(value);
    this.reserveText(length);
    const { text, textOffset } = this;
    let unitBits = 0;
    for (let i = 0; i < length; i++) {
      const unit = value.charCodeAt(i);
      text[textOffset + i] = unit;
      unitBits |= unit;
    }
    if (unitBits > 127) return this.writeBufferedString(value);
    this.textOffset = textOffset + length;
    this.writeTag(Tag.String, length);
  }

  private writeBufferedString(value: string): void {
    const wellFormed = value.isWellFormed();
    this.writeTag(wellFormed ? Tag.String : Tag.RawString, value.length);
    if (wellFormed) {
      this.pendingText += value;
      this.overhead += value.length;
    } else {
      const offset = this.reserveTape(value.length * 2);
      for (let i = 0; i < value.length; i++) this.tape.setUint16(offset + i * 2, value.charCodeAt(i), true);
    }
  }

  private encodePendingText(): void {
    this.reserveText(this.pendingText.length * 3);
    this.textOffset += encoder.encodeInto(this.pendingText, this.text.subarray(this.textOffset)).written;
    this.pendingText = '';
  }

  private writeOther(value: unknown, depth: number): void {
    if (value === null) return this.writeWord(Tag.Constant);
    if (typeof value !== 'object') return this.writeRarePrimitive(value);
    if (depth === CYCLE_CHECK_DEPTH) assertData(value, depth);
    if (Array.isArray(value) && value.constructor === Array) this.writeArray(value, depth + 1);
    else if (isPlainObject(value)) this.writeObject(value, depth + 1);
    else this.writeRareObject(value, depth + 1);
  }

  private writeArray(elements: unknown[], depth: number): void {
    const isMatch = (elements as RegExpExecArray).input !== undefined;
    if (isMatch) this.writeTag(Tag.Match, 0);
    this.writeTag(Tag.Array, elements.length);
    for (let i = 0; i < elements.length; i++) this.write(elements[i], depth);
    if (isMatch) this.writeObject(Object.fromEntries(Object.entries(elements).slice(elements.length)), depth);
  }

  private writeObject(value: object, depth: number): void {
    let shape = this.shapes;
    for (const field in value) shape = shape.recentField === field ? shape.recentNext : shape.getChild(field);
    if (shape.id < 0) this.defineShape(shape, value);
    this.writeTag(Tag.Object, shape.id);
    for (const field in value) this.write((value as Record<string, unknown>)[field], depth);
  }

  private defineShape(shape: ShapeNode, example: object): void {
    const fields: string[] = [];
    for (const field in example) fields.push(field);
    shape.id = this.shapeCount++;
    this.writeTag(Tag.Shape, fields.length);
    for (const field of fields) this.writeString(field);
    this.overhead += fields.length * OBJECT_OVERHEAD * 2;
  }

  private writeRarePrimitive(value: unknown): void {
    if (typeof value === 'bigint') {
      this.writeTag(Tag.BigInt, Number(value < 0n));
      return this.writeString((value < 0n ? -value : value).toString(16));
    }
    const index = CONSTANTS.indexOf(value as null);
    if (index < 0) throwNotDataError(value);
    this.writeWord((index << TAG_BITS) | Tag.Constant);
  }

  private writeRareObject(value: object, depth: number): void {
    const kind = getObjectKind(value);
    this.overhead += kind === 'date' ? COLLECTION_OVERHEAD / 2 : COLLECTION_OVERHEAD;
    if (kind === 'object') {
      this.writeTag(Tag.Bare, 0);
      this.writeObject(value, depth);
    } else if (kind === 'date') {
      this.writeTag(Tag.Date, 0);
      this.writeNumber((value as Date).getTime());
    } else if (kind === 'map') {
      const map = value as Map<unknown, unknown>;
      this.writeTag(BY_VALUE in map ? Tag.ValueMap : Tag.Map, map.size);
      this.overhead += map.size * OBJECT_OVERHEAD;
      for (const [key, part] of map) {
        this.write(key, depth);
        this.write(part, depth);
      }
    } else if (kind === 'set') {
      const set = value as Set<unknown>;
      this.writeTag(Tag.Set, set.size);
      this.overhead += set.size * OBJECT_OVERHEAD;
      for (const member of set) this.write(member, depth);
    } else if (kind === 'typedArray') {
      const { buffer, byteOffset, byteLength, constructor } = value as Uint8Array;
      this.writeTag(Tag.TypedArray, (TYPED_ARRAYS as readonly string[]).indexOf(constructor.name));
      this.writeWord(byteLength);
      const offset = this.reserveTape(byteLength);
      this.tapeBytes.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
    } else {
      throwNotDataError(value);
    }
  }
}

/** Small buffers grow by a larger factor, because each allocation has a fixed cost. */
function getNextCapacity(capacity: number, minCapacity: number): number {
  return Math.max(minCapacity, capacity * (capacity < 16_384 ? 8 : 2), 64);
}

function createTooLongError(size: number): LimitError {
  return new LimitError(
    'LIMIT_EXCEEDED',
    `A record holds a string or array of length ${size}; the limit is ${MAX_SIZE}. Split it into several records.`,
  );
}
