import type { SparkContext } from '../index.ts';
import { Runner, type RunnerOptions, type RunOptions, type RunResult } from '../program/runner/index.ts';
import type { OutputLog } from './output/output-log.ts';
import { RunState } from './run-state.ts';

export interface SessionOptions extends Omit<RunnerOptions, 'onEvent'> {
  /** An existing log to append to. */
  output?: OutputLog;
}

export interface SessionRunOptions extends Omit<RunOptions, 'onOutput'> {
  /** Awaited before the run, for example to download input files. A rejection fails the run with its message. */
  prepare?: (signal: AbortSignal) => Promise<unknown>;
}

/** A runner, with the state of its latest run. */
export class Session extends RunState {
  readonly runner: Runner;
  readonly #isPersistentScope: boolean;
  #runController: AbortController | undefined;

  constructor(sc: SparkContext, { output, ...options }: SessionOptions = {}) {
    super(output);
    this.#isPersistentScope = options.isPersistentScope ?? false;
    this.runner = new Runner(sc, { ...options, onEvent: (event) => this.activity.applyEvent(event) });
  }

  /** Stops any active run, then runs `source`. Never rejects. */
  async run(source: string, { prepare, ...options }: SessionRunOptions = {}): Promise<RunResult> {
    const stopping = this.isRunning ? this.stop() : undefined;
    const controller = (this.#runController = new AbortController());
    this.markStarted();
    await stopping;
    if (!this.#isPersistentScope) {
      this.output.clear();
      this.activity.startRun();
    }

    let result: RunResult;
    try {
      await this.downloadAssets(this.runner, options.language, controller.signal);
      await prepare?.(controller.signal);
      controller.signal.throwIfAborted();
      result = await this.runner.run(source, {
        ...options,
        onOutput: (entries) => this.output.addEntries(entries),
      });
    } catch (error) {
      result = controller.signal.aborted
        ? { status: 'stopped' }
        : { status: 'failed', error: error as Error };
      if (result.error) this.output.addEntries([{ kind: 'error', text: result.error.message }]);
    }
    if (controller !== this.#runController) return result;

    if (result.status === 'stopped') {
      const text = this.#isPersistentScope ? 'Stopped. Variables and cached RDDs are gone.' : 'Stopped.';
      this.output.addEntries([{ kind: 'note', text }]);
    }
    this.markFinished(result);
    return result;
  }

  async stop(): Promise<void> {
    this.#runController?.abort();
    await this.runner.stop();
    // The next driver numbers its RDDs from 0 again.
    if (this.#isPersistentScope) this.activity.startRun();
  }

  dispose(): Promise<void> {
    this.#runController?.abort();
    return this.runner.dispose();
  }
}
