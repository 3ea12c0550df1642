import type { Bytes } from '../../src/data/block-format.ts';
import { FileError } from '../../src/errors.ts';
import { LIMITS, createFileTooLargeError } from '../../src/plan/limits.ts';
import { type FileScan, type FileSplit, isGzip } from '../../src/plan/nodes.ts';
import { optimizations } from '../../src/plan/optimizations.ts';
import { HEADER_BYTES } from '../../src/storage/binary-formats.ts';
import type { StoredFile } from '../../src/storage/files.ts';
import { checkObjectFileHeader, OBJECT_FILE_HEADER } from '../../src/storage/object-file.ts';
import { decodeText, peekHeader, DECODE_CHUNK_BYTES, resolveEncoding } from '../../src/storage/text.ts';
import { readBlobBlocks, readBytes } from '../memory/blob-reader.ts';
import { createPairBatch, type Stream, streamBlocks } from '../pipeline/stream.ts';
import { gunzip } from './gzip.ts';
import { CR, createLineBatch, createLineTooLongError, LF, type LineChunk, splitLines } from './lines.ts';
import { textCache } from './text-cache.ts';

/** Long reads are faster, but a job such as `first` should not wait for one. */
const FIRST_CHUNK_BYTES = 2 ** 18;
const CHUNK_BYTES = 2 ** 24;
const SMALL_FILE_BYTES = 2 ** 15;
const MAX_BATCH_FILES = 256;
const GZIP_FIRST_BYTE = 0x1f;

type ProgressCallback = (position: number) => void;

export function* readFiles(
  source: FileScan & { splits: FileSplit[] },
  trackInput: (byteCount: number) => ProgressCallback,
): Stream {
  const progressCallbacks = source.splits.map(({ start, end }) => trackInput(end - start));
  const readsWholeFiles = source.format === 'wholeText' || source.format === 'binary';
  const prefetched: Bytes[] = [];
  for (const [i, split] of source.splits.entries()) {
    if (readsWholeFiles && prefetched.length === 0)
      prefetched.push(...readSmallFiles(source.splits.slice(i, i + MAX_BATCH_FILES)));
    yield* readSplit(split, source, progressCallbacks[i], prefetched.shift());
  }
}

/** Reads the small files at the start of `splits` in one call, since each call waits for another process. */
function readSmallFiles(splits: FileSplit[]): Bytes[] {
  const largeIndex = splits.findIndex(({ file }) => file.blob.size > SMALL_FILE_BYTES);
  const blobs = splits.slice(0, largeIndex < 0 ? undefined : largeIndex).map(({ file }) => file.blob);
  if (blobs.length < 2) return [];
  const joined = new Blob(blobs);
  const bytes = readBytes(joined, 0, joined.size);
  let offset = 0;
  return blobs.map(({ size }) => bytes.slice(offset, (offset += size)));
}

function* readSplit(
  split: FileSplit,
  source: FileScan,
  reportProgress: ProgressCallback,
  prefetched?: Bytes,
): Stream {
  const { path, blob } = split.file;
  switch (source.format) {
    case 'lines':
      for (const chunk of readCachedLines(split, source, reportProgress)) yield createLineBatch(chunk);
      return;
    case 'wholeText': {
      const textChunks = decodeText(
        limitFileSize(readContent(split.file, reportProgress, prefetched), path),
        source.encoding,
        path,
      );
      reportProgress(blob.size);
      yield createPairBatch([path], [[...textChunks].join('')]);
      return;
    }
    case 'binary':
      if (blob.size > LIMITS.lineLength) throw createFileTooLargeError(path);
      yield createPairBatch([path], [prefetched ?? readBytes(blob, 0, blob.size)]);
      reportProgress(blob.size);
      return;
    case 'objects':
      yield* streamBlocks(readSplitBlocks(split), false);
  }
}

function* readChunks(
  blob: Blob,
  start: number,
  end: number,
  reportProgress: ProgressCallback,
): Generator<Bytes, void> {
  for (
    let position = start, length = FIRST_CHUNK_BYTES;
    position < end;
    position += length, length = CHUNK_BYTES
  ) {
    const chunk = readBytes(blob, position, Math.min(position + length, end));
    for (let offset = 0; offset < chunk.length; offset += DECODE_CHUNK_BYTES) {
      reportProgress(position + offset - start);
      yield chunk.subarray(offset, offset + DECODE_CHUNK_BYTES);
    }
  }
}

function readContent(
  { path, blob }: StoredFile,
  reportProgress: ProgressCallback,
  prefetched?: Bytes,
): Iterable<Bytes> {
  const chunks = prefetched ? [prefetched] : readChunks(blob, 0, blob.size, reportProgress);
  if (!isGzip(path)) return chunks;
  // A server that sends a `.gz` file with `Content-Encoding: gzip` makes the browser decompress it in transit.
  const [header, content] = peekHeader(chunks);
  return header[0] === GZIP_FIRST_BYTE ? gunzip(content, path) : content;
}

function* limitFileSize(chunks: Iterable<Bytes>, path: string): Generator<Bytes, void> {
  let size = 0;
  for (const chunk of chunks) {
    if ((size += chunk.length) > LIMITS.lineLength) throw createFileTooLargeError(path);
    yield chunk;
  }
}

function* readCachedLines(
  split: FileSplit,
  { encoding, totalBytes }: FileScan & { format: 'lines' },
  reportProgress: ProgressCallback,
): Generator<LineChunk, void> {
  const { file, start, end } = split;
  // The revision is random for each write, and files that were written together share it.
  const key = [file.revision, start, end, encoding, file.path].join();
  const cachedChunks = textCache.get(key, totalBytes);
  if (!cachedChunks) {
    const chunks = readSplitLines(split, encoding, reportProgress);
    return yield* textCache.canCache(end - start, totalBytes) && optimizations.tryApply('textCache')
      ? textCache.cacheChunks(key, chunks)
      : chunks;
  }
  for (const [i, chunk] of cachedChunks.entries()) {
    reportProgress(((end - start) * i) / cachedChunks.length);
    yield chunk;
  }
}

function readSplitLines(
  { file, start, end }: FileSplit,
  encoding: string,
  reportProgress: ProgressCallback,
): Iterable<LineChunk> {
  const { blob, path } = file;
  if (start === 0 && end === blob.size) return splitLines(readContent(file, reportProgress), encoding, path);
  const header = readBytes(blob, 0, HEADER_BYTES);
  // Only UTF-8 can be split at any byte. A file that declares another encoding is read whole by its first split.
  if (resolveEncoding(header, encoding, path) !== 'utf-8')
    return start === 0 ? splitLines(readContent(file, reportProgress), encoding, path) : [];
  const from = start === 0 ? 0 : findNextLineStart(file, start);
  if (from > end) return [];
  const chunks = readChunks(blob, from, findNextLineStart(file, end), reportProgress);
  return splitLines(chunks, encoding, path, from === 0 ? undefined : header);
}

/** The offset of the first line that starts after `startOffset`. */
function findNextLineStart({ blob, path }: StoredFile, startOffset: number): number {
  for (
    let position = startOffset, length = 2 ** 12;
    position < blob.size;
    position += length, length = Math.min(length * 8, CHUNK_BYTES)
  ) {
    if (position - startOffset > LIMITS.lineLength) throw createLineTooLongError(path);
    const bytes = readBytes(blob, position, position + length + 1);
    for (let i = 0; i < Math.min(length, bytes.length); i++) {
      if (bytes[i] === LF || bytes[i] === CR)
        return position + i + (bytes[i] === CR && bytes[i + 1] === LF ? 2 : 1);
    }
  }
  return blob.size;
}

function* readSplitBlocks({ file: { blob, path }, start, end }: FileSplit): Generator<Bytes, void> {
  let position = OBJECT_FILE_HEADER.length;
  checkObjectFileHeader(path, readBytes(blob, 0, position));
  try {
    for (const block of readBlobBlocks({ blob, start: position, end: blob.size })) {
      if (position > end) return;
      if (position > start) yield block;
      position += block.length;
    }
  } catch (error) {
    throw error instanceof FileError
      ? new FileError('BAD_FORMAT', `'${path}' is cut short or damaged. Save it again.`, {
          reason: 'corruptObjectFile',
          path,
        })
      : error;
  }
}
