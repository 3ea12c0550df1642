import { DEFAULT_MEMORY_BYTES, WORKING_SIZES, type WorkingSizes } from '../plan/limits.ts';
import type { Optimization } from '../plan/optimizations.ts';
import {
  createArgumentError,
  requireBoolean,
  requireNonEmptyString,
  requireNumberInRange,
  requirePartitionCount,
  requireInteger,
} from './core/arguments.ts';
import type { SchedulerOptions } from '../scheduler/scheduler.ts';

/** The options of `new SparkContext`. */
export interface SparkOptions {
  /** The number of Web Workers that run tasks. By default, one for each core. */
  workers?: number;
  /** The default partition count of `parallelize` and `range`. By default, `workers`. */
  defaultParallelism?: number;
  /** The budget for shuffle and cache data over all workers, above which it spills to IndexedDB. By default, 512 MiB. */
  memoryBytes?: number;
  /** Names the file store, so that sites on one origin have separate files. */
  store?: string;
  /** Adds each RDD, and a preview of each computed partition, to the events. */
  trace?: boolean;
  /** A label for this context. By default, `'Kindling'`. */
  appName?: string;
  /** A self-hosted copy of `dist/worker.js`, for pages whose Content Security Policy forbids the inline worker. */
  workerUrl?: string | URL;
  /** The directory that serves the files of the npm package `pyodide`, for Python programs. By default, `pyodide/` beside the page. */
  pyodideUrl?: string | URL;
  /** @internal */
  workingSizes?: Partial<WorkingSizes>;
  /** @internal */
  poisonsReleasedMemory?: boolean;
  /** @internal */
  disabledOptimizations?: readonly Optimization[];
}

export interface Settings extends SchedulerOptions {
  defaultParallelism: number;
  appName: string;
  assetUrls: Record<string, string | undefined>;
}

const MAX_WORKERS = 256;
const INTERNAL_NAMES = ['workingSizes', 'poisonsReleasedMemory', 'disabledOptimizations'];
const OPTION_NAMES = [
  'workers',
  'defaultParallelism',
  'memoryBytes',
  'store',
  'trace',
  'appName',
  'workerUrl',
  'pyodideUrl',
];

export function resolveSettings(options: SparkOptions): Settings {
  const operator = 'new SparkContext';
  if (typeof options !== 'object' || options === null) {
    throw createArgumentError(
      operator,
      'options',
      'an object such as { workers: 2 }',
      options,
      'There is no master URL.',
    );
  }
  const unknownName = Object.keys(options).find(
    (name) => !OPTION_NAMES.includes(name) && !INTERNAL_NAMES.includes(name),
  );
  if (unknownName)
    throw createArgumentError(operator, 'each option', `one of ${OPTION_NAMES.join(', ')}`, unknownName);

  const { workers = globalThis.navigator?.hardwareConcurrency || 2, memoryBytes = DEFAULT_MEMORY_BYTES } =
    options;
  if (!(typeof memoryBytes === 'number' && memoryBytes > 0))
    throw createArgumentError(operator, 'memoryBytes', 'a number above 0', memoryBytes);
  return {
    workers: requireNumberInRange(
      operator,
      'workers',
      requireInteger(operator, 'workers', workers, 1),
      1,
      MAX_WORKERS,
    ),
    defaultParallelism: requirePartitionCount(
      operator,
      options.defaultParallelism ?? workers,
      'defaultParallelism',
    ),
    memoryBytes,
    store: requireNonEmptyString(operator, 'store', options.store ?? 'default'),
    trace: requireBoolean(operator, 'trace', options.trace ?? false),
    appName: options.appName ?? 'Kindling',
    workerUrl: options.workerUrl?.toString(),
    assetUrls: { pyodideUrl: options.pyodideUrl?.toString() },
    sizes: { ...WORKING_SIZES, ...options.workingSizes },
    poisonsReleasedMemory: !!options.poisonsReleasedMemory,
    disabledOptimizations: options.disabledOptimizations ?? [],
  };
}
