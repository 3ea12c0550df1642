import type { Backend, KeyRange, Transaction, TransactionBody, TransactionMode } from './transaction.ts';

/** Holds the files of a `MemoryFileStore`, and replaces IndexedDB where the browser denies access to it. */
export class MemoryBackend implements Backend, Transaction {
  readonly isPersistent = false;
  readonly #sortedKeys: string[] = [];
  readonly #values = new Map<string, unknown>();
  #lastTransaction: Promise<unknown> = Promise.resolve();

  runTransaction<T>(_mode: TransactionMode, body: TransactionBody<T>, signal?: AbortSignal): Promise<T> {
    const result = this.#lastTransaction.then(() => {
      signal?.throwIfAborted();
      return body(this);
    });
    this.#lastTransaction = result.catch(() => {});
    return result;
  }

  async getKeys(range: KeyRange): Promise<string[]> {
    return this.#sortedKeys.slice(...this.#findBounds(range));
  }

  async getFirstKey(range: KeyRange): Promise<string | undefined> {
    const [start, end] = this.#findBounds(range);
    return start < end ? this.#sortedKeys[start] : undefined;
  }

  async getValues<T>(range: KeyRange): Promise<T[]> {
    return this.#sortedKeys.slice(...this.#findBounds(range)).map((key) => this.#values.get(key) as T);
  }

  putValue(key: string, value: unknown): void {
    if (!this.#values.has(key)) this.#sortedKeys.splice(this.#findLowerBound(key), 0, key);
    this.#values.set(key, value);
  }

  deleteRange(range: KeyRange): void {
    const [start, end] = this.#findBounds(range);
    for (const key of this.#sortedKeys.splice(start, end - start)) this.#values.delete(key);
  }

  #findBounds([low, high]: KeyRange): [start: number, end: number] {
    return [this.#findLowerBound(low), this.#findLowerBound(`${high}\0`)];
  }

  /** The index of the first key that is not less than `key`. */
  #findLowerBound(key: string): number {
    let [start, end] = [0, this.#sortedKeys.length];
    while (start < end) {
      const middle = (start + end) >>> 1;
      if (this.#sortedKeys[middle] < key) start = middle + 1;
      else end = middle;
    }
    return start;
  }
}
