/** The contract between `Database` and its two backends. */

/** Keys from `low` to `high`, both included. */
export type KeyRange = readonly [low: string, high: string];

/** Atomic access to a sorted key-value store. Await only its own methods, and validate before the first write. */
export interface Transaction {
  getKeys(range: KeyRange): Promise<string[]>;
  getFirstKey(range: KeyRange): Promise<string | undefined>;
  getValues<T>(range: KeyRange): Promise<T[]>;
  putValue(key: string, value: unknown): void;
  deleteRange(range: KeyRange): void;
}

/** Only `'write'` creates a missing database. `'update'` changes an existing one, and has no effect on a missing one. */
export type TransactionMode = 'read' | 'update' | 'write';

export type TransactionBody<T> = (transaction: Transaction) => Promise<T>;

export interface Backend {
  readonly isPersistent: boolean;
  /** Transactions run in call order. `body` may run again after a rollback. `signal` aborts before the commit. */
  runTransaction<T>(mode: TransactionMode, body: TransactionBody<T>, signal?: AbortSignal): Promise<T>;
}
