import { createMapByValue } from '../../data/value-map.ts';
import { KindlingError } from '../../errors.ts';
import type {
  EvaluateOptions,
  EvaluationResult,
  LanguageRuntime,
  LanguageScope,
  ScopeOptions,
} from '../runtime.ts';
import { Bridge } from './bridge.ts';
import { getInterpreter } from './interpreter.ts';
import { createUnavailableError } from './support.ts';

const sourcesByPath = import.meta.glob<string>('./lib/**/*.py', {
  query: '?raw',
  import: 'default',
  eager: true,
});
const MODULES = Object.fromEntries(
  Object.entries(sourcesByPath).map(([path, text]) => [path.slice('./lib/'.length), text]),
);

/** A Python program raised an exception. The message is its traceback. */
class PythonError extends KindlingError {
  override name = 'PythonError';
}

interface EvaluatorResult {
  value?: unknown;
  printed?: string;
  traceback?: string;
  line?: number;
  code?: string;
}

/** `Evaluator` in `lib/kindling_driver.py`. */
interface Evaluator {
  run: { callPromising(source: string, isShell: boolean): Promise<EvaluatorResult> };
  destroy(): void;
}

function restoreMaps(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(restoreMaps);
  const entries = value?.constructor === Object && (value as { entries: unknown }).entries;
  return entries ? createMapByValue(restoreMaps(entries) as [unknown, unknown][]) : value;
}

/** A Python program's `sc` and, if the scope is persistent, its variables. */
class PythonScope implements LanguageScope {
  readonly #options: ScopeOptions;
  #started: { bridge: Bridge; evaluator: Evaluator } | undefined;

  constructor(options: ScopeOptions) {
    this.#options = options;
  }

  async evaluate(source: string, { signal }: EvaluateOptions): Promise<EvaluationResult> {
    const { bridge, evaluator } = (this.#started ??= await this.#start());
    signal?.throwIfAborted();
    bridge.isAborted = false;
    const { value, printed, traceback, line, code } = await evaluator.run.callPromising(
      source,
      this.#options.isPersistent,
    );
    // The evaluator and the bridge refer to each other, which neither language's collector can see.
    if (!this.#options.isPersistent) evaluator.destroy();
    if (traceback) throw Object.assign(new PythonError(code ?? 'PYTHON_EXCEPTION', traceback), { line });
    return { value: restoreMaps(value), printed };
  }

  cancelJobs(): void {
    this.#started?.bridge.cancelJobs();
  }

  async #start(): Promise<{ bridge: Bridge; evaluator: Evaluator }> {
    const { host, signal, assetUrl } = this.#options;
    const config = { pyodideUrl: assetUrl!, modules: MODULES };
    const pyodide = await getInterpreter(config).catch((cause: unknown) => {
      throw createUnavailableError(config.pyodideUrl, cause);
    });
    const print = (text: string, partition?: number): void =>
      this.#options.print(text, partition === undefined ? {} : { partition });
    const bridge = new Bridge(host, config, { print, signal });
    return { bridge, evaluator: pyodide.pyimport('kindling_driver').Evaluator(bridge, print) };
  }
}

export default { createScope: (options) => new PythonScope(options) } satisfies LanguageRuntime;
