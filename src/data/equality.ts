import { hashValue } from './hash.ts';
import { getObjectKind, type TypedArray } from './kinds.ts';

/** Equality by value. Both sides must be data that is known not to be cyclic, as hashing or encoding shows. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a !== a && b !== b;
  if (Array.isArray(a)) return Array.isArray(b) && hasEqualElements(a, b);

  const kind = getObjectKind(a);
  if (kind !== getObjectKind(b)) return false;
  switch (kind) {
    case 'object':
      return hasEqualFields(a as Record<string, unknown>, b as Record<string, unknown>);
    case 'date':
      return Object.is((a as Date).getTime(), (b as Date).getTime());
    case 'typedArray':
      return a.constructor === b.constructor && hasEqualElements(a as TypedArray, b as TypedArray);
    case 'map':
    case 'set':
      return hasEqualMembers(a as Iterable<unknown>, b as Iterable<unknown>);
    default:
      return false;
  }
}

function hasEqualElements(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i] && !isEqual(a[i], b[i])) return false;
  return true;
}

function hasEqualFields(a: Record<string, unknown>, b: Record<string, unknown>): boolean {
  let fieldCount = 0;
  for (const field in a) {
    if (!Object.hasOwn(b, field) || !isEqual(a[field], b[field])) return false;
    fieldCount++;
  }
  return fieldCount === Object.keys(b).length;
}

/** Compares as multisets, since a `Set` may hold two arrays that are equal by value. */
function hasEqualMembers(a: Iterable<unknown>, b: Iterable<unknown>): boolean {
  const unmatched = Map.groupBy(b, (member) => hashValue(member));
  for (const member of a) {
    const candidates = unmatched.get(hashValue(member)) ?? [];
    const index = candidates.findIndex((candidate) => isEqual(member, candidate));
    if (index < 0) return false;
    candidates.splice(index, 1);
  }
  return [...unmatched.values()].every((rest) => rest.length === 0);
}
