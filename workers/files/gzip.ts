import { compileScript } from '../../src/closure/stack.ts';
import type { Bytes } from '../../src/data/block-format.ts';
import { FileError } from '../../src/errors.ts';
import type Zlib from './zlib.ts';

const OUTPUT_BYTES = 2 ** 16;
/** zlib's `windowBits` for a 32 KiB window and a gzip header. */
const GZIP_WINDOW_BITS = 15 + 16;

let zlib: typeof Zlib;

/** Evaluates the script of zlib.ts. The page sends it before the first task that reads a gzip file. */
export function installZlib(script: string): void {
  zlib = compileScript('kindling-zlib.js', [], script)();
}

/** Decompresses every gzip member and verifies its checksum. Zero bytes between and after members are skipped. */
export function* gunzip(chunks: Iterable<Bytes>, path: string): Generator<Bytes, void> {
  const { Z_NO_FLUSH, Z_OK, Z_STREAM_END, zlibInflate, zlibInflateInit2, zlibInflateReset, ZStream } = zlib;
  const stream = new ZStream();
  zlibInflateInit2(stream, GZIP_WINDOW_BITS);
  let memberCount = 0;
  let isInMember = false;
  const createCorruptionError = (reason: string): FileError =>
    new FileError(
      'BAD_FORMAT',
      `'${path}' is a corrupt gzip file (member ${memberCount}: ${reason}). Download or compress it again.`,
    );
  let output = new Uint8Array(0);

  for (const chunk of chunks) {
    Object.assign(stream, { input: chunk, next_in: 0, avail_in: chunk.length });
    // A member's trailer is consumed after all of its output, so no output is pending when the input is exhausted.
    while (stream.avail_in > 0) {
      if (!isInMember) {
        while (chunk[stream.next_in] === 0) stream.next_in++;
        if ((stream.avail_in = chunk.length - stream.next_in) === 0) break;
        zlibInflateReset(stream);
        memberCount++;
      }
      if (stream.avail_out === 0) {
        output = new Uint8Array(OUTPUT_BYTES);
        Object.assign(stream, { output, next_out: 0, avail_out: output.length });
      }
      const outputStart = stream.next_out;
      const status = zlibInflate(stream, Z_NO_FLUSH);
      if (status !== Z_OK && status !== Z_STREAM_END) throw createCorruptionError(stream.msg);
      isInMember = status === Z_OK;
      if (stream.next_out > outputStart) yield output.subarray(outputStart, stream.next_out);
    }
  }
  if (isInMember) throw createCorruptionError('it is truncated');
}
