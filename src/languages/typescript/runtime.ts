import { capture, type Capture } from '../../closure/capture.ts';
import { compileProgramScripts } from '../../closure/stack.ts';
import * as kindling from '../../index.ts';
import type {
  EvaluateOptions,
  EvaluationResult,
  LanguageRuntime,
  LanguageScope,
  ScopeOptions,
} from '../runtime.ts';
import { CAPTURE_NAME } from './add-captures.ts';
import { compileProgram, type Dialect, STATE_NAME } from './compile.ts';
import { createProgramConsole } from './console.ts';
import { Evaluation } from './evaluation.ts';
import { getLanguageHint } from './syntax-hints.ts';

type ContextOptions = ConstructorParameters<typeof kindling.SparkContext>[0];

export const TYPESCRIPT_RUNTIME: LanguageRuntime = {
  createScope: (options) => new TypeScriptScope(options),
  // Another language's `words = sc.textFile(path)` is valid syntax, and fails only at its first undeclared name.
  getAdvice: (error, source) => (error instanceof ReferenceError ? getLanguageHint(source) : undefined),
};

/** A program's `sc`, its `console`, the package's exports and, if the scope is persistent, its top-level variables. */
class TypeScriptScope implements LanguageScope {
  readonly #options: ScopeOptions;
  readonly #variables: Record<string, unknown> = Object.create(null);
  readonly #exports: Record<string, unknown>;
  readonly #contexts: kindling.SparkContext[] = [];
  #latestEvaluation: Evaluation | undefined;

  constructor(options: ScopeOptions) {
    this.#options = options;
    this.#exports = { ...kindling, SparkContext: this.#createContextClass() };
    const console = createProgramConsole(options.print);
    Object.assign(this.#variables, this.#exports, { sc: this.#forkContext(), console });
  }

  async evaluate(source: string, { languageName, signal }: EvaluateOptions): Promise<EvaluationResult> {
    const { scriptName, state } = (this.#latestEvaluation = new Evaluation(this.#exports));
    const { hoisted, body, topLevelNames } = compileProgram(
      source,
      languageName as Dialect,
      Object.keys(this.#exports),
      this.#options.isPersistent,
    );
    const bodies = (hoisted ? [hoisted, body] : [body]).map((statements) => this.#wrapStatements(statements));
    const scripts = await compileProgramScripts(scriptName, [CAPTURE_NAME, STATE_NAME], bodies);
    signal?.throwIfAborted();
    for (const name of topLevelNames) if (!(name in this.#variables)) this.#variables[name] = undefined;
    const captureInScope = (target: object, read: Capture['read'], location: string): object =>
      capture(target, read, location, this.#variables);
    await Promise.all(scripts.map((script) => script(captureInScope, state, this.#variables)));
    return { value: await state.value };
  }

  getSourceLine(error: Error): number | undefined {
    return this.#latestEvaluation?.getSourceLine(error);
  }

  cancelJobs(): void {
    for (const context of this.#contexts) context.cancelAllJobs();
  }

  /** Returns the body of a script that starts `statements`. Its third argument is the variables. */
  #wrapStatements(statements: string): string {
    // Looking names up through `with` is slow, but lets an earlier function see a later declaration.
    const prelude = this.#options.isPersistent
      ? 'with (arguments[2])'
      : `let { ${Object.keys(this.#variables).join()} } = arguments[2];`;
    return `${prelude} return (async () => { 'use strict'; ${statements}\n})();`;
  }

  #forkContext(options: ContextOptions = {}): kindling.SparkContext {
    const context = this.#options.host.fork({
      defaultParallelism: options.defaultParallelism,
      appName: options.appName,
      signal: this.#options.signal,
      print: (line, partition) => this.#options.print(line, partition === undefined ? {} : { partition }),
      captureSourceLine: () => this.#latestEvaluation?.captureCallSite(),
    });
    this.#contexts.push(context);
    return context;
  }

  /** A `SparkContext` whose instances are children of the host. */
  #createContextClass(): typeof kindling.SparkContext {
    const getOrCreate = (options?: ContextOptions): kindling.SparkContext =>
      (options ? undefined : this.#contexts.findLast((context) => !context.isStopped)) ??
      this.#forkContext(options);
    return new Proxy(kindling.SparkContext, {
      construct: (_target, [options]) => this.#forkContext(options),
      get: (target, key) => (key === 'getOrCreate' ? getOrCreate : Reflect.get(target, key)),
    });
  }
}
