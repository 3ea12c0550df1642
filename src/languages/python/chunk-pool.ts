/**
 * Deduplicates pickles. A lineage retains the pickled functions of each of its stages, and in a loop those contain the
 * same large variables at offsets that vary. Content-defined chunking finds the equal parts.
 */

const MIN_CHUNK_BYTES = 2 ** 14;
const MAX_CHUNK_BYTES = 2 ** 18;
/** A chunk ends where the top 16 bits of the rolling hash are zero. */
const BOUNDARY_MASK = 0xffff0000;

const chunksByHash = new Map<number, WeakRef<Uint8Array>>();
const collectedChunks = new FinalizationRegistry<number>((hash) => {
  if (!chunksByHash.get(hash)?.deref()) chunksByHash.delete(hash);
});

/** Splits `bytes` into chunks. A chunk that equals a live one of an earlier call is that same object. */
export function internChunks(bytes: Uint8Array): Uint8Array[] {
  if (bytes.length <= MIN_CHUNK_BYTES) return [bytes];
  const chunks: Uint8Array[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    const limit = Math.min(start + MAX_CHUNK_BYTES, bytes.length);
    // The shift makes the rolling hash a function of the last 32 bytes alone.
    let rollingHash = 0;
    let contentHash = 0;
    do {
      const byte = bytes[end++];
      rollingHash = ((rollingHash << 1) + Math.imul(byte + 1, 0x9e3779b1)) | 0;
      contentHash = Math.imul(contentHash ^ (byte + 1), 0x01000193);
    } while (end < limit && ((rollingHash & BOUNDARY_MASK) !== 0 || end - start < MIN_CHUNK_BYTES));
    chunks.push(internChunk(bytes.subarray(start, end), contentHash));
  }
  return chunks;
}

function internChunk(view: Uint8Array, hash: number): Uint8Array {
  const known = chunksByHash.get(hash)?.deref();
  if (known && areBytesEqual(known, view)) return known;
  const chunk = view.slice();
  chunksByHash.set(hash, new WeakRef(chunk));
  collectedChunks.register(chunk, hash);
  return chunk;
}

function areBytesEqual(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
