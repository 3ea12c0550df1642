import { closure } from '../../closure/closure.ts';
import type { SaveTarget } from '../../plan/engine.ts';
import { type SerializedError, serializeError } from '../../plan/serialized-error.ts';
import type { RecordMapping } from '../../plan/events.ts';
import type { ProvenanceRule } from '../../plan/nodes.ts';
import type { UserFn } from '../../plan/steps.ts';
import type { StepSpec } from '../../planner/index.ts';
import {
  type Accumulator,
  type Broadcast,
  collectWithSteps,
  countApproxDistinct,
  describeRdd,
  type DriverHooks,
  getLineage,
  getNumPartitions,
  type Lineage,
  normalizePath,
  objectFile,
  registerUserFunction,
  saveRdd,
  type SparkContext,
  TaskContext,
  toDebugString,
} from '../../rdd/frontend.ts';
import { internChunks } from './chunk-pool.ts';
import { type InterpreterConfig, TASK_RUNTIME_SOURCE } from './interpreter.ts';
import { createRddFromBatches, createNarrowRdd, PLANS, type EncodedInput, type OutputSpec } from './plans.ts';
import type { SerializedStep, Snapshot } from './task-runtime.ts';

type FileOperator = 'textFile' | 'wholeTextFiles' | 'binaryFiles';

interface CallResult {
  value?: unknown;
  error?: SerializedError;
}

const toErrorResult = (error: unknown): CallResult => ({ error: serializeError(error) });

/** The Python driver's interface to the engine. `Session.call` in `session.py` calls its methods by name. */
export class Bridge {
  /** The line of the program that is calling. */
  line: number | undefined;
  /** If set, a failed call raises `KeyboardInterrupt`, which ends the program. */
  isAborted = false;
  readonly defaultParallelism: number;
  readonly appName: string;
  readonly #rootContext: SparkContext;
  readonly #accumulatorUpdates: Accumulator<Uint8Array[]>;
  readonly #runtime: UserFn;
  readonly #serializedSteps = new WeakMap<StepSpec, SerializedStep>();
  #snapshotCount = 0;

  constructor(host: SparkContext, config: InterpreterConfig, hooks: DriverHooks) {
    const captureSourceLine = (): (() => number | undefined) => {
      const { line } = this;
      return () => line;
    };
    this.#rootContext = host.fork({ ...hooks, captureSourceLine });
    this.defaultParallelism = host.defaultParallelism;
    this.appName = host.appName;
    this.#accumulatorUpdates = this.#rootContext.accumulator<Uint8Array[]>([], (a, b) => a.concat(b));

    // Task workers contain no code for Python. It is broadcast, so each receives it once.
    const bundle = this.#rootContext.broadcast({ source: TASK_RUNTIME_SOURCE, config });
    const getRuntimeDefinition = closure(
      { bundle, updates: this.#accumulatorUpdates, tasks: TaskContext },
      (shared) => () => ({
        source: shared.bundle.value.source,
        args: [shared.bundle.value.config, shared.tasks.get(), shared.updates],
      }),
    );
    this.#runtime = registerUserFunction(getRuntimeDefinition, 'Python');
  }

  /** Returns errors as values, since Pyodide logs any thrown error that it has to convert. */
  call(method: keyof Bridge, args: unknown[]): CallResult | Promise<CallResult> {
    try {
      const value = (this[method] as (...args: unknown[]) => unknown)(...args);
      return value instanceof Promise
        ? value.then((result) => ({ value: result }), toErrorResult)
        : { value };
    } catch (error) {
      return toErrorResult(error);
    }
  }

  cancelJobs(): void {
    this.isAborted = true;
    this.#rootContext.cancelAllJobs();
  }

  createContext(defaultParallelism: number): SparkContext {
    return this.#rootContext.fork({ defaultParallelism });
  }

  callContextMethod(
    sc: SparkContext,
    method: 'setLogLevel' | 'setJobDescription' | 'cancelAllJobs',
    value: string,
  ): void {
    sc[method](value);
  }

  stopContext(sc: SparkContext): Promise<void> {
    return sc.stop();
  }

  writeFile(path: string, content: Uint8Array<ArrayBuffer>): Promise<void> {
    return this.#rootContext.fs.write(path, content);
  }

  /** Lists the file at `path`, or the files in that directory and its subdirectories. */
  async listFiles(path: string): Promise<string[]> {
    return this.#rootContext.driver.engine.files.paths(normalizePath('open', path));
  }

  async readFile(path: string): Promise<ArrayBuffer> {
    return (await this.#rootContext.fs.readBlob(path)).arrayBuffer();
  }

  async removeFile(path: string): Promise<void> {
    await this.#rootContext.fs.remove(path);
  }

  createBroadcast(pickle: Uint8Array): Broadcast<Uint8Array> {
    return this.#rootContext.broadcast(pickle);
  }

  releaseBroadcast(broadcast: Broadcast<Uint8Array>, method: 'unpersist' | 'destroy'): Promise<void> {
    return broadcast[method]();
  }

  /** Returns the pickled accumulator updates since the last call. */
  takeAccumulatorUpdates(): Uint8Array[] {
    return this.#accumulatorUpdates.value.splice(0);
  }

  createStep(
    inputFormat: SerializedStep['inputFormat'],
    outputFormat: SerializedStep['outputFormat'],
  ): StepSpec {
    const serializedStep: SerializedStep = { inputFormat, outputFormat };
    const getStep = closure(serializedStep, (copy) => () => copy);
    const step: StepSpec = {
      op: 'foreign',
      fn: registerUserFunction(getStep, 'Python'),
      runtime: this.#runtime,
    };
    this.#serializedSteps.set(step, serializedStep);
    return step;
  }

  createSnapshot(pickle: Uint8Array, broadcasts: Snapshot['broadcasts']): Snapshot {
    return { id: this.#snapshotCount++, chunks: internChunks(pickle), broadcasts };
  }

  assignSnapshot(steps: StepSpec[], snapshot: Snapshot): void {
    steps.forEach((step, index) => Object.assign(this.#serializedSteps.get(step)!, { snapshot, index }));
  }

  createSourceRdd(sc: SparkContext, operator: string, slices: Uint8Array[][], decode: StepSpec): Lineage {
    return createRddFromBatches(sc.driver, operator, slices, decode);
  }

  createFileRdd(sc: SparkContext, operator: FileOperator, path: string, minPartitions?: number): Lineage {
    return getLineage(operator, sc[operator](path, minPartitions));
  }

  createPickleFileRdd(
    sc: SparkContext,
    decode: StepSpec,
    path: string,
    minPartitions = sc.defaultMinPartitions,
  ): Lineage {
    return objectFile(sc.driver, path, minPartitions, decode);
  }

  createNarrowRdd(
    operator: string,
    link: ProvenanceRule,
    recordMapping: RecordMapping | undefined,
    parent: Lineage,
    decode: StepSpec,
  ): Lineage {
    return createNarrowRdd({ operator, link, recordMapping, decode }, parent);
  }

  createPlannedRdd(
    name: keyof typeof PLANS,
    operator: string,
    link: ProvenanceRule,
    recordMapping: RecordMapping | undefined,
    decode: StepSpec,
    ...inputs: never[]
  ): Lineage {
    return (PLANS[name] as (output: OutputSpec, ...inputs: never[]) => Lineage)(
      { operator, link, recordMapping, decode },
      ...inputs,
    );
  }

  persist(lineage: Lineage, inMemory: boolean, onDisk: boolean): void {
    const diskOnlyLevel = onDisk ? 'DISK_ONLY' : undefined;
    lineage.persist(inMemory ? (onDisk ? 'MEMORY_AND_DISK' : 'MEMORY_ONLY') : diskOnlyLevel);
  }

  /** Returns a promise only if the count depends on files that have not been listed yet. */
  getNumPartitions(lineage: Lineage): number | Promise<number> {
    const { partitions } = lineage.node;
    return Number.isNaN(partitions) ? getNumPartitions(lineage) : partitions;
  }

  describeRdd(lineage: Lineage): string {
    return describeRdd(lineage);
  }

  toDebugString(lineage: Lineage): Promise<string> {
    return toDebugString(lineage);
  }

  collect(name: string, [lineage, step]: EncodedInput, partitions?: number[]): Promise<Uint8Array[]> {
    return collectWithSteps(lineage, name, [step], partitions);
  }

  countApproxDistinct([lineage, decode]: EncodedInput, relativeSD: number): Promise<number> {
    return countApproxDistinct(this.createNarrowRdd('map', 'latest', 'map', lineage, decode), relativeSD);
  }

  save(
    name: string,
    [lineage, step]: EncodedInput,
    path: string,
    format: SaveTarget['format'],
  ): Promise<void> {
    return saveRdd(lineage, name, path, format, [step]);
  }
}
