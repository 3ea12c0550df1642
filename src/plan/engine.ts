import type { SerializedFunction } from '../closure/serialized-function.ts';
import type { Bytes } from '../data/block-format.ts';
import type { FileStore } from '../storage/files.ts';
import type { AnalyzedFunction } from './function-summary.ts';
import type { EventBody, SparkEvent } from './events.ts';
import type { SerializedError } from './serialized-error.ts';
import type { ResourceId, PlanNode } from './nodes.ts';

export interface JobFunctions {
  /** By the id in a plan's `UserFn`. */
  byId: Map<number, AnalyzedFunction>;
  /** The broadcasts that they capture. */
  broadcastIds: ResourceId[];
}

/** A block that holds a broadcast's value, or a function that returns it. */
export type SerializedBroadcast = Bytes | SerializedFunction;

export interface SaveTarget {
  outputDirectory: string;
  format: 'text' | 'objects';
}

export interface Job {
  /** Chosen by the driver, for `cancelJob`. */
  key: string;
  action: string;
  /** The operator that needs this job before the action can start, as a sort needs a sample of its keys. */
  prepares?: string;
  description?: string;
  /** Parents before children, so that cloning never recurses. The last one is computed. */
  nodes: PlanNode[];
  partitions: number[];
  /** Omits those behind shuffles and caches that an earlier job completed. See `JobCallbacks.serializeFunctions`. */
  functions: JobFunctions;
  /** Writes the records to the file store instead of returning them. */
  save?: SaveTarget;
}

export type AccumulatorUpdate = [id: string, value: Bytes];

export interface JobOutcome {
  /** The blocks of each partition in `Job.partitions`. */
  results: Bytes[][];
  /** In stage and partition order. A failed job has those of the tasks that succeeded. */
  updates: AccumulatorUpdate[];
  /** The size of the shuffle output and persisted partitions that the job added to its session. */
  storedBytes: number;
  failure?: SerializedError;
}

/** A line that a task printed, or a warning, which has no partition. */
export interface PrintedLine {
  text: string;
  partition?: number;
}

/** What the scheduler calls in the driver while a job runs. */
export interface JobCallbacks {
  /** Receives the job's lines in stage and partition order. */
  print: (lines: PrintedLine[]) => void;
  /** Adds the omitted functions `ids`, whose output must be computed again, and returns all. Calls never overlap. */
  serializeFunctions: (ids: Set<number>) => JobFunctions | Promise<JobFunctions>;
}

/**
 * One driver's session of the scheduler. Apart from the callbacks, everything is plain data, so a driver
 * in a worker can use it through Comlink.
 */
export interface Engine {
  readonly files: FileStore;
  /** Never rejects. */
  runJob(job: Job, callbacks: JobCallbacks): Promise<JobOutcome>;
  cancelJob(jobKey: string): void;
  putSlices(id: ResourceId, slices: Bytes[]): void;
  putBroadcast(id: ResourceId, value: SerializedBroadcast): void;
  /** Drops the workers' copies of a broadcast. They are sent again when needed. */
  evictBroadcast(id: ResourceId): void;
  releaseResource(id: ResourceId): void;
  /** Delivers an event that originates in the driver to the subscribers. */
  postEvent(event: EventBody): void;
  subscribe(listener: (event: SparkEvent) => void): () => void;
  killWorker(workerId: number): boolean | Promise<boolean>;
  /** Cancels the running jobs and frees all resources. Later jobs fail. */
  close(): Promise<void>;
}
