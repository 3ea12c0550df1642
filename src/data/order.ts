import { RecordError } from '../errors.ts';
import { formatExcerpt } from './format.ts';
import { describeType } from './kinds.ts';

const INLINE_COMPARE_LENGTH = 12;

/** Returns a negative number if `a` comes first, a positive one if `b` does, and otherwise 0. */
export type Comparator = (a: unknown, b: unknown) => number;

/** Natural order: negative if `a` comes first, positive if `b` does, else 0. Throws if they have no order. */
export function compareValues(a: unknown, b: unknown): number {
  if (typeof a === 'number' && typeof b === 'number') return compareNumbers(a, b);
  if (typeof a === 'string' && typeof b === 'string') return compareStrings(a, b);
  return compareOther(a, b);
}

/** V8's `<` is slow to start on a substring, and most strings differ early. */
function compareStrings(a: string, b: string): number {
  for (let i = 0, end = Math.min(a.length, b.length, INLINE_COMPARE_LENGTH); i < end; i++) {
    const difference = a.charCodeAt(i) - b.charCodeAt(i);
    if (difference !== 0) return difference;
  }
  return a === b ? 0 : a < b ? -1 : 1;
}

function compareNumbers(a: number | bigint, b: number | bigint): number {
  if (a < b) return -1;
  if (a > b) return 1;
  return Number(a !== a) - Number(b !== b);
}

const isNumeric = (value: unknown): value is number | bigint =>
  typeof value === 'number' || typeof value === 'bigint';
const isSequence = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value);

function compareOther(a: unknown, b: unknown): number {
  if (isSequence(a) && isSequence(b)) {
    const commonLength = Math.min(a.length, b.length);
    for (let i = 0; i < commonLength; i++) {
      const order = compareValues(a[i], b[i]);
      if (order !== 0) return order;
    }
    return a.length - b.length;
  }
  const aMissing = a === null || a === undefined;
  const bMissing = b === null || b === undefined;
  if (aMissing || bMissing) return Number(bMissing) - Number(aMissing);
  if (isNumeric(a) && isNumeric(b)) return compareNumbers(a, b);
  if (typeof a === 'boolean' && typeof b === 'boolean') return Number(a) - Number(b);
  if (a instanceof Date && b instanceof Date) return compareNumbers(a.getTime(), b.getTime());
  const [left, right] = [formatExcerpt(a), formatExcerpt(b)];
  throw new RecordError(
    'NOT_COMPARABLE',
    `Cannot order ${describeType(a)} (${left}) against ${describeType(b)} (${right}). ` +
      'Give a key function that returns numbers, strings, dates, booleans or arrays of those, all of one type.',
    { reason: 'incomparableKeys', left, right },
  );
}
