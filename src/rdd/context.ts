import { getUnsupportedBrowserMessage } from '../browser-support.ts';
import { WorkerError } from '../errors.ts';
import { type Handle, TO_HANDLE } from '../closure/handle.ts';
import { resolveSettings, type SparkOptions } from './options.ts';
import type { Engine } from '../plan/engine.ts';
import type { SparkEvent } from '../plan/events.ts';
import { VERSION } from '../plan/version.ts';
import { Accumulator } from './accumulator.ts';
import { runJob } from './actions/take.ts';
import { Broadcast } from './broadcast.ts';
import {
  createArgumentError,
  requireNonEmptyString,
  requirePartitionCount,
  requireInteger,
} from './core/arguments.ts';
import { Driver, type DriverHooks } from './core/driver.ts';
import type { Lineage } from './core/lineage.ts';
import { createDriverOnlyError } from './driver-only.ts';
import * as files from './files/file-sources.ts';
import type { TextOptions } from './files/file-sources.ts';
import { FileSystem } from './files/file-system.ts';
import { union } from './operators/narrow.ts';
import * as sources from './operators/sources.ts';
import { getLineage, RDD } from './rdd.ts';
import type { Inferred, PartitionIterator } from './types.ts';
import { Scheduler } from '../scheduler/scheduler.ts';

const LOG_LEVELS = ['ALL', 'TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL', 'OFF'];

/** The internal constructor argument of a context that uses an existing scheduler. */
class ContextDependencies {
  driver!: Driver;
  appName!: string;
}

let activeContext: SparkContext | undefined;

/** The entry point. It creates RDDs, and owns the workers that compute them and the file store. */
export class SparkContext {
  /**
   * The file store.
   *
   * @example
   * await sc.fs.write('a.txt', 'hello');
   */
  readonly fs: FileSystem;
  /**
   * The `appName` option.
   *
   * @example
   * sc.appName; // => 'Kindling'
   */
  readonly appName: string;
  readonly #driver: Driver;
  /** Set only in the context that created the scheduler, and that stops it. */
  readonly #scheduler: Scheduler | undefined;
  readonly #subscriptions = new Set<() => void>();

  /**
   * Workers start when the first action needs them.
   *
   * @example
   * const own = new SparkContext({ defaultParallelism: 4 });
   * await own.range(8).getNumPartitions(); // => 4
   */
  constructor(options: SparkOptions = {}) {
    if (options instanceof ContextDependencies) {
      this.#driver = options.driver;
      this.appName = options.appName;
    } else {
      const unsupportedMessage = getUnsupportedBrowserMessage();
      if (unsupportedMessage) throw new WorkerError('BROWSER_UNSUPPORTED', unsupportedMessage);
      const settings = resolveSettings(options);
      const { defaultParallelism, trace, assetUrls } = settings;
      this.#scheduler = new Scheduler(settings);
      this.#driver = new Driver(this.#scheduler.openSession(), defaultParallelism, trace, { assetUrls });
      this.appName = settings.appName;
      // oxlint-disable-next-line no-this-alias -- getOrCreate returns the first context that is still running
      if (!activeContext || activeContext.isStopped) activeContext = this;
    }
    this.fs = new FileSystem(this.#driver.engine.files);
  }

  // Section: Life cycle

  /**
   * Returns the running context, or creates one with `options`.
   *
   * @example
   * SparkContext.getOrCreate() === SparkContext.getOrCreate(); // => true
   */
  static getOrCreate(options?: SparkOptions): SparkContext {
    return activeContext && !activeContext.isStopped ? activeContext : new SparkContext(options);
  }

  /**
   * Cancels all jobs, terminates the workers and deletes spilled data. Files are retained. Later jobs reject.
   *
   * @example
   * await sc.stop();
   * sc.isStopped; // => true
   */
  async stop(): Promise<void> {
    this.#driver.stop();
    if (!this.#driver.isFork) await (this.#scheduler?.stop() ?? this.#driver.engine.close());
    for (const unsubscribe of this.#subscriptions) unsubscribe();
  }

  /**
   * Whether `stop` has been called.
   *
   * @example
   * sc.isStopped; // => false
   */
  get isStopped(): boolean {
    return this.#driver.isStopped;
  }

  /**
   * Kindling's version.
   *
   * @example
   * console.log(sc.version);
   */
  get version(): string {
    return VERSION;
  }

  /**
   * The default partition count of `parallelize` and `range`.
   *
   * @example
   * sc.defaultParallelism; // => 2
   */
  get defaultParallelism(): number {
    return this.#driver.defaultParallelism;
  }

  /**
   * The default `minPartitions` of file inputs: `defaultParallelism`, but no more than 2.
   *
   * @example
   * sc.defaultMinPartitions; // => 2
   */
  get defaultMinPartitions(): number {
    return Math.min(this.defaultParallelism, 2);
  }

  // Section: Creating RDDs

  /**
   * An RDD of a copy of `data`, split into `numSlices` even partitions.
   *
   * @example
   * await sc.parallelize([1, 2, 3], 2).glom().collect(); // => [[1], [2, 3]]
   */
  parallelize<T extends Inferred>(data: Iterable<T>, numSlices?: number): RDD<T> {
    return this.#createRdd(sources.parallelize(this.#driver, data, numSlices ?? this.defaultParallelism));
  }

  /**
   * The integers from `start` up to but not including `end`, or with one argument, from 0 up to it.
   *
   * @example
   * await sc.range(1, 10, 3).collect(); // => [1, 4, 7]
   */
  range(start: number, end?: number, step = 1, numSlices?: number): RDD<number> {
    return this.#createRdd(
      sources.range(this.#driver, start, end, step, numSlices ?? this.defaultParallelism),
    );
  }

  /**
   * An RDD with no partitions.
   *
   * @example
   * await sc.emptyRDD().count(); // => 0
   */
  emptyRDD<T = never>(): RDD<T> {
    return this.#createRdd(sources.emptyRDD(this.#driver));
  }

  /**
   * The records of all the RDDs, in their order.
   *
   * @example
   * await sc.union([sc.range(2), sc.range(1)]).collect(); // => [0, 1, 0]
   */
  union<T>(rdds: readonly RDD<T>[]): RDD<T> {
    if (!Array.isArray(rdds)) throw createArgumentError('union', 'rdds', 'an array of RDDs', rdds);
    return this.#createRdd(
      union(
        this.#driver,
        rdds.map((rdd) => getLineage('union', rdd)),
      ),
    );
  }

  /**
   * The lines of a file, a directory, a glob or a comma-separated list of those. `.gz` files are decompressed.
   *
   * @example
   * await sc.fs.write('logs/a.log', 'one\ntwo\n');
   * await sc.textFile('logs/*.log').collect(); // => ['one', 'two']
   */
  textFile(path: string, minPartitions?: number, options: TextOptions = {}): RDD<string> {
    return this.#createRdd(
      files.textFile(this.#driver, path, minPartitions ?? this.defaultMinPartitions, options),
    );
  }

  /**
   * Each file as one `[path, text]` pair.
   *
   * @example
   * await sc.fs.write('docs/a.txt', 'hello');
   * await sc.wholeTextFiles('docs').collect(); // => [['docs/a.txt', 'hello']]
   */
  wholeTextFiles(path: string, minPartitions?: number, options: TextOptions = {}): RDD<[string, string]> {
    return this.#createRdd(
      files.wholeTextFiles(this.#driver, path, minPartitions ?? this.defaultMinPartitions, options),
    );
  }

  /**
   * Each file as one `[path, bytes]` pair.
   *
   * @example
   * await sc.fs.write('a.bin', new Uint8Array([7]));
   * await sc.binaryFiles('a.bin').collect(); // => [['a.bin', Uint8Array [7]]]
   */
  binaryFiles(path: string, minPartitions?: number): RDD<[string, Uint8Array]> {
    return this.#createRdd(files.binaryFiles(this.#driver, path, minPartitions ?? this.defaultMinPartitions));
  }

  /**
   * The records that `saveAsObjectFile` wrote.
   *
   * @example
   * await sc.range(3).saveAsObjectFile('saved');
   * await sc.objectFile('saved').collect(); // => [0, 1, 2]
   */
  objectFile<T = unknown>(path: string, minPartitions?: number): RDD<T> {
    return this.#createRdd(files.objectFile(this.#driver, path, minPartitions ?? this.defaultMinPartitions));
  }

  // Section: Shared variables

  /**
   * Sends a value to each worker once, where tasks read it as `.value`.
   *
   * @example
   * const stopWords = sc.broadcast(new Set(['a']));
   * await sc.parallelize(['a', 'fox']).filter((word) => !stopWords.value.has(word)).collect(); // => ['fox']
   */
  broadcast<T>(value: T): Broadcast<T> {
    return new Broadcast(this.#driver, value);
  }

  /**
   * A total that tasks can add to. `add` merges two values of its type, and is `+` by default.
   *
   * @example
   * const blanks = sc.accumulator(0);
   * await sc.parallelize(['a', '']).foreach((line) => line || blanks.add(1));
   * blanks.value; // => 1
   */
  accumulator<T>(initial: T, add?: (a: T, b: T) => T): Accumulator<T> {
    return new Accumulator(initial, add);
  }

  // Section: Jobs

  /**
   * Calls `f` on some partitions of an RDD, by default all, and returns one result for each.
   *
   * @example
   * await sc.runJob(sc.range(0, 6, 1, 3), (xs) => [...xs], [2]); // => [[4, 5]]
   */
  async runJob<T, U extends Inferred>(
    rdd: RDD<T>,
    f: (records: PartitionIterator<T>) => U,
    partitions?: readonly number[],
  ): Promise<U[]> {
    return runJob(getLineage('runJob', rdd), f, partitions);
  }

  /**
   * Calls `listener` with each event on jobs, stages, tasks, spills, caches and workers. Returns a function that
   * unsubscribes.
   *
   * @example
   * const unsubscribe = sc.subscribe((event) => event.type === 'jobEnd' && console.log(event.status));
   * await sc.range(3).count();
   * unsubscribe();
   */
  subscribe(listener: (event: SparkEvent) => void): () => void {
    if (typeof listener !== 'function')
      throw createArgumentError('subscribe', 'listener', 'a function', listener);
    const detach = this.#driver.engine.subscribe(listener);
    const unsubscribe = (): void => {
      this.#subscriptions.delete(unsubscribe);
      detach();
    };
    this.#subscriptions.add(unsubscribe);
    return unsubscribe;
  }

  /**
   * Rejects every running action at once, even one that is in an endless loop.
   *
   * @example
   * const job = sc.range(1e12).count().catch((error) => error.code);
   * sc.cancelAllJobs();
   * await job; // => 'JOB_CANCELLED'
   */
  cancelAllJobs(): void {
    this.#driver.cancelAll();
  }

  /**
   * Terminates the worker with this `id`, as in the events, and starts another. Jobs continue, and its cached
   * partitions are recomputed. Resolves to false if no such worker is running.
   *
   * @example
   * const cached = sc.range(4).cache();
   * await cached.count();
   * await sc.killExecutor(0);
   * await cached.count(); // => 4
   */
  async killExecutor(id: number | string): Promise<boolean> {
    return this.#driver.engine.killWorker(requireInteger('killExecutor', 'id', Number(id), 0));
  }

  /**
   * Labels the jobs that follow, in their `jobStart` events. `null` clears the label.
   *
   * @example
   * sc.setJobDescription('count the words');
   */
  setJobDescription(description: string | null): void {
    this.#driver.jobDescription = description ?? undefined;
  }

  /**
   * Accepted so that Spark programs run. Checkpoints need no directory, and none is created.
   *
   * @example
   * sc.setCheckpointDir('checkpoints');
   */
  setCheckpointDir(directory: string): void {
    requireNonEmptyString('setCheckpointDir', 'directory', directory);
  }

  /**
   * Takes Spark's level names. Kindling logs only warnings, which `ERROR`, `FATAL` and `OFF` silence.
   *
   * @example
   * sc.setLogLevel('ERROR');
   */
  setLogLevel(level: string): void {
    const levelIndex = LOG_LEVELS.indexOf(String(level).toUpperCase());
    if (levelIndex < 0)
      throw createArgumentError('setLogLevel', 'level', `one of ${LOG_LEVELS.join(', ')}`, level);
    this.#driver.showsWarnings = levelIndex <= LOG_LEVELS.indexOf('WARN');
  }

  /** @internal A child that shares this context's workers, files and events, and is cancelled and stopped independently. */
  fork({
    defaultParallelism,
    appName,
    ...hooks
  }: DriverHooks & Pick<SparkOptions, 'defaultParallelism' | 'appName'>): SparkContext {
    const parallelism = requirePartitionCount(
      'new SparkContext',
      defaultParallelism ?? this.defaultParallelism,
      'defaultParallelism',
    );
    return createContext(this.#driver.fork(parallelism, hooks), appName ?? this.appName);
  }

  /** @internal The context's session of the scheduler. */
  get engine(): Engine {
    return this.#driver.engine;
  }

  /** @internal For a front end that builds its own plans. */
  get driver(): Driver {
    return this.#driver;
  }

  /** @internal Creates a context over a session of an existing scheduler. Stopping the context closes the session. */
  static fromEngine(engine: Engine, options: SparkOptions): SparkContext {
    const { defaultParallelism, trace, appName, assetUrls } = resolveSettings(options);
    return createContext(new Driver(engine, defaultParallelism, trace, { assetUrls }), appName);
  }

  /** @internal */
  toString(): string {
    return `SparkContext(${this.appName})`;
  }

  /** @internal */
  [TO_HANDLE](variable: string): Handle {
    throw createDriverOnlyError('the SparkContext', variable);
  }

  #createRdd<T>(lineage: Lineage): RDD<T> {
    return new RDD(this, lineage);
  }
}

function createContext(driver: Driver, appName: string): SparkContext {
  return new SparkContext(Object.assign(new ContextDependencies(), { driver, appName }));
}
