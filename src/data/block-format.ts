/**
 * A block is a sequence of records: a header, a tape (an array of 32-bit words), and the UTF-8 text of all
 * their strings. Blocks may be concatenated. All numbers are little-endian. Object files store this format, so a
 * change needs a new version in `object-file.ts`.
 *
 * A word with a low bit of 0 is a 31-bit integer. Any other has a `Tag` in its low five bits and a size or
 * an index above them, and the value's parts follow it on the tape.
 *
 * The tape of a block with a schema starts with the schema as JSON, and ends with one row of numbers
 * per record. Only workers read and write such blocks: they never reach the driver or an object file.
 */
export const Header = {
  byteLength: 0,
  count: 4,
  bucket: 7,
  tapeEnd: 8,
  estimatedBytes: 12,
  size: 16,
} as const;

export const Tag = {
  /** Eight bytes follow. */
  Double: 1,
  /** The next `size` UTF-16 units of the block's text. */
  String: 3,
  Array: 5,
  /** An object whose field names are the block's shape number `size`. */
  Object: 7,
  /** An index into `CONSTANTS`. Between workers, a larger `size` is the length of an encoded key that follows. */
  Constant: 9,
  /**
   * `size` field names follow, and then an `Object`, whose shape number they define. Only a block that a worker has
   * merged defines a number again.
   */
  Shape: 11,
  /** Four bytes follow. */
  Int32: 13,
  /** `size` UTF-16 units on the tape, for a string that UTF-8 cannot hold. */
  RawString: 15,
  /** Its hexadecimal digits follow, as a string. `size` is 1 if it is negative. */
  BigInt: 17,
  Date: 19,
  Map: 21,
  ValueMap: 23,
  Set: 25,
  /** `size` is an index into `TYPED_ARRAYS`. A byte length and the bytes follow. */
  TypedArray: 27,
  /** An `Object` that has no prototype follows. */
  Bare: 29,
  /** An `Array` follows, and then an `Object` of its other fields, as in a regular expression's match. */
  Match: 31,
} as const;

/** This bit of the header's `bucket` byte marks a block that has a schema. */
export const SCHEMA_BIT = 128;
export const TAG_BITS = 5;
export const TAG_MASK = 31;
/** The longest string or array that a record may hold. */
export const MAX_SIZE = 2 ** 27 - 1;
export const CONSTANTS = [null, undefined, false, true];

export type Bytes = Uint8Array<ArrayBuffer>;

export const toDataView = (bytes: Bytes): DataView<ArrayBuffer> =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Reads one header field of the block that starts at `offset`. */
export function readHeaderField(bytes: Bytes, field: number, offset = 0): number {
  const position = offset + field;
  return (
    (bytes[position] |
      (bytes[position + 1] << 8) |
      (bytes[position + 2] << 16) |
      (bytes[position + 3] << 24)) >>>
    0
  );
}

/** The record count is a 24-bit header field. */
export const getRecordCount = (block: Bytes): number => readHeaderField(block, Header.count) & 0xffffff;

/** The hash bucket of every key in a shuffle's block, or -1 if they are mixed. */
export const getBlockBucket = (block: Bytes): number => (block[Header.bucket] & ~SCHEMA_BIT) - 1;

export const hasSchema = (block: Bytes): boolean => block[Header.bucket] >= SCHEMA_BIT;

/** Splits concatenated blocks. An incomplete last block is omitted. */
export function splitBlocks(bytes: Bytes): Bytes[] {
  const blocks: Bytes[] = [];
  for (let offset = 0; offset + Header.size <= bytes.length;) {
    const end = offset + readHeaderField(bytes, Header.byteLength, offset);
    if (end > bytes.length || end < offset + Header.size) break;
    blocks.push(bytes.subarray(offset, end));
    offset = end;
  }
  return blocks;
}

export function joinBytes(parts: readonly Bytes[]): Bytes {
  const joined = new Uint8Array(parts.reduce((total, part) => total + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}
