import type { Content } from './content.ts';
import type { FileStore } from './files.ts';

export type Chunk = string | Blob | ArrayBuffer | ArrayBufferView;

/** Up to this size, content is stored as a buffer: IndexedDB creates a file on disk for each Blob. */
const MAX_INLINE_BYTES = 8 * 2 ** 10;
const PART_BYTES = 8 * 2 ** 20;
/** Spilling writes a part twice, so this much stays in memory. */
const MAX_RETAINED_BYTES = 64 * 2 ** 20;

const encoder = new TextEncoder();

/** A copy, since the caller may reuse its buffer. Strings are encoded as UTF-8. */
export function copyBytes(chunk: Exclude<Chunk, Blob>): Uint8Array<ArrayBuffer> {
  if (typeof chunk === 'string') return encoder.encode(chunk);
  if (!ArrayBuffer.isView(chunk)) return new Uint8Array(chunk.slice(0));
  return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength).slice();
}

/** For a string, a lower bound of its size in UTF-8. */
function getChunkSize(chunk: Chunk): number {
  return typeof chunk === 'string' ? chunk.length : chunk instanceof Blob ? chunk.size : chunk.byteLength;
}

export function toContent(chunks: Chunk[]): Content {
  const size = chunks.reduce((sum, chunk) => sum + getChunkSize(chunk), 0);
  if (size > MAX_INLINE_BYTES || chunks.some((chunk) => chunk instanceof Blob))
    return new Blob(chunks as BlobPart[]);
  return chunks.map((chunk) => copyBytes(chunk as Exclude<Chunk, Blob>).buffer);
}

const endsInHighSurrogate = (text: string): boolean => (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;

interface ReadOptions<T> {
  /** Validates each value of the stream. */
  toChunk: (value: T) => Chunk;
  signal?: AbortSignal;
  onProgress?: (chunkSize: number) => void;
}

/** Reads the streams of one write. They share a memory limit, beyond which their parts are spilled. */
export class ContentReader {
  readonly #store: Pick<FileStore, 'spillBlob'>;
  #retainedBytes = 0;

  constructor(store: Pick<FileStore, 'spillBlob'>) {
    this.#store = store;
  }

  async readStream<T>(
    path: string,
    stream: ReadableStream<T>,
    { toChunk, signal, onProgress }: ReadOptions<T>,
  ): Promise<Content> {
    const parts: Blob[] = [];
    let chunks: Chunk[] = [];
    let bufferedSize = 0;
    /** Each string is encoded separately, so a high surrogate at the end of one is deferred to the next. */
    let highSurrogate = '';

    const write = async (value: T): Promise<void> => {
      const chunk = toChunk(value);
      if (typeof chunk === 'string') {
        const text = highSurrogate + chunk;
        highSurrogate = endsInHighSurrogate(text) ? text.slice(-1) : '';
        chunks.push(text.slice(0, text.length - highSurrogate.length));
      } else {
        if (highSurrogate) chunks.push(highSurrogate);
        highSurrogate = '';
        chunks.push(chunk instanceof Blob ? chunk : copyBytes(chunk));
      }
      bufferedSize += getChunkSize(chunk);
      onProgress?.(getChunkSize(chunk));
      if (bufferedSize < PART_BYTES) return;
      parts.push(await this.#retainOrSpill(path, new Blob(chunks as BlobPart[])));
      [chunks, bufferedSize] = [[], 0];
    };
    await stream.pipeTo(new WritableStream({ write }), { signal });

    const tail = toContent(highSurrogate ? [...chunks, highSurrogate] : chunks);
    if (!Array.isArray(tail)) return new Blob([...parts, await this.#retainOrSpill(path, tail)]);
    return parts.length > 0 ? new Blob([...parts, ...tail]) : tail;
  }

  async #retainOrSpill(path: string, part: Blob): Promise<Blob> {
    if (this.#retainedBytes >= MAX_RETAINED_BYTES) return this.#store.spillBlob(path, part);
    this.#retainedBytes += part.size;
    return part;
  }
}
