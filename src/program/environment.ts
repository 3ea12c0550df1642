import type { SparkContext } from '../index.ts';
import type { LanguageRuntime, LanguageScope, ScopeOptions } from '../languages/runtime.ts';
import type { OutputBuffer } from './output-buffer.ts';

/** What the programs of one `ProgramScope`, or a single program, run in: a scope for each runtime that they use. */
export class Environment {
  readonly host: SparkContext;
  readonly #options: Pick<ScopeOptions, 'isPersistent' | 'signal'>;
  readonly #scopes = new Map<LanguageRuntime, LanguageScope>();
  #latestOutput: OutputBuffer | undefined;

  constructor(host: SparkContext, options: Pick<ScopeOptions, 'isPersistent' | 'signal'>) {
    this.host = host;
    this.#options = options;
  }

  /** Returns the scope of `runtime`, and directs all later printing to `output`. */
  enterScope(runtime: LanguageRuntime, assetUrl: string | undefined, output: OutputBuffer): LanguageScope {
    this.#latestOutput = output;
    if (!this.#scopes.has(runtime)) {
      const print: ScopeOptions['print'] = (text, detail = {}) => this.#latestOutput!.print(text, detail);
      this.#scopes.set(runtime, runtime.createScope({ ...this.#options, host: this.host, assetUrl, print }));
    }
    return this.#scopes.get(runtime)!;
  }

  cancelJobs(): void {
    for (const scope of this.#scopes.values()) scope.cancelJobs();
  }
}
