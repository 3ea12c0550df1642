import {
  type DeserializationHost,
  deserializeFunction,
  getCapturedVariables,
} from '../../src/closure/deserialize.ts';
import { snapshotValue } from '../../src/data/snapshot.ts';
import type { ForeignRuntime } from '../../src/plan/foreign.ts';
import { type Effects, type InlinableSummary, NO_EFFECTS } from '../../src/plan/function-summary.ts';
import type { WorkingSizes } from '../../src/plan/limits.ts';
import { optimizations } from '../../src/plan/optimizations.ts';
import type { Fn, UserFn } from '../../src/plan/steps.ts';
import type { Task } from '../../src/plan/task.ts';
import { createBuiltin, getInlinableBuiltin } from './builtins.ts';
import { PartitionCacheWriter } from './partition-cache.ts';
import type { Arena } from '../memory/arena.ts';
import { TaskMemoryManager } from '../memory/task-memory-manager.ts';
import type { InlinableFunction } from '../pipeline/loop-step.ts';
import { postWorkerMessage, Printer } from './printer.ts';
import { ProgressReporter } from './progress.ts';
import { SharedVariables } from './shared-variables.ts';
import type { Callable } from '../pipeline/sink.ts';
import { Tracer } from '../trace/tracer.ts';

/** The state whose lifetime is one task. */
export class TaskScope {
  readonly memory: TaskMemoryManager;
  readonly printer: Printer;
  readonly variables: SharedVariables;
  readonly cacheWriter: PartitionCacheWriter;
  readonly progress = new ProgressReporter();
  readonly tracer = new Tracer();
  runtime: ForeignRuntime | undefined;
  readonly #task: Task;
  readonly #host: DeserializationHost;
  readonly #deserializedFunctions = new Map<number, Callable>();

  constructor(task: Task, sizes: WorkingSizes, arena: Arena) {
    this.#task = task;
    this.memory = new TaskMemoryManager(arena, task.memoryLimitBytes, task.spillPrefix, sizes, (bytes) =>
      postWorkerMessage({ notice: 'spill', bytes }),
    );
    this.printer = new Printer(task.partition);
    this.variables = new SharedVariables(task, this.printer);
    this.cacheWriter = new PartitionCacheWriter(this.memory);
    const { resolveHandle, warn } = this.variables;
    this.#host = { resolveHandle, warn, overrideSource: (source) => this.#findRewrittenSource(source) };
  }

  /** A user function with this task's copy of its variables, or a fresh built-in. */
  resolveFunction(fn: Fn, partition: number): Callable {
    if ('builtin' in fn) return createBuiltin(fn, partition);
    if (!this.#deserializedFunctions.has(fn.user)) {
      this.#deserializedFunctions.set(
        fn.user,
        deserializeFunction(this.#task.functions.get(fn.user)!, this.#host) as Callable,
      );
    }
    return this.#deserializedFunctions.get(fn.user)!;
  }

  /** A partition function or a comparator. If it may mutate its arguments, it gets copies of the keys. */
  resolveKeyFunction(fn: Fn, partition: number): Callable {
    const keyFunction = this.resolveFunction(fn, partition);
    return this.getEffects(fn).mayMutateInput
      ? (...keys) => keyFunction(...keys.map((key) => snapshotValue(key)))
      : keyFunction;
  }

  /** `operand` is the result of `resolveFunction`. */
  getInlinable(fn: Fn, operand: Callable): InlinableFunction | undefined {
    const inlinable = 'builtin' in fn ? getInlinableBuiltin(fn, operand) : this.#getInlinableUserFunction(fn);
    return inlinable && optimizations.tryApply('functionInlining') ? inlinable : undefined;
  }

  #getInlinableUserFunction({ user }: UserFn): InlinableFunction | undefined {
    const { payload, inlinable } = this.#task.functions.get(user)!;
    const bind = ({ node, expressionJson, helpers }: InlinableSummary): InlinableFunction => ({
      expressionJson,
      variables: getCapturedVariables(payload, node, this.#host),
      helpers: new Map(helpers.map(([name, helper]) => [name, bind(helper)])),
    });
    return inlinable && bind(inlinable);
  }

  #findRewrittenSource(source: string): string | undefined {
    const owner = this.#task.functions.values().find(({ rewrittenSources }) => rewrittenSources?.has(source));
    return owner && optimizations.tryApply('splitRewrite') ? owner.rewrittenSources!.get(source) : undefined;
  }

  getEffects(fn: Fn | undefined): Effects {
    return fn && 'user' in fn ? this.#task.functions.get(fn.user)!.effects : NO_EFFECTS;
  }

  /** A string that differs between functions whose code differs. */
  getCode(fn: Fn | undefined): string {
    if (!fn) return '';
    return 'builtin' in fn
      ? fn.builtin + (fn.builtin === 'pairWith' ? fn.argument : '')
      : this.#task.functions.get(fn.user)!.code;
  }
}
