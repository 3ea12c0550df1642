import type { Bytes } from '../data/block-format.ts';
import type { FunctionPattern } from './function-summary.ts';

/** References a user function, which is serialized separately from the plan under this id. */
export interface UserFn {
  user: number;
}

/** The argument type of each function that is built into the workers. */
export interface Builtins {
  identity: undefined;
  constant: null | boolean | number;
  /** `x => [x, value]` */
  pairWith: null | number;
  first: undefined;
  add: undefined;
  /** `x => [partition % count, x]` */
  keyByPartition: number;
  /** `x => [x, n]`, where `n` counts up by `stride` from the partition's start, by default its own number. */
  number: { starts?: Float64Array; stride: number };
  /** Keeps a record if its draw lies in `[from, to)`. */
  drawBetween: { seed: number; from: number; to: number };
  /** Repeats a record a random number of times, at one rate or at its key's. */
  drawCopies: { seed: number; withReplacement: boolean; rate: number | Bytes };
  /** Keeps the records at these ascending positions of each partition. */
  atPositions: number[][];
  /** Keeps the pairs that have this encoded key. */
  hasKey: Bytes;
  /** Keeps the rows of a left outer join that found no match. */
  unmatched: undefined;
  /** `x => x[0]` */
  head: undefined;
  addToSum: undefined;
  addToMoments: undefined;
  addToHistogram: { edges: number[]; even: boolean };
  addToSketch: undefined;
  addToReservoir: { size: number };
}

export type BuiltinFn = {
  [Name in keyof Builtins]: { builtin: Name; argument: Builtins[Name] };
}[keyof Builtins];
export type Fn = UserFn | BuiltinFn;

export function builtin<Name extends keyof Builtins>(
  name: Name,
  ...[argument]: Builtins[Name] extends undefined ? [] : [Builtins[Name]]
): BuiltinFn {
  return { builtin: name, argument } as BuiltinFn;
}

/** For the two steps around the shuffle of a `sortBy`. */
interface SortKeyInfo {
  /** The pattern of the key function. The second step may run in a job that does not serialize that function. */
  sortKeyPattern?: FunctionPattern;
}

/** Per-record steps. Consecutive ones are fused into one loop. */
export type RecordStep =
  | { op: 'map' | 'filter' | 'flatMap' | 'foreach' | 'mapValues' | 'flatMapValues'; fn: Fn }
  /** `x => [fn(x), x]`, or for `keyByKey`, `pair => [fn(pair[0]), pair]`. */
  | ({ op: 'keyBy' | 'keyByKey'; fn: Fn } & SortKeyInfo)
  /** `pairs` only checks that each record is one. */
  | ({ op: 'keys' | 'values' | 'pairs' } & SortKeyInfo);

/** An order of keys. Without `comparator`, it is the natural order of `compareValues`. */
export interface Ordering {
  ascending: boolean;
  /** `(a, b) => number`, negative if `a` comes first in ascending order. */
  comparator?: UserFn;
}

/** Steps that consume a whole partition. */
export type PartitionStep =
  /** `resultKind` is whether the function returns an iterable of records, one record, or an ignored value. */
  | { op: 'mapPartitions'; fn: Fn; withIndex?: boolean; resultKind: 'records' | 'record' | 'nothing' }
  /**
   * A key's combiner starts as `merge(zero, value)` with `zero`, as `create(value)` with `create`, and otherwise as
   * its value. With `isMapSideCombine`, a key may be emitted more than once.
   */
  | { op: 'combine'; merge: Fn; create?: Fn; zero?: Bytes; isMapSideCombine?: boolean }
  | ({ op: 'sort' } & Ordering)
  /** A step in another language. See `foreign.ts`. */
  | { op: 'foreign'; fn: UserFn; runtime: UserFn }
  /** Emits one record. Without `zero` it starts from the first record, and emits none for an empty partition. */
  | { op: 'fold'; fn: Fn; zero?: Bytes }
  | { op: 'take'; count: number }
  /** The first `count` pairs in the order of their keys. */
  | ({ op: 'top'; count: number } & Ordering)
  | { op: 'count' | 'glom' };

/** The user's call that a part of a plan implements, for error messages. */
export interface CallSite {
  /** The method that was called. For display only: it selects no behavior. */
  operator: string;
  /** The RDD that the call created. An action has none. */
  rddId?: number;
}

export type Step = (RecordStep | PartitionStep) & CallSite;

export type JoinType = 'inner' | 'leftOuter' | 'rightOuter' | 'fullOuter';

/** An operator that computes one partition from several input partitions. */
export type GatherSpec =
  | { op: 'concat' | 'zip' | 'cartesian' }
  | { op: 'zipPartitions'; fn: Fn }
  /** `group` takes one input and gives `[k, vs]`; `cogroup` gives `[k, [vs, ws, …]]`. */
  | { op: 'group' | 'cogroup' }
  | { op: 'join'; joinType: JoinType };

export type Gather = GatherSpec & CallSite;

/** The user functions that a step, gather or partitioner references. */
export function getUserFunctions(planPart: object | undefined): UserFn[] {
  const fields: (Partial<UserFn> | undefined)[] = Object.values(planPart ?? {});
  return fields.filter((field): field is UserFn => field?.user !== undefined);
}

/** A uniform sample of the `totalCount` keys of one partition. */
export interface Reservoir {
  keys: unknown[];
  totalCount: number;
}
