import { type Bytes, joinBytes } from '../data/block-format.ts';
import { FileError } from '../errors.ts';
import { assertNoBinarySignature, createNotTextError, HEADER_BYTES } from './binary-formats.ts';

/**
 * Text is decoded in chunks of this size, so that its lines are used while in the CPU cache and the young generation.
 */
export const DECODE_CHUNK_BYTES = 2 ** 18;

export const UTF8_BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

const BYTE_ORDER_MARKS: [encoding: string, bytes: number[]][] = [
  ['utf-8', UTF8_BYTE_ORDER_MARK],
  ['utf-32', [0xff, 0xfe, 0, 0]],
  ['utf-32', [0, 0, 0xfe, 0xff]],
  ['utf-16le', [0xff, 0xfe]],
  ['utf-16be', [0xfe, 0xff]],
];

/** Returns the first `HEADER_BYTES` of `chunks`, and an iterable that still yields every byte. */
export function peekHeader(chunks: Iterable<Bytes>): [header: Bytes, chunks: Iterable<Bytes>] {
  const iterator = chunks[Symbol.iterator]();
  const buffered: Bytes[] = [];
  for (let byteCount = 0; byteCount < HEADER_BYTES;) {
    const next = iterator.next();
    if (next.done) break;
    buffered.push(next.value);
    byteCount += next.value.length;
  }
  const header = joinBytes(buffered.map((chunk) => chunk.subarray(0, HEADER_BYTES))).subarray(
    0,
    HEADER_BYTES,
  );
  function* replayChunks(): Generator<Bytes, void> {
    yield* buffered.splice(0);
    yield* { [Symbol.iterator]: () => iterator };
  }
  return [header, replayChunks()];
}

/** UTF-16 without a byte-order mark is often valid UTF-8, in which every second byte is NUL. */
function assertNotUtf16(header: Bytes, path: string): void {
  const nulCounts = [0, 0];
  for (let i = 0; i < header.length; i++) if (header[i] === 0) nulCounts[i % 2]++;
  const [minCount, maxCount] = nulCounts.toSorted((a, b) => a - b);
  if (maxCount < Math.max(header.length / 3, 2) || minCount * 8 > maxCount) return;
  const encoding = maxCount === nulCounts[1] ? 'utf-16le' : 'utf-16be';
  throw new FileError(
    'BAD_ENCODING',
    `'${path}' appears to be UTF-16 without a byte-order mark: every second byte is NUL. Save it as UTF-8, or name ` +
      `the encoding: textFile(path, undefined, { encoding: '${encoding}' }).`,
    { reason: 'missingByteOrderMark', path, encoding },
  );
}

/** The encoding that a byte-order mark in `header` declares, or else `encoding`. Throws if the file is not text. */
export function resolveEncoding(header: Bytes, encoding: string, path: string): string {
  const declared = BYTE_ORDER_MARKS.find(([, bytes]) => bytes.every((byte, i) => header[i] === byte))?.[0];
  if (declared === 'utf-32')
    throw new FileError(
      'BAD_ENCODING',
      `'${path}' is UTF-32. Browsers cannot decode that; save it as UTF-8.`,
    );
  if (declared) return declared;
  assertNoBinarySignature(header, path);
  if (encoding === 'utf-8') assertNotUtf16(header, path);
  return encoding;
}

export interface FileDecoder {
  encoding: string;
  /** Unless `stream`, `bytes` must end with a whole character. Throws a `FileError` for bytes that are not valid. */
  decode(bytes: Bytes | undefined, stream: boolean): string;
}

/** A decoder for the file that starts with `header`. */
export function createTextDecoder(
  header: Bytes,
  encoding: string,
  path: string,
  { ignoreBOM = false } = {},
): FileDecoder {
  const decoder = new TextDecoder(resolveEncoding(header, encoding, path), { fatal: true, ignoreBOM });
  const decode = (bytes: Bytes | undefined, stream: boolean): string => {
    try {
      return decoder.decode(bytes, { stream });
    } catch (cause) {
      if (header.includes(0) && !decoder.encoding.startsWith('utf-16'))
        throw createNotTextError(path, 'binary data with NUL bytes', 'If it is UTF-16, save it as UTF-8');
      const advice = decoder.encoding.startsWith('utf-16')
        ? 'Check that it is not truncated.'
        : "If it was saved in another encoding, name it: textFile(path, undefined, { encoding: 'windows-1252' }).";
      throw new FileError(
        'BAD_ENCODING',
        `'${path}' is not valid ${decoder.encoding.toUpperCase()}. ${advice} If it is not text, use binaryFiles.`,
        decoder.encoding === 'utf-8' ? { cause, reason: 'invalidUtf8', path } : { cause },
      );
    }
  };
  return { encoding: decoder.encoding, decode };
}

/** Decodes a whole file, and drops its byte-order mark. */
export function* decodeText(
  chunks: Iterable<Bytes>,
  encoding: string,
  path: string,
): Generator<string, void> {
  const [header, content] = peekHeader(chunks);
  const decoder = createTextDecoder(header, encoding, path);
  for (const chunk of content)
    for (let offset = 0; offset < chunk.length; offset += DECODE_CHUNK_BYTES)
      yield decoder.decode(chunk.subarray(offset, offset + DECODE_CHUNK_BYTES), true);
  yield decoder.decode(undefined, false);
}
