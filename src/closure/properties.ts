/** Finds the own properties that a node's slots do not hold, which are serialized with their descriptors. */
import { CAPTURE, getCapture } from './capture.ts';
import { getFunctionText } from './inspect.ts';
import * as problems from './problems.ts';

/** A descriptor with no `value`, `get` or `set` keeps what the worker's class definition made. */
export type Property = [key: string | symbol, descriptor: PropertyDescriptor];

/** An array of at most this length always has its keys listed. */
const SHORT_ARRAY_LENGTH = 16;
/** Listing an array's keys makes a string for each index, so one graph describes only so many elements. */
const MAX_LISTED_INDEX_COUNT = 2 ** 16;
/** A key that few objects have, and that both default-value and negative-index proxies answer. */
const PROXY_PROBE_KEY = '-1';

export const isOrdinary = ({ writable, enumerable, configurable }: PropertyDescriptor): boolean =>
  writable === true && enumerable === true && configurable === true;

function readProperty(object: object, key: string | symbol): Property {
  const descriptor = Object.getOwnPropertyDescriptor(object, key);
  if (!descriptor || ('value' in descriptor && !Object.is(descriptor.value, Reflect.get(object, key)))) {
    throw problems.isProxy();
  }
  return [key, descriptor];
}

/** A Proxy can be detected only by behaviour that its target cannot have. */
export function assertNoComputedProperties(object: object): void {
  if (Object.hasOwn(object, PROXY_PROBE_KEY)) return;
  let isMissing: boolean;
  try {
    isMissing = !(PROXY_PROBE_KEY in object) && Reflect.get(object, PROXY_PROBE_KEY) === undefined;
  } catch {
    isMissing = false;
  }
  if (isMissing) return;
  // The trap may have stored a default value.
  Reflect.deleteProperty(object, PROXY_PROBE_KEY);
  throw problems.isProxy();
}

/** The keys of a record, or `undefined` if assigning its values to them would not rebuild it. */
export function getAssignableKeys(object: object): string[] | undefined {
  if (Object.getOwnPropertySymbols(object).length > 0) return undefined;
  const keys = Object.getOwnPropertyNames(object);
  for (const key of keys) {
    const descriptor = Object.getOwnPropertyDescriptor(object, key);
    if (!descriptor || !isOrdinary(descriptor) || key === '__proto__') return undefined;
    if (!Object.is(descriptor.value, (object as Record<string, unknown>)[key])) return undefined;
  }
  return keys;
}

export function readProperties(object: object): Property[] {
  // Quicker than `Reflect.ownKeys` in V8.
  const properties = Object.getOwnPropertyNames(object).map((key) => readProperty(object, key));
  for (const key of Object.getOwnPropertySymbols(object)) properties.push(readProperty(object, key));
  return properties;
}

/** A bundler writes a module's exports as getters, whose variables cannot be captured, so those go by value. */
export function readObjectProperties(object: object): Property[] {
  const isModule =
    Reflect.get(object, Symbol.toStringTag) === 'Module' || Object.hasOwn(object, '__esModule');
  if (!isModule) return readProperties(object);
  return Object.entries(object).map(([key, value]) => [key, { value, enumerable: true }]);
}

/** The properties of a function, or of the `prototype` of the class `owner`. */
export function readFunctionProperties(object: object, owner: Function, isClass: boolean): Property[] {
  const implicitKeys: PropertyKey[] = isClass ? [CAPTURE] : [CAPTURE, 'prototype', 'arguments', 'caller'];
  return readProperties(object)
    .filter(([key]) => !implicitKeys.includes(key))
    .map(([key, descriptor]) => {
      const { value, get, set, ...attributes } = descriptor as Record<string, unknown>;
      const isDeclared =
        isClass &&
        (key === (object === owner ? 'prototype' : 'constructor') ||
          ('value' in descriptor
            ? isDeclaredMethod(value, '', key, owner)
            : (!get || isDeclaredMethod(get, 'get ', key, owner)) &&
              (!set || isDeclaredMethod(set, 'set ', key, owner))));
      return [key, isDeclared && !descriptor.enumerable ? attributes : descriptor];
    });
}

/** Whether `method` is the one that the source of `owner` defines under `key`, and not a later replacement. */
function isDeclaredMethod(method: unknown, prefix: string, key: string | symbol, owner: Function): boolean {
  if (typeof method !== 'function') return false;
  const capture = getCapture(method);
  return (
    method.name === prefix + (typeof key === 'symbol' ? `[${key.description}]` : key) &&
    (!capture || capture.read === getCapture(owner)?.read) &&
    getFunctionText(owner).includes(getFunctionText(method))
  );
}

/** Reads what the arrays and typed arrays of one graph have besides their elements. */
export class ArrayPropertyReader {
  #listedIndexCount = 0;
  /** The arrays whose keys were not listed. */
  readonly #unlistedArrays: object[] = [];

  read(array: ArrayLike<unknown>): Property[] {
    const { length } = array;
    if (this.#listedIndexCount + length <= MAX_LISTED_INDEX_COUNT) this.#listedIndexCount += length;
    else if (length <= SHORT_ARRAY_LENGTH ? !hasNames(array) : !hasEnumerableNames(array)) {
      if (length > SHORT_ARRAY_LENGTH) this.#unlistedArrays.push(array);
      return Object.getOwnPropertySymbols(array).map((key) => readProperty(array, key));
    }
    const properties: Property[] = [];
    const isFrozen = Object.isFrozen(array);
    for (const key of Reflect.ownKeys(array)) {
      const property = readProperty(array, key);
      const [, descriptor] = property;
      const isInSlots =
        (key === 'length' && Array.isArray(array) && descriptor.writable) ||
        (isIndex(key, length) &&
          (isOrdinary(descriptor) || (isFrozen && descriptor.enumerable && 'value' in descriptor)));
      if (!isInSlots) properties.push(property);
    }
    return properties;
  }

  /** An array whose keys were not listed, and that has a property that `sources` name. */
  findOmittedProperty(sources: string[]): [array: object, key: string] | undefined {
    if (this.#unlistedArrays.length === 0) return undefined;
    const names = new Set(sources.join(' ').match(/[\p{ID_Start}$_][\p{ID_Continue}$]*/gu));
    names.delete('length');
    for (const array of this.#unlistedArrays) {
      for (const name of names) if (Object.hasOwn(array, name)) return [array, name];
    }
    return undefined;
  }
}

function isIndex(key: string | symbol, length: number): boolean {
  return typeof key === 'string' && Number(key) < length && String(Number(key) >>> 0) === key;
}

/** Indices are listed first, then an array's `length`, and then added names. */
function hasNames(array: ArrayLike<unknown>): boolean {
  const names = Object.getOwnPropertyNames(array);
  return Array.isArray(array) ? names.at(-1) !== 'length' : names.length > array.length;
}

/** Counts values, which unlike keys need no strings. For a typed array even that takes too much memory. */
function hasEnumerableNames(array: ArrayLike<unknown>): boolean {
  if (!Array.isArray(array)) return false;
  let elementCount = 0;
  for (let index = 0; index < array.length; index++) if (index in array) elementCount++;
  return Object.values(array).length !== elementCount;
}
