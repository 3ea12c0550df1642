import type { Bytes } from '../data/block-format.ts';
import { encodeValue } from '../data/codec.ts';
import { CYCLE_CHECK_DEPTH, isPlainObject } from '../data/kinds.ts';
import { ArrayPropertyReader, assertNoComputedProperties, getAssignableKeys } from './properties.ts';

/** The codec is slow for an object with more fields, which is a dictionary rather than a record. */
const MAX_FIELD_COUNT = 64;
/** A block's text is decoded as one string, whose length the browser limits. */
const MAX_TEXT_LENGTH = 2 ** 26;

/**
 * Encodes `root` as a block, which is faster than an `ObjectGraph`, if that copies it exactly: it holds only primitives
 * and ordinary arrays, records and `Map`s, and reaches none of those twice.
 */
export function tryEncodeDataTree(root: unknown): Bytes | undefined {
  try {
    return new DataTreeChecker().isData(root, 0) ? encodeValue(root) : undefined;
  } catch {
    // It holds a Proxy, which `GraphWriter` reports with its path.
    return undefined;
  }
}

class DataTreeChecker {
  readonly #visited = new Set<object>();
  readonly #arrayProperties = new ArrayPropertyReader();
  #textLength = 0;

  isData(value: unknown, depth: number): boolean {
    if (typeof value === 'string') return (this.#textLength += value.length) <= MAX_TEXT_LENGTH;
    if (typeof value !== 'object' || value === null)
      return typeof value !== 'function' && typeof value !== 'symbol';
    const visitedCount = this.#visited.size;
    if (depth > CYCLE_CHECK_DEPTH || this.#visited.add(value).size === visitedCount) return false;
    assertNoComputedProperties(value);
    const parts = Object.isExtensible(value) && this.#getParts(value);
    if (!parts) return false;
    for (let i = 0; i < parts.length; i++)
      if (!(i in parts && this.isData(parts[i], depth + 1))) return false;
    return true;
  }

  /** Returns `false` if the codec would lose a property, an attribute or the prototype of `value`. */
  #getParts(value: object): unknown[] | false {
    if (Array.isArray(value))
      return (
        Object.getPrototypeOf(value) === Array.prototype &&
        this.#arrayProperties.read(value).length === 0 &&
        value
      );
    const fieldCount = getAssignableKeys(value)?.length ?? Infinity;
    if (fieldCount > MAX_FIELD_COUNT) return false;
    if (isPlainObject(value)) return Object.values(value);
    const map = value as Map<unknown, unknown>;
    return (
      fieldCount === 0 && Object.getPrototypeOf(map) === Map.prototype && [...map.keys(), ...map.values()]
    );
  }
}
