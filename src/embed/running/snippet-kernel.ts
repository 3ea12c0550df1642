import type { SparkContext } from '../../index.ts';
import type { ExecuteOptions, Kernel } from '../../notebook/kernel.ts';
import type { AssetUrls } from '../../languages/registry.ts';
import { getErrorLine, Runner, type RunResult } from '../../program/runner/index.ts';
import { Activity } from '../../ui/activity/activity.ts';
import type { RunState } from '../../ui/run-state.ts';
import type { Declaration } from '../declaration.ts';
import { provideFiles } from './input-files.ts';
import { createIsolatedContext, getSelfHostedUrl } from './shared-workers.ts';

interface ValidSnippetInput extends Pick<Declaration, 'language' | 'partitions' | 'files' | 'setup'> {
  source: string;
}

/** `declarationError` is the message for an element whose attributes or children are invalid. */
export type SnippetInput = ValidSnippetInput | { source: string; declarationError: string };

export interface SnippetRunContext {
  state: RunState;
  returnsResult: boolean;
}

interface SnippetKernelOptions {
  partitions: number;
  assetUrls: AssetUrls;
  isPersistentScope: boolean;
}

export function describeFailure(subject: string, error: Error): string {
  const line = getErrorLine(error);
  return `${subject} failed${line ? ` at its line ${line}` : ''}: ${error.message}`;
}

/** One driver worker and one in-memory file store, on the page's shared task workers. */
export class SnippetKernel implements Kernel<SnippetInput, SnippetRunContext> {
  readonly #sc: SparkContext;
  readonly #runner: Runner;
  /** The activity of the latest run, which receives the events. */
  #activity = new Activity();

  constructor({ partitions, ...options }: SnippetKernelOptions) {
    this.#sc = createIsolatedContext(partitions);
    this.#runner = new Runner(this.#sc, {
      ...options,
      driverUrl: getSelfHostedUrl('driver.js'),
      onEvent: (event) => this.#activity.applyEvent(event),
    });
  }

  get hasLostState(): boolean {
    return this.#runner.hasDriverExited;
  }

  async executeInput(
    input: SnippetInput,
    { context: { state, returnsResult }, isPrerequisite, signal }: ExecuteOptions<SnippetRunContext>,
  ): Promise<RunResult> {
    if ('declarationError' in input) throw new Error(input.declarationError);
    const { source, language, files, setup } = input;
    // Each run has its own copy, so that a snippet's views never show the RDDs of later snippets.
    if (state.activity !== this.#activity) state.activity.copyFrom(this.#activity);
    this.#activity = state.activity;

    await state.downloadAssets(this.#runner, language, signal);
    await provideFiles(this.#sc, files, signal);
    // Set-up code is a separate program, so that the visible code keeps its line numbers.
    for (const setupSource of setup) {
      signal.throwIfAborted();
      const { error } = await this.#runner.run(setupSource, { language });
      if (error?.name === 'WorkerError') throw error;
      if (error) throw new Error(describeFailure('The set-up code', error), { cause: error });
    }
    signal.throwIfAborted();
    if (isPrerequisite) return this.#runner.run(source, { language });

    state.activity.rdds.clearSourceLines();
    return this.#runner.run(source, {
      language,
      returnsResult,
      onOutput: (entries) => state.output.addEntries(entries),
    });
  }

  dispose(): void {
    void this.#runner.dispose();
    void this.#sc.stop();
  }
}
