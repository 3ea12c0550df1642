const DEFAULT_CAPACITY = 2000;

/** A map whose entries' sizes sum to at most `capacity`. It evicts the entry that was set least recently. */
export class BoundedCache<Value, Key = string> {
  capacity: number;
  readonly #entries = new Map<Key, { value: Value; size: number }>();
  readonly #onRemove: ((value: Value) => void) | undefined;
  #totalSize = 0;

  /** `onRemove` is called for a value that is evicted, replaced or cleared. */
  constructor(capacity = DEFAULT_CAPACITY, onRemove?: (value: Value) => void) {
    this.capacity = capacity;
    this.#onRemove = onRemove;
  }

  get(key: Key): Value | undefined {
    return this.#entries.get(key)?.value;
  }

  getOrCreate(key: Key, createValue: (key: Key) => Value): Value {
    const entry = this.#entries.get(key);
    if (entry) return entry.value;
    const value = createValue(key);
    this.set(key, value);
    return value;
  }

  /** Makes `key` the newest entry. If `size` exceeds the capacity, that entry is evicted too. */
  set(key: Key, value: Value, size = 1): void {
    this.#remove(key, value);
    this.#entries.set(key, { value, size });
    this.#totalSize += size;
    while (this.#totalSize > this.capacity) this.#remove(this.#entries.keys().next().value!);
  }

  clear(): void {
    for (const key of this.#entries.keys()) this.#remove(key);
  }

  values(): IteratorObject<Value> {
    return this.#entries.values().map(({ value }) => value);
  }

  #remove(key: Key, replacement?: Value): void {
    const entry = this.#entries.get(key);
    if (!entry) return;
    this.#entries.delete(key);
    this.#totalSize -= entry.size;
    if (entry.value !== replacement) this.#onRemove?.(entry.value);
  }
}
