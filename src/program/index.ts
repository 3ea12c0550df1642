import type { SparkContext } from '../index.ts';
import { loadLanguage } from '../languages/load-language.ts';
import { getLanguage, type LanguageName } from '../languages/registry.ts';
import { executeProgram } from './execute.ts';
import type { OutputListener } from './output-buffer.ts';
import type { ProgramScope } from './scope.ts';

export type { OutputDetail } from '../languages/runtime.ts';
export type { OutputListener } from './output-buffer.ts';
export { ProgramScope } from './scope.ts';

export interface ProgramOptions {
  /** The host context. The program's own `sc` shares its workers, files and events. */
  sc: SparkContext;
  /** The default is `'typescript'`, which also accepts nearly all JavaScript. `'python'` is PySpark. */
  language?: LanguageName;
  /** Aborting rejects at once with the signal's reason, and cancels the program's jobs. */
  signal?: AbortSignal;
  /** Called for each line as it is printed. */
  onOutput?: OutputListener;
  /** Retains top-level variables for later programs that use the same scope. */
  scope?: ProgramScope;
}

export interface ProgramResult {
  /** The value of the last expression statement, awaited. */
  value: unknown;
  /** That value as another language prints it, such as Python's `repr`. */
  printed?: string;
  /** The lines printed in the driver and in tasks. */
  output: string[];
}

/** What `runProgram` rejects with: the error that the program threw, with its output and line. */
export interface ProgramError extends Error {
  /** The lines printed before the failure. */
  output: string[];
  /** The 1-based source line that caused the error. A program that was aborted has none. */
  line?: number;
}

/**
 * Runs TypeScript or JavaScript with top-level `await`, and with `sc` and the package's exports in scope.
 * The variables that its functions capture are serialized automatically. Rejects with a `ProgramError`.
 *
 * @example
 * const { value } = await runProgram('const n = 3; await sc.range(0, 4).map((x) => x * n).sum()', { sc }); // 18
 */
export function runProgram(source: string, options: ProgramOptions): Promise<ProgramResult> {
  return executeProgram(source, options, () =>
    loadLanguage(getLanguage(options.language), options.sc.driver.hooks.assetUrls),
  );
}
