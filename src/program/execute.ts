import { formatValue } from '../data/format.ts';
import { describeType } from '../data/kinds.ts';
import { ArgumentError, KindlingError } from '../errors.ts';
import { getRuntime } from '../languages/get-runtime.ts';
import type { LoadedLanguage } from '../languages/load-language.ts';
import type { LanguageRuntime, LanguageScope } from '../languages/runtime.ts';
import { setErrorLine } from '../plan/serialized-error.ts';
import { Environment } from './environment.ts';
import type { ProgramError, ProgramOptions, ProgramResult } from './index.ts';
import { OutputBuffer } from './output-buffer.ts';

export type ExecuteOptions = Omit<ProgramOptions, 'language'>;

/** `runProgram` without the registry, which a driver worker lacks. `loadLanguage` is called if the arguments are valid. */
export async function executeProgram(
  source: string,
  options: ExecuteOptions,
  loadLanguage: () => LoadedLanguage | Promise<LoadedLanguage>,
): Promise<ProgramResult> {
  const output = new OutputBuffer(options?.onOutput);
  const finished = new AbortController();
  let runtime: LanguageRuntime | undefined;
  let scope: LanguageScope | undefined;
  try {
    assertArguments(source, options);
    const { sc, signal } = options;
    signal?.throwIfAborted();
    const environment =
      options.scope?.getEnvironment(sc) ?? new Environment(sc, { isPersistent: false, signal });
    const aborted = new Promise<never>((_resolve, reject) => {
      const abort = (): void => {
        output.removeListener();
        reject(signal!.reason);
        environment.cancelJobs();
      };
      signal?.addEventListener('abort', abort, { signal: finished.signal });
    });
    const language = await Promise.race([aborted, loadLanguage()]);
    signal?.throwIfAborted();
    runtime = getRuntime(language);
    scope = environment.enterScope(runtime, language.assetUrl, output);
    const result = await Promise.race([
      aborted,
      scope.evaluate(source, { languageName: language.name, signal }),
    ]);
    return { ...result, output: output.lines };
  } catch (thrown) {
    const error = toExtensibleError(thrown);
    const wasAborted = options?.signal?.aborted;
    const ownLine = error instanceof KindlingError ? error.line : undefined;
    setErrorLine(error, ownLine ?? (wasAborted ? undefined : scope?.getSourceLine?.(error)));
    const advice = wasAborted ? undefined : runtime?.getAdvice?.(error, source);
    if (advice) Reflect.set(error, 'message', error.message + advice);
    throw Object.assign(error, { output: output.lines }) satisfies ProgramError;
  } finally {
    finished.abort();
  }
}

function assertArguments(source: unknown, options: Partial<ExecuteOptions> | undefined): void {
  const throwArgumentError = (problem: string): never => {
    throw new ArgumentError('BAD_ARGUMENT', `runProgram ${problem}.`);
  };
  if (typeof source !== 'string')
    throwArgumentError(`needs its source as a string, but got ${describeType(source)}`);
  if (typeof options?.sc?.fork !== 'function')
    throwArgumentError('needs a SparkContext: runProgram(source, { sc })');
}

function toExtensibleError(thrown: unknown): Error {
  if (thrown instanceof Error && Object.isExtensible(thrown)) return thrown;
  return new Error(thrown instanceof Error ? thrown.message : formatValue(thrown), { cause: thrown });
}
