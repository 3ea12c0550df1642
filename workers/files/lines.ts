/** Cuts a text file into chunks of whole lines. They stay UTF-8, and an ASCII one is decoded only if a loop needs strings. */
import { type Bytes, joinBytes, toDataView } from '../../src/data/block-format.ts';
import { LimitError } from '../../src/errors.ts';
import { LIMITS, formatMebibytes } from '../../src/plan/limits.ts';
import { createTextDecoder, decodeText, peekHeader, UTF8_BYTE_ORDER_MARK } from '../../src/storage/text.ts';
import type { LineBatch } from '../pipeline/batch.ts';
import { getEmptyPipeline, type PendingBatch } from '../pipeline/stream.ts';

export const [LF, CR] = [10, 13];
const LINES = getEmptyPipeline({ kind: 'lines' });
const [encoder, decoder] = [new TextEncoder(), new TextDecoder('utf-8', { ignoreBOM: true })];

/** One or more lines of valid UTF-8, separated by LF. */
export interface LineChunk {
  utf8: Bytes;
  isAscii: boolean;
  /** Set once it has been decoded. */
  text?: string;
}

export function createLineTooLongError(path: string): LimitError {
  return new LimitError(
    'LIMIT_EXCEEDED',
    `'${path}' has a line longer than ${formatMebibytes(LIMITS.lineLength)}. Save it with line breaks, as in JSON Lines.`,
  );
}

class Lines implements LineBatch {
  readonly kind = 'lines';
  readonly utf8: Bytes;
  readonly isAscii: boolean;
  private readonly chunk: LineChunk;

  constructor(chunk: LineChunk) {
    this.utf8 = chunk.utf8;
    this.isAscii = chunk.isAscii;
    this.chunk = chunk;
  }

  get text(): string {
    return (this.chunk.text ??= decoder.decode(this.utf8));
  }

  get count(): number {
    let count = 1;
    for (let index = -1; (index = this.text.indexOf('\n', index + 1)) >= 0;) count++;
    return count;
  }
}

export const createLineBatch = (chunk: LineChunk): PendingBatch => ({
  batch: new Lines(chunk),
  pipeline: LINES,
});

/** Nonzero if one of four bytes is a CR: subtracting 1 from a byte that is 0 sets its top bit. */
const getCrBits = (fourBytes: number): number =>
  ((fourBytes ^ 0x0d0d0d0d) - 0x01010101) & ~fourBytes & 0x80808080;

const [HAS_CR, HAS_NON_ASCII] = [1, 2];

function classifyBytes(bytes: Bytes): number {
  const view = toDataView(bytes.length < 4 ? joinBytes([bytes, new Uint8Array(4)]) : bytes);
  const lastOffset = view.byteLength - 4;
  const lastBytes = view.getInt32(lastOffset, true);
  let crBits = getCrBits(lastBytes);
  let allBits = lastBytes;
  for (let offset = 0; offset < lastOffset; offset += 4) {
    const fourBytes = view.getInt32(offset, true);
    crBits |= getCrBits(fourBytes);
    allBits |= fourBytes;
  }
  return (crBits ? HAS_CR : 0) | (allBits & 0x80808080 ? HAS_NON_ASCII : 0);
}

/** Replaces CRLF and a lone CR with LF, in place. */
function normalizeLineBreaks(bytes: Bytes): Bytes {
  const { length } = bytes;
  let end = 0;
  for (let offset = 0; offset < length; offset++) {
    const byte = bytes[offset];
    bytes[end++] = byte === CR ? LF : byte;
    if (byte === CR && offset + 1 < length && bytes[offset + 1] === LF) offset++;
  }
  return bytes.subarray(0, end);
}

/**
 * Splits at LF, CRLF and a lone CR, independently of the boundaries of `chunks`, which it may overwrite. They start
 * the file, unless `fileHeader` gives its first bytes separately.
 */
export function* splitLines(
  chunks: Iterable<Bytes>,
  encoding: string,
  path: string,
  fileHeader?: Bytes,
): Generator<LineChunk, void> {
  const [header, content] = fileHeader ? [fileHeader, chunks] : peekHeader(chunks);
  const validator = createTextDecoder(header, encoding, path, { ignoreBOM: true });
  const isUtf8 = validator.encoding === 'utf-8';
  const createChunk = (utf8: Bytes, isAscii: boolean): LineChunk => ({
    utf8,
    isAscii,
    text: isAscii || !isUtf8 ? undefined : validator.decode(utf8, false),
  });
  const partialLine: Bytes[] = [];
  let partialLength = 0;
  const takePartialLine = (): LineChunk => {
    const utf8 = joinBytes(partialLine.splice(0));
    partialLength = 0;
    return createChunk(utf8, classifyBytes(utf8) === 0);
  };
  const appendToPartialLine = (bytes: Bytes): void => {
    partialLine.push(bytes);
    if ((partialLength += bytes.length) > LIMITS.lineLength) throw createLineTooLongError(path);
  };

  const hasByteOrderMark =
    isUtf8 && !fileHeader && UTF8_BYTE_ORDER_MARK.every((byte, i) => header[i] === byte);
  let skippedLength = hasByteOrderMark ? UTF8_BYTE_ORDER_MARK.length : 0;
  let endedWithCr = false;
  for (const rawChunk of isUtf8
    ? content
    : decodeText(content, encoding, path).map((text) => encoder.encode(text))) {
    let chunk = rawChunk.subarray(endedWithCr && rawChunk[0] === LF ? 1 : skippedLength);
    skippedLength = Math.max(skippedLength - rawChunk.length, 0);
    if (rawChunk.length > 0) endedWithCr = chunk.at(-1) === CR;
    const flags = classifyBytes(chunk);
    if (flags & HAS_CR) chunk = normalizeLineBreaks(chunk);
    const first = chunk.indexOf(LF);
    appendToPartialLine(first < 0 ? chunk : chunk.subarray(0, first));
    if (first < 0) continue;
    // A line that spans two chunks is a chunk of its own, because joining it with the rest would copy the rest.
    const last = chunk.lastIndexOf(LF);
    yield takePartialLine();
    if (last > first) yield createChunk(chunk.subarray(first + 1, last), !(flags & HAS_NON_ASCII));
    appendToPartialLine(chunk.subarray(last + 1));
  }
  if (partialLength > 0) yield takePartialLine();
}
