import { type Bytes, Header, readHeaderField, splitBlocks } from '../../src/data/block-format.ts';
import { FileError, StorageError } from '../../src/errors.ts';
import type { Segment } from '../../src/plan/task.ts';

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** The size of a read. Each read has a fixed cost, and a merge holds one window per run. */
const WINDOW_BYTES = 2 ** 22;

/** Reads synchronously, so that a user's iterator can run over data in IndexedDB. */
export function readBytes(blob: Blob, start: number, end: number): Bytes {
  const expected = Math.min(end, blob.size) - start;
  if (expected <= 0) return new Uint8Array(0);
  try {
    // A slice is a new Blob, which the browser must register with another process.
    const range = expected === blob.size ? blob : blob.slice(start, end);
    const bytes = new Uint8Array(new FileReaderSync().readAsArrayBuffer(range));
    if (bytes.length < expected) throw new Error(`read ${bytes.length} of ${expected} bytes`);
    return bytes;
  } catch (cause) {
    const message = `Stored data could not be read (${String(cause)}). If the site's data was cleared, add your files again.`;
    throw new StorageError('STORAGE_LOST', message, { cause });
  }
}

/** Reads the blocks in a range of a Blob. */
export function* readBlobBlocks({ blob, start, end }: Exclude<Segment, Bytes>): Generator<Bytes, void> {
  let readLength = WINDOW_BYTES;
  for (let offset = start; offset < end;) {
    const window = readBytes(blob, offset, Math.min(offset + readLength, end));
    const blocks = splitBlocks(window);
    readLength = WINDOW_BYTES;
    if (blocks.length === 0) {
      readLength = readHeaderField(window, Header.byteLength);
      if (readLength <= window.length || offset + readLength > end) {
        throw new FileError(
          'BAD_FORMAT',
          `Truncated or corrupt block at byte offset ${offset}: the header declares ${readLength} bytes, ` +
            `and ${end - offset} remain.`,
        );
      }
    }
    for (const block of blocks) offset += block.length;
    yield* blocks;
  }
}

/** Reads the blocks of all `segments`. Before Safari 26.2, `values().flatMap()` throws when it is closed early. */
export function* readSegmentBlocks(segments: Segment[]): Generator<Bytes, void> {
  for (const segment of segments) yield* 'blob' in segment ? readBlobBlocks(segment) : splitBlocks(segment);
}
