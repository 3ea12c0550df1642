import { KindlingError } from '../errors.ts';
import { type Database, getKeyRange, isQuotaError } from './database.ts';

/**
 * Stored bytes: a Blob, or buffers if the content is small or the browser rejects Blobs, as Safari's private windows
 * do.
 */
export type Content = Blob | ArrayBuffer[];

const CHUNK_BYTES = 16 * 2 ** 20;
/** No path or spill key starts with a slash. */
export const PROBE_KEY = '/probe';

export function toBlob(content: Content): Blob {
  return Array.isArray(content) ? new Blob(content) : content;
}

export function getByteCount(content: Content): number {
  return Array.isArray(content) ? content.reduce((sum, { byteLength }) => sum + byteLength, 0) : content.size;
}

async function toBuffers(blob: Content): Promise<ArrayBuffer[]> {
  if (Array.isArray(blob)) return blob;
  const buffers: ArrayBuffer[] = [];
  for (let offset = 0; offset < blob.size; offset += CHUNK_BYTES)
    buffers.push(await blob.slice(offset, offset + CHUNK_BYTES).arrayBuffer());
  return buffers;
}

async function acceptsBlobs(database: Database): Promise<boolean> {
  try {
    await database.applyChange({ put: [[PROBE_KEY, new Blob(['probe'])]] });
    await database.applyChange({ remove: [getKeyRange(PROBE_KEY)] });
    return true;
  } catch {
    return false;
  }
}

/** Calls `store` with `contents`, and again with buffers if the browser rejects Blobs. */
export async function storeContents<T>(
  database: Database,
  contents: Content[],
  store: (contents: Content[]) => Promise<T>,
): Promise<T> {
  try {
    return await store(contents);
  } catch (error) {
    const isUnrelated =
      error instanceof KindlingError || isQuotaError(error) || contents.every(Array.isArray);
    if (isUnrelated || (await acceptsBlobs(database))) throw error;
    return store(await Promise.all(contents.map(toBuffers)));
  }
}
