import { isEqual } from './equality.ts';
import { hashValue } from './hash.ts';
import { BY_VALUE } from './kinds.ts';

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** A `Map` that finds array, object and date keys by value: `map.get([2, 3])` works. */
export class ValueMap<K, V> extends Map<K, V> {
  readonly #objectKeys = new Map<number, K[]>();

  constructor(entries: Iterable<readonly [K, V]> = []) {
    super();
    for (const [key, value] of entries) this.set(key, value);
  }

  get [BY_VALUE](): true {
    return true;
  }

  override get(key: K): V | undefined {
    return super.get(this.#findStoredKey(key));
  }

  override has(key: K): boolean {
    return super.has(this.#findStoredKey(key));
  }

  override set(key: K, value: V): this {
    if (!isObject(key)) return super.set(key, value);
    const hash = hashValue(key);
    const candidates = this.#objectKeys.get(hash);
    const storedKey = candidates?.find((candidate) => isEqual(candidate, key));
    if (!candidates) this.#objectKeys.set(hash, [key]);
    else if (!storedKey) candidates.push(key);
    return super.set(storedKey ?? key, value);
  }

  /** Defined in every browser. The built-in method, where there is one, would look the key up by identity. */
  override getOrInsert(key: K, value: V): V {
    return this.getOrInsertComputed(key, () => value);
  }

  override getOrInsertComputed(key: K, computeValue: (key: K) => V): V {
    if (this.has(key)) return this.get(key) as V;
    const value = computeValue(key);
    this.set(key, value);
    return value;
  }

  override delete(key: K): boolean {
    const storedKey = this.#findStoredKey(key);
    if (!super.delete(storedKey)) return false;
    const candidates = isObject(key) ? this.#objectKeys.get(hashValue(key)) : undefined;
    candidates?.splice(candidates.indexOf(storedKey), 1);
    return true;
  }

  override clear(): void {
    this.#objectKeys.clear();
    super.clear();
  }

  #findStoredKey(key: K): K {
    if (!isObject(key)) return key;
    return this.#objectKeys.get(hashValue(key))?.find((candidate) => isEqual(candidate, key)) ?? key;
  }
}

/** A map that looks keys up by value. A plain `Map` already does so when every key is a primitive. */
export function createMapByValue<K, V>(entries: readonly (readonly [K, V])[]): Map<K, V> {
  return entries.some((entry) => isObject(entry[0])) ? new ValueMap(entries) : new Map(entries);
}
