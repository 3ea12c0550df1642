import { CancelledError } from '../../errors.ts';
import type { SparkContext, SparkEvent } from '../../index.ts';
import { deserializeError, setErrorLine } from '../../plan/serialized-error.ts';
import { type AssetUrls, resolveAssetUrl } from '../../languages/language.ts';
import { loadLanguage } from '../../languages/load-language.ts';
import { getLanguage } from '../../languages/registry.ts';
import type { SchedulerSession } from '../../scheduler/session.ts';
import { DriverProcess } from './driver-process.ts';
import type { FileAccess } from './file-access.ts';
import type { OutputEntry } from './protocol.ts';

export { getErrorLine } from '../../plan/serialized-error.ts';
export type { FileAccess };
export type { OutputEntry, Table, TextEntry } from './protocol.ts';

export interface RunnerOptions {
  /** Reuses one driver, with its variables and caches, for all runs until `stop`, as a shell does. */
  isPersistentScope?: boolean;
  /** By default, that of the context. */
  defaultParallelism?: number;
  /** A self-hosted build of `workers/driver-worker.ts`, for pages whose policy forbids the inline one. */
  driverUrl?: string;
  /** They take precedence over the context's options of the same names. */
  assetUrls?: AssetUrls;
  /** Receives the events of this runner's RDDs and jobs and of the shared workers, but not those of other runners. */
  onEvent?: (event: SparkEvent) => void;
  /** Called for each file that a program reads or writes. */
  onFileAccess?: (access: FileAccess) => void;
}

export interface RunOptions {
  /** The `name` of a registered language. */
  language?: string;
  /** Receives all output in batches of bounded size: lines, hints, the value and any error. */
  onOutput?: (entries: OutputEntry[]) => void;
  /** Copies the value and all printed lines to the page, in `RunResult`. */
  returnsResult?: boolean;
}

export interface RunResult {
  status: 'succeeded' | 'failed' | 'stopped';
  error?: Error & { line?: number };
  /** With `returnsResult`. A value that cannot be structured-cloned is replaced by its formatted text. */
  value?: unknown;
  /** With `returnsResult`. */
  output?: string[];
}

const STOPPED = new CancelledError('JOB_CANCELLED', 'The program was stopped.');
const isWorkerEvent = ({ type }: SparkEvent): boolean => type === 'workerStart' || type === 'workerEnd';

/**
 * Runs programs in a driver worker, on the workers and files of a context in the page. Any number of runners may
 * share one context, and stopping one leaves the others alone.
 */
export class Runner {
  readonly #sc: SparkContext;
  readonly #options: RunnerOptions;
  readonly #unsubscribe: () => void;
  #process: DriverProcess | undefined;
  #onOutput: RunOptions['onOutput'];
  #queue: Promise<unknown> = Promise.resolve();
  #stopCount = 0;

  constructor(sc: SparkContext, options: RunnerOptions = {}) {
    this.#sc = sc;
    this.#options = options;
    // Workers also start and exit between runs, when there is no driver.
    this.#unsubscribe = sc.subscribe((event) => isWorkerEvent(event) && options.onEvent?.(event));
  }

  /** Whether the latest driver has exited, so that the next run starts without its variables. */
  get hasDriverExited(): boolean {
    return this.#process?.hasEnded ?? false;
  }

  /** Starts the driver ahead of the next run. */
  prepare(): void {
    this.#ensureProcess();
  }

  /** Starts the context's task workers ahead of their first job. */
  startWorkers(): void {
    this.#engine.scheduler.startWorkers();
  }

  /** Downloads a language's assets, if it has any, ahead of a run. Rejects first if the browser cannot run it. */
  async downloadAssets(
    languageName: string | undefined,
    onProgress: (fraction: number) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const language = getLanguage(languageName);
    language.assertSupported?.();
    const { assets } = language;
    await assets?.download(resolveAssetUrl(assets, this.#assetUrls), onProgress, signal);
  }

  /** Runs a program after all queued ones. Never rejects. */
  run(source: string, options: RunOptions = {}): Promise<RunResult> {
    const stopCount = this.#stopCount;
    const result = this.#queue.then((): RunResult | Promise<RunResult> =>
      stopCount === this.#stopCount ? this.#runProgram(source, options) : { status: 'stopped' },
    );
    this.#queue = result;
    return result;
  }

  /** Terminates the running program, cancels the queued ones, and frees their resources. */
  async stop(): Promise<void> {
    this.#stopCount++;
    await this.#process?.end(STOPPED);
  }

  dispose(): Promise<void> {
    this.#unsubscribe();
    return this.stop();
  }

  async #runProgram(
    source: string,
    { language: languageName, onOutput, returnsResult = false }: RunOptions,
  ): Promise<RunResult> {
    const { isPersistentScope = false } = this.#options;
    const process = this.#ensureProcess();
    this.#onOutput = onOutput;
    if (!isPersistentScope) process.resetSession();
    let keepsDriver = isPersistentScope;
    try {
      const language = getLanguage(languageName);
      keepsDriver ||= language.reusesDriver ?? false;
      const { failure, ...result } = await process.run({
        source,
        language: await loadLanguage(language, this.#assetUrls),
        isPersistentScope,
        returnsResult,
      });
      return failure
        ? { status: 'failed', error: deserializeError(failure), ...result }
        : { status: 'succeeded', ...result };
    } catch (thrown) {
      if (thrown === STOPPED) return { status: 'stopped' };
      const error = setErrorLine(thrown as Error, undefined);
      onOutput?.([{ kind: 'error', text: error.message }]);
      return { status: 'failed', error };
    } finally {
      if (!keepsDriver || process.hasEnded) await process.end(STOPPED);
    }
  }

  /** A context in the page always has a local session. */
  get #engine(): SchedulerSession {
    return this.#sc.engine as SchedulerSession;
  }

  get #assetUrls(): AssetUrls {
    const overrides = Object.entries(this.#options.assetUrls ?? {}).filter(([, url]) => url !== undefined);
    return { ...this.#sc.driver.hooks.assetUrls, ...Object.fromEntries(overrides) };
  }

  #ensureProcess(): DriverProcess {
    if (this.#process && !this.#process.hasEnded) return this.#process;
    const { defaultParallelism = this.#sc.defaultParallelism, driverUrl, onEvent } = this.#options;
    const { scheduler, files } = this.#engine;
    return (this.#process = new DriverProcess(() => scheduler.openSession(files), {
      defaultParallelism,
      appName: this.#sc.appName,
      baseUrl: globalThis.document?.baseURI ?? location.href,
      driverUrl,
      onEvent: (event) => isWorkerEvent(event) || onEvent?.(event),
      onFileAccess: this.#options.onFileAccess,
      onOutput: (entries) => this.#onOutput?.(entries),
    }));
  }
}
