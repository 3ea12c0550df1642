import { KindlingError, StorageError } from '../errors.ts';
import { IndexedDbBackend, isAccessDenied } from './indexeddb-backend.ts';
import { MemoryBackend } from './memory-backend.ts';
import type { Backend, KeyRange, TransactionBody, TransactionMode } from './transaction.ts';

export type { KeyRange };

export const getKeyRange = (key: string): KeyRange => [key, key];
/** All keys that start with `directory` and a slash. */
export const getDescendantRange = (directory: string): KeyRange => [
  `${directory}/`,
  `${directory}/\uffff\uffff`,
];
export const ALL_KEYS: KeyRange = ['', '\uffff\uffff'];

/** Applied atomically. */
export interface Change {
  remove?: KeyRange[];
  put?: [key: string, value: unknown][];
}

/**
 * Reports that the browser cleared this site's data. Blobs of an earlier `generation` must not be read: reads can
 * hang.
 */
export const siteData = { generation: 0, onCleared: new Set<() => void>() };

/** A sorted key-value store. */
export class Database {
  readonly #backend: Backend;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  get isPersistent(): boolean {
    return this.#backend.isPersistent;
  }

  runTransaction<T>(mode: TransactionMode, body: TransactionBody<T>, signal?: AbortSignal): Promise<T> {
    return this.#backend.runTransaction(mode, body, signal);
  }

  getKeys(range: KeyRange): Promise<string[]> {
    return this.runTransaction('read', (transaction) => transaction.getKeys(range));
  }

  /** The values of all `ranges`, in order, from one snapshot. */
  getValues<T>(ranges: KeyRange[]): Promise<T[]> {
    return this.runTransaction('read', async (transaction) =>
      (await Promise.all(ranges.map((range) => transaction.getValues<T>(range)))).flat(),
    );
  }

  applyChange({ remove = [], put = [] }: Change): Promise<void> {
    return this.runTransaction(put.length > 0 ? 'write' : 'update', async (transaction) => {
      for (const range of remove) transaction.deleteRange(range);
      for (const [key, value] of put) transaction.putValue(key, value);
    });
  }
}

const databasesByName = new Map<string, Promise<Database>>();

/**
 * Never rejects. The result is in memory only if access to IndexedDB is denied. After any other failure, each
 * transaction tries to connect again and rejects with the cause. If `isLazy`, the first write creates the database.
 */
export function openDatabase(name: string, { isLazy = false } = {}): Promise<Database> {
  if (!databasesByName.has(name)) databasesByName.set(name, createDatabase(name, isLazy));
  return databasesByName.get(name)!;
}

async function createDatabase(name: string, isLazy: boolean): Promise<Database> {
  const backend = new IndexedDbBackend(name, () => {
    // Only an open connection is notified of the next deletion.
    if (siteData.onCleared.size > 0) backend.connect(!isLazy).catch(() => {});
    siteData.generation++;
    for (const listener of siteData.onCleared) listener();
  });
  const isDenied = await backend.connect(!isLazy).then(() => false, isAccessDenied);
  return new Database(isDenied ? new MemoryBackend() : backend);
}

export const isQuotaError = (error: unknown): boolean =>
  (error as Error | null)?.name === 'QuotaExceededError';

/** Wraps a failure of the browser's storage. `operation` completes "Could not …". */
export function toStorageError(operation: string, cause: unknown): KindlingError {
  if (cause instanceof KindlingError) return cause;
  if (isQuotaError(cause)) {
    const advice = 'Free some with sc.fs.remove(path) or rdd.unpersist(), or work on less data.';
    return new StorageError(
      'STORAGE_FULL',
      `Could not ${operation}: this site's storage is full. ${advice}`,
      { cause, reason: 'storageFull', operation },
    );
  }
  const advice = "Retry, or reload the page. If the site's data was just cleared, add your files again.";
  return new StorageError('STORAGE_FAILED', `Could not ${operation}: ${String(cause)}. ${advice}`, { cause });
}
