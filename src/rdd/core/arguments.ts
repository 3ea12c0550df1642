import { formatExcerpt } from '../../data/format.ts';
import { ArgumentError, LimitError } from '../../errors.ts';
import { LIMITS } from '../../plan/limits.ts';

/** "`operator` needs `name` to be `expected`, but got `value`." */
export function createArgumentError(
  operator: string,
  name: string,
  expected: string,
  value: unknown,
  advice = '',
): ArgumentError {
  const hint = value instanceof Promise ? ' An await is missing.' : advice && ` ${advice}`;
  const actual = formatExcerpt(value);
  return new ArgumentError(
    'BAD_ARGUMENT',
    `${operator} needs ${name} to be ${expected}, but got ${actual}.${hint}`,
    { reason: 'invalidArgument', method: operator, parameter: name, expected, actual },
  );
}

export function requireInteger(operator: string, name: string, value: unknown, min = -Infinity): number {
  if (Number.isSafeInteger(value) && (value as number) >= min) return value as number;
  throw createArgumentError(
    operator,
    name,
    min === -Infinity ? 'an integer' : `an integer of at least ${min}`,
    value,
  );
}

export function requireNumberInRange(
  operator: string,
  name: string,
  value: unknown,
  min: number,
  max = Infinity,
): number {
  if (Number.isFinite(value) && (value as number) >= min && (value as number) <= max) return value as number;
  throw createArgumentError(
    operator,
    name,
    `a number ${max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`}`,
    value,
  );
}

export function requireBoolean(operator: string, name: string, value: unknown): boolean {
  if (typeof value === 'boolean') return value;
  throw createArgumentError(operator, name, 'true or false', value);
}

export function requireNonEmptyString(operator: string, name: string, value: unknown): string {
  if (typeof value === 'string' && value !== '') return value;
  throw createArgumentError(operator, name, 'a non-empty string', value);
}

export function assertPartitionLimit(operator: string, count: number): void {
  if (count <= LIMITS.partitions || Number.isNaN(count)) return;
  throw new LimitError(
    'LIMIT_EXCEEDED',
    `${operator} would create ${count} partitions, and the limit is ${LIMITS.partitions}. Two to four per worker are enough; ` +
      'request fewer, or coalesce first.',
    { reason: 'tooManyPartitions', method: operator, count, limit: LIMITS.partitions },
  );
}

export function requirePartitionCount(operator: string, value: unknown, name = 'numPartitions'): number {
  const count = requireInteger(operator, name, value, 1);
  assertPartitionLimit(operator, count);
  return count;
}

export function requireOptionalPartitionCount(operator: string, value: unknown): number | undefined {
  return value === undefined || value === null ? undefined : requirePartitionCount(operator, value);
}
