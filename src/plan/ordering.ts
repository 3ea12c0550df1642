import { formatExcerpt } from '../data/format.ts';
import { type Comparator, compareValues } from '../data/order.ts';
import { ArgumentError } from '../errors.ts';
import type { Ordering, UserFn } from './steps.ts';

/** An `Ordering` with its comparator resolved. */
export interface KeyOrder {
  ascending: boolean;
  compareKeys: Comparator;
}

/** Returns the comparator of `ordering` for the ascending direction. */
export function createComparator(
  { comparator }: Ordering,
  resolve: (fn: UserFn) => (a: never, b: never) => unknown,
): Comparator {
  if (!comparator) return compareValues;
  const compareKeys = resolve(comparator);
  return (a, b) => {
    const order = compareKeys(a as never, b as never);
    if (typeof order === 'number' && !Number.isNaN(order)) return order;
    throw new ArgumentError(
      'BAD_ARGUMENT',
      `The comparator returned ${formatExcerpt(order)} for ${formatExcerpt(a)} and ${formatExcerpt(b)}. It must return a number.`,
    );
  };
}
