import type { Bytes } from '../data/block-format.ts';
import type { AccumulatorUpdate, PrintedLine, SaveTarget, SerializedBroadcast } from './engine.ts';
import type { PreviewRecord, RecordSources, TaskMetrics } from './events.ts';
import type { SerializedError } from './serialized-error.ts';
import type { WorkingSizes } from './limits.ts';
import type { FileScan, FileSplit, ResourceId, PersistLevel, RddInfo, ShuffleSpec } from './nodes.ts';
import type { SentFunctions } from './function-transport.ts';
import type { AnalyzedFunction } from './function-summary.ts';
import type { PartitionedStep, PhysicalPlan } from './physical-plan.ts';
import type { Optimization } from './optimizations.ts';
import type { CallSite, Gather, Step } from './steps.ts';

/** Concatenated blocks, in memory or in a range of a Blob. */
export type Segment = Bytes | { blob: Blob; start: number; end: number };

/** The blocks of several partitions in one buffer or Blob. `partitions[i]` spans `offsets[i]` to `offsets[i + 1]`. */
export interface PartitionedData {
  data: Bytes | Blob;
  /** The indexes of the partitions that have blocks, in ascending order. */
  partitions: Uint32Array;
  offsets: Uint32Array;
  /** Its key in the spill store, if it is there. */
  spillKey?: string;
  /** Only with tracing. The marks of the whole map task that wrote it. */
  marks?: RecordMark[];
}

/** The key of a record in a map output, and its reduce partition. */
export type ShuffledKey = Pick<RecordMark, 'key' | 'partition'>;

/** Identifies a record of an operator's input that derives from previewed records. See `MarkedRecords`. */
export interface RecordMark extends RecordSources {
  key: unknown;
  /** In a shuffle, its reduce partition. If that is unknown, every reduce task receives the mark. */
  partition?: number;
  /** In a reduce task, the index of the segment at which the data of its map task starts. */
  segmentIndex?: number;
}

/** The origin of an input's records. */
export type InputSource = CallSite &
  (
    | { op: 'range'; start: number; step: number; length: number }
    | ({ op: 'files'; splits: FileSplit[] } & FileScan)
    /** In a `keyed` block each record is a key and a value. A traced shuffle has `marks`. */
    | { op: 'blocks'; segments: Segment[]; keyed: boolean; marks?: RecordMark[] }
    /** A partition in this worker's cache. */
    | { op: 'cached'; key: string }
    /** Computes its single input in full, persists it, and reads it back. */
    | { op: 'persist'; key: string; level: PersistLevel }
    | Gather
  );

/** The number of records in the preview of a partition. */
export const PREVIEW_RECORD_COUNT = 8;

/** Counts and previews an RDD's records. `isCountOnly` is set where they are read from a cache. */
export interface TraceStep {
  op: 'tap';
  rdd: RddInfo;
  numPartitions: number;
  isCountOnly: boolean;
}

/** The logical operator tree of one partition. */
export interface TaskInput {
  source: InputSource;
  inputs: TaskInput[];
  steps: PartitionedStep<Step | TraceStep>[];
}

/** The first operation on the records of a shuffle. */
export type ShuffleConsumer = Step['op'] | Gather['op'] | undefined;

export type TaskOutput =
  | { to: 'driver'; operator: string }
  | { to: 'shuffle'; spec: ShuffleSpec; consumer: ShuffleConsumer }
  | { to: 'file'; operator: string; format: SaveTarget['format'] };

export interface Task extends PhysicalPlan {
  /** Unique among the tasks of one scheduler. */
  id: number;
  jobId: number;
  stageId: number;
  partition: number;
  attempt: number;
  /** The optimizer rules that changed its plan. */
  appliedRules: Optimization[];
  functions: Map<number, AnalyzedFunction>;
  /** The bytes of blocks that it may buffer or return in memory. */
  memoryLimitBytes: number;
  /** The prefix of all its spill keys. */
  spillPrefix: string;
}

/** Tasks of one stage that are sent to a worker in one message. The worker runs them in order. */
export interface TaskBatch<Functions = Task['functions']> {
  tasks: Omit<Task, 'functions'>[];
  functions: Functions;
  /** The broadcasts that the tasks need and that this worker lacks. */
  broadcasts: [ResourceId, SerializedBroadcast][];
}

/** A worker starts no further task of a batch after this duration. */
export const BATCH_TIMEOUT_MS = 20;

/** A shorter buffer is copied between threads, which costs less than a transfer. */
export const MIN_TRANSFER_BYTES = 4096;

/** A partition that a task has persisted. Without `outputs` it is stored in the worker. */
export interface PersistedPartition {
  key: string;
  bytes: number;
  outputs?: PartitionedData[];
}

export interface TracedPartition {
  rddId: number;
  partition: number;
  numPartitions: number;
  count: number;
  preview: PreviewRecord[];
}

export interface TaskResult {
  /** For the driver. */
  blocks: Bytes[];
  /** For a shuffle or a file. */
  outputs: PartitionedData[];
  persisted: PersistedPartition[];
  updates: AccumulatorUpdate[];
  traces: TracedPartition[];
  appliedOptimizations: Optimization[];
  metrics: Omit<TaskMetrics, 'shuffleReadBytes'>;
}

export type TaskReply = { result: TaskResult; failure?: undefined } | { failure: SerializedError };

export interface BatchReply {
  /** For the tasks that the worker started, in order, except those that a `replies` message has reported. */
  replies: TaskReply[];
  /** The mean duration of the tasks that the worker started. */
  taskDurationMs: number;
  input?: ArrayBuffer;
}

/** Posted by a worker during a task. These share Comlink's port, so they arrive before the task's reply. */
export type WorkerMessage =
  /** For the earlier tasks of the batch. It precedes the running task's first message. */
  | { notice: 'replies'; replies: TaskReply[] }
  | { notice: 'print'; lines: PrintedLine[] }
  | { notice: 'progress'; fraction: number }
  | { notice: 'spill'; bytes: number }
  | { notice: 'closing' };

export interface WorkerSetup {
  sizes: WorkingSizes;
  /** For tests. See `MemoryPool`. */
  poisonsReleasedMemory: boolean;
  disabledOptimizations: readonly Optimization[];
  workerCount: number;
  /** The total capacity of the text caches of all workers. */
  textCacheBytes: number;
  /** A Web Lock that the worker holds until it exits, so that the page can detect a crash. */
  livenessLockName: string;
}

/** The first reply of a task worker or a driver worker. */
export interface WorkerHandshake {
  version: string;
  /** Whether its Content Security Policy lets it compile functions. */
  canCompile: boolean;
}

/** The methods that a task worker exposes through Comlink. */
export interface TaskWorkerApi {
  start(setup: WorkerSetup): Promise<WorkerHandshake & { holdsLock: boolean }>;
  /** `input` contains the tasks' in-memory segments, if it is transferred, and is transferred back for reuse. */
  run(batch: TaskBatch<SentFunctions>, input?: ArrayBuffer): Promise<BatchReply>;
  /** Must be called before a task that reads a gzip file. */
  installZlib(script: string): void;
  readCached(key: string): Bytes[] | undefined;
  /** Drops cached partitions and broadcasts. */
  removeBlocks(keys: string[]): void;
}
