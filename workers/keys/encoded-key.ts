/**
 * Encodes the current key into the shared `keyWords`. Two keys are equal if and only if their encodings are equal. A key's
 * characters are read once. It is then hashed, compared, stored and shuffled as words, until a user function needs it.
 */
import { CONSTANTS } from '../../src/data/block-format.ts';
import type { BlockReader } from '../../src/data/block-reader.ts';
import type { BlockWriter } from '../../src/data/block-writer.ts';
import {
  combineHash,
  updateJavaHash,
  updateFnvHash,
  hashValue,
  LIST_SEED,
  getPartitionHash,
  mixHash,
  TEXT_SEED,
} from '../../src/data/hash.ts';
import { getObjectKind, isPlainObject } from '../../src/data/kinds.ts';
import { NON_ASCII } from '../text/character-class.ts';
import type { TextBuffer } from '../text/text-buffer.ts';
import { getShape } from './shapes.ts';

/** Represents the key in `keyWords`, until that is overwritten. Only this directory and generated loops interpret it. */
export const ENCODED_KEY = Symbol('encodedKey');

/** A `Comparable` key cannot be decoded: it holds -0, an object, or an array with extra properties. */
export const KeyEncoding = { Failed: 0, Comparable: 1, Exact: 2 } as const;

const MAX_WORDS = 64;
const MAX_DEPTH = 3;
/** Each part starts with a word that has one of these in its low bits and a size above them. */
const [TEXT, WIDE_TEXT, INTEGER, DOUBLE, LIST, OBJECT, CONSTANT] = [0, 1, 2, 3, 4, 5, 6];
const KIND_BITS = 3;
const KIND_MASK = 7;

/** The word count, the `hashValue` of an exact key, and then the key's parts. */
export const keyWords = new Int32Array(MAX_WORDS + 4);
export const [LENGTH, HASH, PARTS] = [0, 1, 2];

const bytes = new Uint8Array(keyWords.buffer);
const units = new Uint16Array(keyWords.buffer);
const view = new DataView(keyWords.buffer);
/** By length, argument lists for `String.fromCharCode`. */
const unitLists = Array.from({ length: MAX_WORDS * 4 }, (_, length) => new Array<number>(length).fill(0));
let encoding: number = KeyEncoding.Failed;
let readOffset = 0;
/** A variable would box a hash that is not a small integer. */
const tupleHash = new Int32Array(1);

/** Fails on a key that is long or deep, or holds anything but text, numbers, constants, arrays and objects. */
export function encodeKey(key: unknown): number {
  encoding = KeyEncoding.Exact;
  const end = typeof key === 'string' ? writeText(key, PARTS) : writePart(key, PARTS, 0);
  keyWords[LENGTH] = end;
  return end < 0 ? KeyEncoding.Failed : encoding;
}

/** Returns `ENCODED_KEY` if `key` has an exact encoding, and otherwise `key`. */
export function tryEncodeKey(key: unknown): unknown {
  return (typeof key === 'string' || Array.isArray(key)) && encodeKey(key) === KeyEncoding.Exact
    ? ENCODED_KEY
    : key;
}

/** Like `tryEncodeKey` for a substring of `buffer`, which it allocates only if it is long or not ASCII. */
export function encodeTextRange(buffer: TextBuffer, start: number, end: number): unknown {
  return (keyWords[LENGTH] = writeTextRange(buffer, start, end, PARTS)) < 0
    ? buffer.text.slice(start, end)
    : ENCODED_KEY;
}

/** Encodes an array that is not allocated. Append each of its `length` elements, and then call `finishTupleKey`. */
export function startTupleKey(length: number): void {
  encoding = KeyEncoding.Exact;
  keyWords[PARTS] = (length << KIND_BITS) | LIST;
  keyWords[LENGTH] = PARTS + 1;
  tupleHash[0] = LIST_SEED;
}

export function appendKeyPart(part: unknown): void {
  if (keyWords[LENGTH] >= 0) endTuplePart(writePart(part, keyWords[LENGTH], 1));
}

export function appendKeyRange(buffer: TextBuffer, start: number, end: number): void {
  if (keyWords[LENGTH] >= 0) endTuplePart(writeTextRange(buffer, start, end, keyWords[LENGTH]));
}

function endTuplePart(nextOffset: number): void {
  keyWords[LENGTH] = nextOffset;
  tupleHash[0] = combineHash(tupleHash[0], keyWords[HASH]);
}

/** Returns `undefined` if the array has no exact encoding. */
export function finishTupleKey(): typeof ENCODED_KEY | undefined {
  keyWords[HASH] = mixHash(tupleHash[0]);
  return keyWords[LENGTH] >= 0 && encoding === KeyEncoding.Exact ? ENCODED_KEY : undefined;
}

/** Decodes `keyWords` if `key` is `ENCODED_KEY`, and otherwise returns `key`. */
export function decodeKey(key: unknown): unknown {
  if (key !== ENCODED_KEY) return key;
  readOffset = PARTS;
  return readPart();
}

export const hashKey = (key: unknown): number => (key === ENCODED_KEY ? keyWords[HASH] : hashValue(key));

export function getKeyPartitionHash(key: unknown): number {
  if (key !== ENCODED_KEY) return getPartitionHash(key);
  const header = keyWords[PARTS];
  if ((header & KIND_MASK) === LIST) return keyWords[HASH];
  if ((header & KIND_MASK) !== TEXT) return getPartitionHash(decodeKey(key));
  let hash = 0;
  for (let offset = (PARTS + 1) * 4, end = offset + (header >> KIND_BITS); offset < end; offset++)
    hash = updateJavaHash(hash, bytes[offset]);
  return hash;
}

export function writeKey(writer: BlockWriter, key: unknown): void {
  if (key === ENCODED_KEY) writer.writeWords(keyWords);
  else writer.write(key);
}

export const readKey = (reader: BlockReader): unknown =>
  reader.readWords(keyWords) ? ENCODED_KEY : reader.readValue();

/** Each `write…` function stores the hash of its part at `HASH`, and returns the offset of the next part, or -1. */
function writeText(text: string, offset: number): number {
  const { length } = text;
  const end = offset + 1 + ((length + 3) >> 2);
  if (end >= MAX_WORDS) return -1;
  keyWords[end - 1] = 0;
  let hash = TEXT_SEED;
  let unitBits = 0;
  for (let i = 0, start = (offset + 1) * 4; i < length; i++) {
    const unit = text.charCodeAt(i);
    bytes[start + i] = unit;
    unitBits |= unit;
    hash = updateFnvHash(hash, unit);
  }
  keyWords[HASH] = mixHash(hash);
  keyWords[offset] = (length << KIND_BITS) | TEXT;
  return unitBits > 255 ? writeWideText(text, offset) : end;
}

function writeTextRange(buffer: TextBuffer, start: number, end: number, offset: number): number {
  const length = end - start;
  const nextOffset = offset + 1 + ((length + 3) >> 2);
  if (nextOffset >= MAX_WORDS) return -1;
  keyWords[nextOffset - 1] = 0;
  let hash = TEXT_SEED;
  let unitBits = 0;
  for (let i = 0, source = buffer.bytes, firstByte = (offset + 1) * 4; i < length; i++) {
    const unit = source[start + i];
    bytes[firstByte + i] = unit;
    unitBits |= unit;
    hash = updateFnvHash(hash, unit);
  }
  keyWords[HASH] = mixHash(hash);
  keyWords[offset] = (length << KIND_BITS) | TEXT;
  return unitBits < NON_ASCII ? nextOffset : writeText(buffer.text.slice(start, end), offset);
}

function writeWideText(text: string, offset: number): number {
  const end = offset + 1 + ((text.length + 1) >> 1);
  if (end >= MAX_WORDS) return -1;
  keyWords[offset] |= WIDE_TEXT;
  keyWords[end - 1] = 0;
  for (let i = 0; i < text.length; i++) units[(offset + 1) * 2 + i] = text.charCodeAt(i);
  return end;
}

function writePart(part: unknown, offset: number, depth: number): number {
  if (typeof part === 'string') return writeText(part, offset);
  if (offset >= MAX_WORDS) return -1;
  if (typeof part === 'number') return writeNumber(part, offset);
  if (!Array.isArray(part)) return writeOther(part, offset, depth);
  if (depth === MAX_DEPTH) return -1;
  if (part.constructor !== Array || (part as RegExpExecArray).input !== undefined)
    encoding = KeyEncoding.Comparable;
  keyWords[offset++] = (part.length << KIND_BITS) | LIST;
  let hash = LIST_SEED;
  for (let i = 0; i < part.length && offset >= 0; i++) {
    const element: unknown = part[i];
    offset = typeof element === 'string' ? writeText(element, offset) : writePart(element, offset, depth + 1);
    hash = combineHash(hash, keyWords[HASH]);
  }
  keyWords[HASH] = mixHash(hash);
  return offset;
}

function writeNumber(number: number, offset: number): number {
  keyWords[HASH] = hashValue(number);
  if ((number << KIND_BITS) >> KIND_BITS === number) {
    if (Object.is(number, -0)) encoding = KeyEncoding.Comparable;
    keyWords[offset] = (number << KIND_BITS) | INTEGER;
    return offset + 1;
  }
  keyWords[offset] = DOUBLE;
  view.setFloat64((offset + 1) * 4, number, true);
  return number === number ? offset + 3 : -1;
}

function writeOther(part: unknown, offset: number, depth: number): number {
  if (typeof part !== 'object' || part === null) {
    const index = CONSTANTS.indexOf(part as null);
    if (index < 0) return -1;
    keyWords[HASH] = hashValue(part);
    keyWords[offset] = (index << KIND_BITS) | CONSTANT;
    return offset + 1;
  }
  const isRecord = isPlainObject(part) || getObjectKind(part) === 'object';
  const shape = depth < MAX_DEPTH && isRecord ? getShape(part, depth) : undefined;
  if (!shape) return -1;
  encoding = KeyEncoding.Comparable;
  keyWords[offset++] = (shape.id << KIND_BITS) | OBJECT;
  let hash = shape.id;
  for (let i = 0; i < shape.sortedFields.length && offset >= 0; i++) {
    offset = writePart((part as Record<string, unknown>)[shape.sortedFields[i]], offset, depth + 1);
    hash = combineHash(hash, keyWords[HASH]);
  }
  keyWords[HASH] = mixHash(hash);
  return offset;
}

function readPart(): unknown {
  const header = keyWords[readOffset++];
  const size = header >> KIND_BITS;
  switch (header & KIND_MASK) {
    case TEXT:
    case WIDE_TEXT: {
      const list = unitLists[size];
      const isWide = (header & KIND_MASK) === WIDE_TEXT;
      for (let i = 0; i < size; i++) list[i] = isWide ? units[readOffset * 2 + i] : bytes[readOffset * 4 + i];
      readOffset += isWide ? (size + 1) >> 1 : (size + 3) >> 2;
      return String.fromCharCode(...list);
    }
    case INTEGER:
      return size;
    case DOUBLE:
      return view.getFloat64(((readOffset += 2) - 2) * 4, true);
    case CONSTANT:
      return CONSTANTS[size];
    default: {
      if (size === 2) return [readPart(), readPart()];
      const elements = new Array<unknown>(size);
      for (let i = 0; i < size; i++) elements[i] = readPart();
      return elements;
    }
  }
}
