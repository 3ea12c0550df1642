import { formatExcerpt } from '../data/format.ts';
import { ArgumentError } from '../errors.ts';

export const isAddable = (value: unknown): boolean => ['number', 'bigint', 'string'].includes(typeof value);

/** An accumulator's default `add`. Throws for operands that `+` would coerce to a string or `NaN`. */
export function addDefault(a: unknown, b: unknown): unknown {
  if (typeof a === 'number' && typeof b === 'number') return a + b;
  if (typeof a === typeof b && isAddable(a)) return (a as string) + (b as string);
  throw new ArgumentError(
    'BAD_ARGUMENT',
    `An accumulator cannot add ${formatExcerpt(a)} and ${formatExcerpt(b)}. Add values of its own type, or give sc.accumulator an add function.`,
  );
}
