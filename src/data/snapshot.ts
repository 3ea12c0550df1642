import { assertData, BY_VALUE, getObjectKind, isPlainObject, CYCLE_CHECK_DEPTH } from './kinds.ts';
import { ValueMap } from './value-map.ts';

const MAX_COMPARED_DEPTH = 4;

/**
 * Deep-copies a value so that a later mutation of the original does not affect it. Unlike the codec it accepts anything,
 * because a record between two steps need not be data: class instances and cyclic values are returned by reference.
 */
export function snapshotValue<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  try {
    return copyObject(value, 0) as T;
  } catch {
    return value;
  }
}

/**
 * Like `snapshotValue`, but keeps the parts that `previous` has at the same path. An aggregate that is rebuilt around
 * one large collection for each record then takes constant time to copy.
 */
export function snapshotChangedParts(value: unknown, previous: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null || value === previous) return value;
  const prototype: unknown = Object.getPrototypeOf(value);
  const isComparable = typeof previous === 'object' && previous !== null && depth < MAX_COMPARED_DEPTH;
  if (!isComparable) return snapshotValue(value);
  const copyChanged = (part: unknown, key: string | number): unknown =>
    snapshotChangedParts(part, (previous as Record<string, unknown>)[key], depth + 1);
  if (prototype === Array.prototype && !('input' in value)) return (value as unknown[]).map(copyChanged);
  if (prototype !== Object.prototype) return snapshotValue(value);
  const copy: Record<string, unknown> = { ...value };
  for (const field in copy) copy[field] = copyChanged(copy[field], field);
  return copy;
}

const copyPart = (part: unknown, depth: number): unknown =>
  typeof part === 'object' && part !== null ? copyObject(part, depth + 1) : part;

function copyObject(value: object, depth: number): unknown {
  if (depth === CYCLE_CHECK_DEPTH) assertData(value, depth);
  if (!Array.isArray(value) || value.constructor !== Array) return copyNonArray(value, depth);
  // A regular expression's match has named properties beside its elements.
  if ((value as RegExpExecArray).input !== undefined)
    return Object.assign([], copyFields({ ...(value as object) }, depth));
  if (value.length === 2) return [copyPart(value[0], depth), copyPart(value[1], depth)];
  const copy: unknown[] = value.slice();
  for (let i = 0; i < copy.length; i++) if (typeof copy[i] === 'object') copy[i] = copyPart(copy[i], depth);
  return copy;
}

/** Replaces the objects in a shallow copy's fields with copies. */
function copyFields(copy: Record<string, unknown>, depth: number): object {
  for (const field in copy) if (typeof copy[field] === 'object') copy[field] = copyPart(copy[field], depth);
  return copy;
}

function copyNonArray(value: object, depth: number): unknown {
  if (isPlainObject(value)) return copyFields({ ...value }, depth);
  switch (getObjectKind(value)) {
    case 'object':
      return copyFields(Object.assign(Object.create(null), value), depth);
    case 'date':
      return new Date((value as Date).getTime());
    case 'typedArray':
      return (value as Uint8Array).slice();
    case 'set':
      return new Set(Array.from(value as Set<unknown>, (member) => copyPart(member, depth)));
    case 'map': {
      const copy = BY_VALUE in value ? new ValueMap() : new Map();
      for (const [key, part] of value as Map<unknown, unknown>)
        copy.set(copyPart(key, depth), copyPart(part, depth));
      return copy;
    }
    default:
      return value;
  }
}
