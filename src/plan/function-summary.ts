/** What the optimizer's analysis has found out about a user function, as data. */
import type { SerializedFunction } from '../closure/serialized-function.ts';

/** Conservative: a false positive costs only a copy of each record. */
export interface Effects {
  /** It may mutate its argument, or retain it for a later call. */
  mayMutateInput: boolean;
  /** Its results may share objects with each other or with its captured variables. */
  mayShareOutput: boolean;
}

export const NO_EFFECTS: Effects = { mayMutateInput: false, mayShareOutput: false };
/** Of a step that the engine implements and that emits one object in several records. */
export const SHARES_OUTPUT: Effects = { mayMutateInput: false, mayShareOutput: true };

/** A form that the whole body of a function has: `(x) => x`. */
export type FunctionPattern = { kind: 'identity' };

/** A function whose calls have no side effects. */
export interface InlinableSummary {
  /** Its node in the graph. */
  node: number;
  /** A `FunctionExpression`. A worker parses it only to compile a loop. */
  expressionJson: string;
  /** The captured variables that are functions. */
  helpers: [name: string, helper: InlinableSummary][];
}

/** The global of a task worker that `rewrittenSources` call. */
export const SPLIT_FUNCTION_NAME = '__kindling_split';

export interface FunctionSummary {
  /** Of the function together with everything that it captures. */
  effects: Effects;
  inlinable?: InlinableSummary;
  /** Faster equivalents for the sources of the function and of those that it captures, by original source. */
  rewrittenSources?: Map<string, string>;
}

export type AnalyzedFunction = SerializedFunction & FunctionSummary;
