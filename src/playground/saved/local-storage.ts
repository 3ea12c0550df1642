/** JSON values in `localStorage`. Programs run in workers and cannot access it. */

const getStorageKey = (key: string): string => `kindling/playground/${key}`;

/** Returns `undefined` if `key` is absent, unreadable or not JSON. */
export function loadValue(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(getStorageKey(key)) ?? '');
  } catch {
    return undefined;
  }
}

/** A `value` of `undefined` removes `key`. Returns false if the write failed. */
export function saveValue(key: string, value: unknown): boolean {
  try {
    if (value === undefined) localStorage.removeItem(getStorageKey(key));
    else localStorage.setItem(getStorageKey(key), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** The keys that start with `prefix`, sorted. */
export function listKeys(prefix: string): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(getStorageKey(prefix)));
    return keys.map((key) => key.slice(getStorageKey('').length)).sort();
  } catch {
    return [];
  }
}
