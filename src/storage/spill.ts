import { generateUniqueId } from '../data/random.ts';
import { StorageError } from '../errors.ts';
import { type Content, storeContents, toBlob } from './content.ts';
import {
  getDescendantRange,
  ALL_KEYS,
  getKeyRange,
  type KeyRange,
  openDatabase,
  toStorageError,
} from './database.ts';

export const SPILL_DATABASE = 'kindling/spill';
/**
 * Without Web Locks, as on plain http, an owner's liveness is unknown. Its spill is then retained for this duration.
 */
const ABANDONED_AFTER_MS = 24 * 3600 * 1000;

/** Writes `blob` to IndexedDB, and returns a Blob that is backed by the stored copy. */
export async function writeSpill(key: string, blob: Blob, operation = 'spill to IndexedDB'): Promise<Blob> {
  const database = await openDatabase(SPILL_DATABASE);
  if (!database.isPersistent) return blob;
  try {
    await storeContents(database, [blob], ([content]) => database.applyChange({ put: [[key, content]] }));
    const [stored] = await database.getValues<Content>([getKeyRange(key)]);
    if (!stored)
      throw new StorageError('STORAGE_LOST', "The site's data was cleared while a job was spilling.");
    return toBlob(stored);
  } catch (error) {
    throw toStorageError(operation, error);
  }
}

/** Best effort: what remains is removed when its owner closes, or by `#removeAbandonedSpill`. */
async function removeRanges(remove: KeyRange[]): Promise<void> {
  await (await openDatabase(SPILL_DATABASE)).applyChange({ remove }).catch(() => {});
}

export function removeSpill(keys: string[]): Promise<void> {
  return removeRanges(keys.map(getKeyRange));
}

export function removeSpillBelow(prefix: string): Promise<void> {
  return removeRanges([getDescendantRange(prefix)]);
}

/** One scheduler's key range in the spill store. It holds a Web Lock, which shows other tabs that it is in use. */
export class SpillArea {
  /** The prefix of all keys in the area. */
  readonly prefix = `${Date.now()}-${generateUniqueId()}`;
  readonly #unlock = Promise.withResolvers<void>();
  readonly #cleanup: Promise<void>;

  constructor() {
    navigator.locks?.request(getLockName(this.prefix), () => this.#unlock.promise).catch(() => {});
    this.#cleanup = this.#removeAbandonedSpill().catch(() => {});
  }

  /** Moves `blob` to disk until the returned Blob is garbage-collected: a stored Blob outlives its key. */
  async spillBlob(blob: Blob, operation: string): Promise<Blob> {
    const key = `${this.prefix}/${generateUniqueId()}`;
    const spilled = await writeSpill(key, blob, operation);
    await removeSpill([key]);
    return spilled;
  }

  async close(): Promise<void> {
    await Promise.all([this.#cleanup, removeSpillBelow(this.prefix)]);
    this.#unlock.resolve();
  }

  /** Removes the spill of closed tabs. */
  async #removeAbandonedSpill(): Promise<void> {
    const keys = await (await openDatabase(SPILL_DATABASE)).getKeys(ALL_KEYS);
    const owners = new Set(keys.map((key) => key.split('/')[0]));
    owners.delete(this.prefix);
    for (const owner of owners) {
      const isAbandoned = navigator.locks
        ? await navigator.locks.request(getLockName(owner), { ifAvailable: true }, (lock) => lock !== null)
        : Date.now() - parseInt(owner) > ABANDONED_AFTER_MS;
      if (isAbandoned) await removeSpillBelow(owner);
    }
  }
}

const getLockName = (prefix: string): string => `kindling/spill/${prefix}`;
