import { createStore, promisifyRequest, type UseStore } from 'idb-keyval';
import { MemoryBackend } from './memory-backend.ts';
import type { Backend, KeyRange, Transaction, TransactionBody, TransactionMode } from './transaction.ts';

const OBJECT_STORE = 'entries';
/** Safari can fail an `open` that succeeds when it is repeated. */
const OPEN_RETRY_DELAYS_MS = [0, 50, 200, 750];
const MAX_RECONNECT_COUNT = 2;

/** Whether `error` means that this context may not use IndexedDB. Chromium reports blocked site data by message only. */
export function isAccessDenied(error: unknown): boolean {
  const { name, message = '' } = Object(error) as Partial<Error>;
  return name === 'SecurityError' || name === 'NotAllowedError' || message.includes('denied permission');
}

/** Safari's error for a request on a connection whose server process has exited. */
const isConnectionLost = (error: unknown): boolean => /connection.*lost/i.test(String(error));

/** Does not create the database. `indexedDB.databases()` is not used, since it cannot report every failure. */
async function checkDatabaseExists(name: string): Promise<boolean> {
  const request = indexedDB.open(name);
  let isMissing = false;
  request.onupgradeneeded = () => {
    isMissing = true;
    // Firefox otherwise reports the abort to `window.onerror`.
    request.addEventListener('error', (event) => event.preventDefault());
    request.transaction!.abort();
  };
  try {
    (await promisifyRequest(request)).close();
  } catch (error) {
    if (!isMissing) throw error;
  }
  return !isMissing;
}

function wrapObjectStore(store: IDBObjectStore): Transaction {
  const toBounds = ([low, high]: KeyRange): IDBKeyRange => IDBKeyRange.bound(low, high);
  return {
    getKeys: (range) => promisifyRequest(store.getAllKeys(toBounds(range))) as Promise<string[]>,
    getFirstKey: (range) => promisifyRequest(store.getKey(toBounds(range))) as Promise<string | undefined>,
    getValues: (range) => promisifyRequest(store.getAll(toBounds(range))),
    putValue: (key, value) => void store.put(value, key),
    deleteRange: (range) => void store.delete(toBounds(range)),
  };
}

/** Settles when the transaction of `store` does. Firefox gives a failure's cause only on the request. */
function runBody<T>(store: IDBObjectStore, body: TransactionBody<T>, signal?: AbortSignal): Promise<T> {
  const { transaction } = store;
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  let cause: unknown;
  const abortTransaction = (reason: unknown): void => {
    cause ??= reason;
    try {
      transaction.abort();
    } catch {
      // It is already committing or aborted, and its own event settles `promise`.
    }
  };
  const onSignal = (): void => abortTransaction(signal!.reason);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', onSignal);
  const result = body(wrapObjectStore(store));
  result.catch(abortTransaction);
  transaction.addEventListener('error', (event) => (cause ??= (event.target as IDBRequest).error));
  transaction.addEventListener('abort', () => reject(cause ?? transaction.error));
  transaction.addEventListener('complete', () => resolve(result));
  return promise.finally(() => signal?.removeEventListener('abort', onSignal));
}

/** One IndexedDB database. It connects on demand, retries a failed `open`, and reconnects after a silent close. */
export class IndexedDbBackend implements Backend {
  readonly isPersistent = true;
  readonly #name: string;
  readonly #onDeleted: () => void;
  #connection: UseStore | undefined;
  /** Requests for the connection form a chain, which preserves the order of transactions. */
  #lastConnectionRequest: Promise<unknown> = Promise.resolve();

  /** `onDeleted` is called when the database is deleted or the site's data is cleared. */
  constructor(name: string, onDeleted: () => void) {
    this.#name = name;
    this.#onDeleted = onDeleted;
  }

  async runTransaction<T>(mode: TransactionMode, body: TransactionBody<T>, signal?: AbortSignal): Promise<T> {
    for (let reconnectCount = 0; ; reconnectCount++) {
      const connection = await this.connect(mode === 'write');
      if (!connection) return new MemoryBackend().runTransaction(mode, body, signal);
      let hasStarted = false;
      try {
        return await connection(mode === 'read' ? 'readonly' : 'readwrite', (store) => {
          hasStarted = true;
          return runBody(store, body, signal);
        });
      } catch (error) {
        if (hasStarted && !isConnectionLost(error)) throw error;
        if (this.#connection === connection) this.#connection = undefined;
        if (reconnectCount === MAX_RECONNECT_COUNT) throw error;
      }
    }
  }

  /** Resolves to `undefined` if the database is missing and `shouldCreate` is false. */
  connect(shouldCreate: boolean): Promise<UseStore | undefined> {
    const request = this.#lastConnectionRequest.then(
      async () => (this.#connection ??= await this.#openWithRetries(shouldCreate)),
    );
    this.#lastConnectionRequest = request;
    // A failure rejects the requests that are already queued. The next request starts a new chain.
    request.catch(() => {
      if (this.#lastConnectionRequest === request) this.#lastConnectionRequest = Promise.resolve();
    });
    return request;
  }

  async #openWithRetries(shouldCreate: boolean): Promise<UseStore | undefined> {
    for (let retryCount = 0; ; retryCount++) {
      try {
        return await this.#openConnection(shouldCreate);
      } catch (error) {
        if (retryCount >= (isAccessDenied(error) ? 1 : OPEN_RETRY_DELAYS_MS.length)) throw error;
        await new Promise((resolve) => setTimeout(resolve, OPEN_RETRY_DELAYS_MS[retryCount]));
      }
    }
  }

  async #openConnection(shouldCreate: boolean): Promise<UseStore | undefined> {
    if (!globalThis.indexedDB) throw new DOMException('IndexedDB is disabled.', 'NotAllowedError');
    if (!shouldCreate && !(await checkDatabaseExists(this.#name))) return undefined;
    const connection = createStore(this.#name, OBJECT_STORE);
    await connection('readonly', ({ transaction: { db } }) => {
      const onClose = (): void => {
        // An open connection would block `deleteDatabase`, and with it every later open.
        db.close();
        if (this.#connection === connection) this.#connection = undefined;
        this.#onDeleted();
      };
      db.addEventListener('close', onClose);
      db.addEventListener('versionchange', onClose);
    });
    return connection;
  }
}
