/** The part of a language that runs in the driver. */
import type { SparkContext } from '../index.ts';

/** The origin of a printed line. */
export interface OutputDetail {
  /** For a line that a task printed, its partition. */
  partition?: number;
  /** For the first line of a console call in the driver, the arguments of that call. */
  args?: unknown[];
}

export interface LanguageRuntime {
  createScope(options: ScopeOptions): LanguageScope;
  /** Returns text to append to the message of `error`, which `source` threw. A `KindlingError` has a `code` to select it by. */
  getAdvice?(error: Error & { code?: unknown }, source: string): string | undefined;
}

export interface ScopeOptions {
  /** The scope's contexts are forks of `host`, so that they are cancelled and stopped independently. */
  host: SparkContext;
  /** Whether the scope evaluates more than one source and retains their top-level variables, as in a shell. */
  isPersistent: boolean;
  /** Cancels all jobs of the scope, including later ones. */
  signal: AbortSignal | undefined;
  /** The absolute URL of the directory of `Language.assets`. */
  assetUrl: string | undefined;
  /** Prints to the output of the latest run, because RDDs and functions outlive the run that created them. */
  print: (text: string, detail?: OutputDetail) => void;
}

/** The variables and contexts of a program or a shell. It evaluates one source at a time. */
export interface LanguageScope {
  evaluate(source: string, options: EvaluateOptions): Promise<EvaluationResult>;
  /** Returns the 1-based line of the latest source that caused `error`. Not called for a `KindlingError` that has a `line`. */
  getSourceLine?(error: Error): number | undefined;
  /** Cancels the running jobs. A persistent scope stays usable. */
  cancelJobs(): void;
}

export interface EvaluateOptions {
  /** Selects the dialect, if several languages share the runtime. */
  languageName: string;
  /** Aborts this evaluation. Check it after each asynchronous step that precedes the program's code. */
  signal: AbortSignal | undefined;
}

export interface EvaluationResult {
  /** The value of the last expression, as JavaScript data. */
  value: unknown;
  /** `value` as the language prints it. By default, it is formatted as a JavaScript value. */
  printed?: string;
}
