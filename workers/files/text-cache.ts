import { BoundedCache } from '../../src/data/bounded-cache.ts';
import type { LineChunk } from './lines.ts';

/** The cache is cleared after this time without an access. */
const IDLE_TIMEOUT_MS = 60_000;

interface Entry {
  chunks: LineChunk[];
  bytes: number;
  /** False while it is being read, and permanently if that read fails or stops early. */
  isComplete: boolean;
}

/** An LRU cache of the lines, as UTF-8, of the file splits that this worker has read. */
export class TextCache {
  readonly #entries = new BoundedCache<Entry>(0, (entry) => {
    // `cacheChunks` may still reference the entry, and must not retain the chunks that it has yielded.
    if (!entry.isComplete) entry.chunks = [];
  });
  #workerCount = 1;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  /** Sets the capacity to an equal share of `totalBytes`, the limit for the caches of all workers. */
  setCapacity(totalBytes: number, workerCount: number): void {
    this.#entries.capacity = totalBytes / workerCount;
    this.#workerCount = workerCount;
  }

  /** A scan that overflows the caches would evict each split before its next use, so none of it is cached. */
  canCache(splitBytes: number, scanBytes: number): boolean {
    return Math.max(splitBytes, scanBytes / this.#workerCount) <= this.#entries.capacity;
  }

  /**
   * If the whole scan of `scanBytes` has room for it, the entry also retains the `text` that the caller decodes. A
   * first read does not, because most files are read once, and new memory is slow.
   */
  get(key: string, scanBytes = Infinity): readonly LineChunk[] | undefined {
    const entry = this.#entries.get(key);
    if (!entry?.isComplete) return undefined;
    const utf8Bytes = entry.chunks.reduce((total, { utf8 }) => total + utf8.length, 0);
    const factor = entry.chunks.every(({ isAscii }) => isAscii) ? 2 : 3;
    const retainsText = this.canCache(utf8Bytes * factor, scanBytes * factor);
    if (retainsText) entry.bytes = utf8Bytes * factor;
    this.#markRecentlyUsed(key, entry);
    return retainsText ? entry.chunks : entry.chunks.map((chunk) => ({ ...chunk }));
  }

  /** Yields `chunks`, and caches them if they fit and are read to the end. */
  *cacheChunks(key: string, chunks: Iterable<LineChunk>): Generator<LineChunk, void> {
    const entry: Entry = { chunks: [], bytes: 0, isComplete: false };
    this.#markRecentlyUsed(key, entry);
    for (const chunk of chunks) {
      if (this.#entries.get(key) === entry) this.#appendChunk(key, entry, chunk);
      yield chunk;
    }
    entry.isComplete = true;
  }

  #appendChunk(key: string, entry: Entry, { utf8, isAscii }: LineChunk): void {
    entry.chunks.push({ utf8, isAscii });
    entry.bytes += utf8.length;
    this.#entries.set(key, entry, entry.bytes);
  }

  #markRecentlyUsed(key: string, entry: Entry): void {
    this.#entries.set(key, entry, entry.bytes);
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.#entries.clear(), IDLE_TIMEOUT_MS);
  }
}

export const textCache = new TextCache();
