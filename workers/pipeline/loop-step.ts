import type { Effects } from '../../src/plan/function-summary.ts';
import type { RecordStep } from '../../src/plan/steps.ts';
import type { KeyTable } from '../keys/key-table.ts';
import type { GroupedValues } from './batch.ts';
import type { ErrorContext } from './stream.ts';

/** One step of a fused loop. */
export type LoopStep = FunctionStep | ProjectionStep | JoinStep | LimitStep | TraceLoopStep;

interface StepBase extends ErrorContext {
  effects?: Effects;
}

export interface FunctionStep extends StepBase {
  op: Exclude<RecordStep['op'], ProjectionStep['op']> | 'flatMapPartition';
  operand: (...args: never[]) => unknown;
  /** Identifies the code of `operand`. Steps with the same `op` and `cacheKey` share a compiled loop. */
  cacheKey: string;
  /** With this, a loop runs the body of `operand` in place of a call. */
  inlinable?: InlinableFunction;
}

/** A function with no side effects. */
export interface InlinableFunction {
  /** A `FunctionExpression`. */
  expressionJson: string;
  /** The values of its captured variables. */
  variables: ReadonlyMap<string, unknown>;
  /** Those that are functions. */
  helpers?: ReadonlyMap<string, InlinableFunction>;
}

export const withoutInlining = (step: LoopStep): LoopStep =>
  'inlinable' in step ? { ...step, inlinable: undefined } : step;

/** `pairs` only checks that each record is a pair. */
export interface ProjectionStep extends StepBase {
  op: 'keys' | 'values' | 'pairs';
}

/** The build side of a hash join. Group `n` is the values of the key with index `n` in `table`. */
export interface HashedRelation extends GroupedValues {
  readonly table: KeyTable;
  /** The loop sets `matched[n]` to 1 when a record matches group `n`. */
  readonly matched: Uint8Array;
  /** The group for a key that is not in `table`, or -1 to drop such a record. */
  readonly noMatchGroup: number;
  /** Whether each group `n` is the single value `values[n]`. */
  readonly isUnique: boolean;
}

/** `join` emits `[key, [probe value, build value]]`, and `joinSwapped` reverses the two values. */
export interface JoinStep extends StepBase {
  op: 'join' | 'joinSwapped';
  operand: HashedRelation;
}

/** The loop decrements `remainingCount` for each record, and ends at 0. */
export interface LimitStep extends StepBase {
  op: 'limit';
  operand: { remainingCount: number };
}

/** Receives the records that pass one trace step. When a loop exits or calls `observe`, earlier counters are current. */
export interface TraceCounter {
  /** While it is true, the loop passes each record to `observe`. Once false, it must stay false. */
  readonly isPreviewing: boolean;
  /** Counts and previews `record`. Must not retain it. */
  observe(record: unknown): void;
  /** Counts records that were not passed to `observe`. `count` may be 0. */
  addCount(count: number): void;
}

export interface TraceLoopStep extends StepBase {
  op: 'trace';
  operand: TraceCounter;
}

/** Whether a step's output may share objects with other records. A step that may mutate is given a copy. */
export function isSharedAfter(isInputShared: boolean, { effects }: LoopStep): boolean {
  return !!effects?.mayShareOutput || (isInputShared && !effects?.mayMutateInput);
}
