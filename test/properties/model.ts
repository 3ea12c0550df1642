/** Unoptimized reference implementations of equality and order. */

function serializeValue(value, exact: boolean): string {
  const serializePart = (part) => serializeValue(part, exact);
  const joinParts = (parts: string[], ordered: boolean) => (ordered ? parts : parts.sort()).join();
  if (typeof value === 'string') return JSON.stringify(value);
  if (exact && Object.is(value, -0)) return 'number -0';
  if (typeof value !== 'object' || value === null) return `${typeof value} ${value}`;
  if (value instanceof Date) return `date ${value.getTime()}`;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    return `${value.constructor.name}(${joinParts(Array.from(value as unknown[], serializePart), true)})`;
  }
  if (value instanceof Set || value instanceof Map) {
    return `${value.constructor.name}(${joinParts([...value].map(serializePart), exact)})`;
  }
  const isBare = exact && Object.getPrototypeOf(value) === null;
  return `${isBare ? 'bare' : 'object'}(${joinParts(Object.entries(value).map(serializePart), exact)})`;
}

/** Returns the same string for values that are equal by value. */
export const serializeByValue = (value) => serializeValue(value, false);
/** Returns the same string only for values that are indistinguishable. */
export const serializeExactly = (value) => serializeValue(value, true);

export function modelCompare(a, b): number {
  if (a == null || b == null) return Number(b == null) - Number(a == null);
  if (Array.isArray(a)) {
    const differing = a.slice(0, b.length).map((part, i) => modelCompare(part, b[i]));
    return differing.find((order) => order !== 0) ?? Math.sign(a.length - b.length);
  }
  const [x, y] = [a.valueOf(), b.valueOf()];
  if (Number.isNaN(x) || Number.isNaN(y)) return Number(Number.isNaN(x)) - Number(Number.isNaN(y));
  return x < y ? -1 : x > y ? 1 : 0;
}

/** `[key, values]` for each distinct key, in the order in which they first appear. */
export function groupPairs(pairs: any[]): [any, any[]][] {
  const groups = Map.groupBy(pairs, ([key]) => serializeByValue(key));
  return [...groups.values()].map((group) => [group[0][0], group.map(([, value]) => value)]);
}
