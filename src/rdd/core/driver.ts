import type { Bytes } from '../../data/block-format.ts';
import type { CancelledError } from '../../errors.ts';
import { createContextStoppedError, createJobCancelledError } from '../../plan/lifecycle-errors.ts';
import type { Engine, PrintedLine } from '../../plan/engine.ts';
import type { ResourceId, Source } from '../../plan/nodes.ts';
import { createResourceId } from '../../planner/index.ts';

export interface DriverHooks {
  /** Cancels this driver's jobs, now and later. */
  signal?: AbortSignal;
  /** Receives what tasks print, and warnings, which have no partition. */
  print?: (line: string, partition?: number) => void;
  /** The options that locate the assets of languages, by option name. The engine only passes them on. */
  assetUrls?: Record<string, string | undefined>;
  /** Captures the program's current position. The result computes its line lazily, since reading a stack is slow. */
  captureSourceLine?: () => (() => number | undefined) | undefined;
}

interface Cancellable {
  readonly driver: Driver;
  cancel(error: CancelledError): void;
}

/** The state that a driver shares with its forks. */
interface SharedDriverState {
  nextRddId: number;
  runningActions: Set<Cancellable>;
}

const registeredResources = new WeakSet<object>();
const releaseRegistry = new FinalizationRegistry<{ engine: WeakRef<Engine>; id: ResourceId }>(
  ({ engine, id }) => {
    engine.deref()?.releaseResource(id);
  },
);

/** One context's connection to the engine: its settings, its output, and the actions that it may cancel. */
export class Driver {
  readonly engine: Engine;
  readonly defaultParallelism: number;
  readonly trace: boolean;
  readonly hooks: DriverHooks;
  readonly sharedState: SharedDriverState;
  jobDescription: string | undefined;
  showsWarnings = true;
  readonly #parent: Driver | undefined;
  #isStopped = false;

  constructor(
    engine: Engine,
    defaultParallelism: number,
    trace: boolean,
    hooks: DriverHooks = {},
    parent?: Driver,
  ) {
    this.engine = engine;
    this.defaultParallelism = defaultParallelism;
    this.trace = trace;
    this.hooks = hooks;
    this.#parent = parent;
    this.sharedState = parent?.sharedState ?? { nextRddId: 0, runningActions: new Set() };
  }

  get isFork(): boolean {
    return this.#parent !== undefined;
  }

  get isStopped(): boolean {
    return this.#isStopped || (this.#parent?.isStopped ?? false);
  }

  fork(defaultParallelism: number, hooks: DriverHooks): Driver {
    return new Driver(this.engine, defaultParallelism, this.trace, { ...this.hooks, ...hooks }, this);
  }

  assertRunning(): void {
    if (this.isStopped) throw createContextStoppedError();
    if (this.hooks.signal?.aborted) throw createJobCancelledError();
  }

  /** Cancels the actions of this driver and of its forks. */
  cancelAll(error = createJobCancelledError()): void {
    for (const action of this.sharedState.runningActions)
      if (action.driver.#descendsFrom(this)) action.cancel(error);
  }

  stop(): void {
    this.#isStopped = true;
    this.cancelAll(createContextStoppedError());
  }

  /** Stores one block for each partition in the engine, until the returned source is garbage-collected. */
  putSlices(slices: Bytes[]): Source {
    const source = { from: 'driver', id: createResourceId() } as const;
    this.engine.putSlices(source.id, slices);
    this.releaseWhenUnreachable(source);
    return source;
  }

  /** Releases the engine's resource `resource.id` when `resource` is garbage-collected. */
  releaseWhenUnreachable(resource: { id: ResourceId }): void {
    if (registeredResources.has(resource)) return;
    registeredResources.add(resource);
    releaseRegistry.register(resource, { engine: new WeakRef(this.engine), id: resource.id });
  }

  readonly print = (lines: PrintedLine[]): void => {
    for (const { text, partition } of lines) {
      if (partition === undefined && !this.showsWarnings) continue;
      if (this.hooks.print) this.hooks.print(text, partition);
      else if (partition === undefined) console.warn(text);
      else console.log(text);
    }
  };

  #descendsFrom(ancestor: Driver): boolean {
    return this === ancestor || (this.#parent !== undefined && this.#parent.#descendsFrom(ancestor));
  }
}
