import { locateError } from '../../src/closure/deserialize.ts';
import { formatExcerpt } from '../../src/data/format.ts';
import { describeType } from '../../src/data/kinds.ts';
import { KindlingError, RecordError, TaskError } from '../../src/errors.ts';
import type { LoopStep } from './loop-step.ts';
import type { ErrorContext } from './stream.ts';

/** Adds the operator, partition and line to an error. One that has them is from upstream, and is returned unchanged. */
export function addErrorContext(
  thrown: unknown,
  { operator, rddId, partition }: ErrorContext,
): KindlingError {
  if (thrown instanceof KindlingError && thrown.operator !== undefined) return thrown;
  const { line, code } = locateError(thrown);
  const prefix = `${operator} failed in partition ${partition}${line === undefined ? '' : ` at line ${line}`}`;
  const quotedSource = code === undefined ? '' : `\n    ${code}`;
  const error = thrown instanceof KindlingError ? thrown : wrapUserError(thrown);
  error.message = `${prefix}: ${error.message}${quotedSource}`;
  return Object.assign(error, { operator, rddId, partition, line });
}

function wrapUserError(thrown: unknown): TaskError {
  let message = typeof thrown === 'string' ? thrown : formatExcerpt(thrown);
  if (thrown instanceof Error) message = thrown.name === 'Error' ? thrown.message : String(thrown);
  return new TaskError('USER_FUNCTION_FAILED', message, { cause: thrown });
}

export function throwNotPairError(record: unknown): never {
  throw new RecordError(
    'NOT_A_PAIR',
    `It needs [key, value] pairs, but a record is ${describeType(record)}: ${formatExcerpt(record)}. ` +
      'Make pairs first, with map((x) => [key, value]) or keyBy.',
  );
}

export function getIterator(result: unknown, { op }: Pick<LoopStep, 'op'>): Iterator<unknown> {
  const iterate = (result as Partial<Iterable<unknown>> | null | undefined)?.[Symbol.iterator];
  if (typeof iterate === 'function') return iterate.call(result);
  const isMissing = result === null || result === undefined;
  const advice =
    op === 'flatMapPartition'
      ? 'Return an array, such as [result], or make it a generator.'
      : `For one result a record, use ${op === 'flatMapValues' ? 'mapValues' : 'map'}; for none, return [].`;
  const actual = isMissing ? String(result) : `${describeType(result)} (${formatExcerpt(result)})`;
  throw new RecordError('NOT_ITERABLE', `Its function returned ${actual}, which is not iterable. ${advice}`);
}
