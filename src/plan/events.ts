import type { DependencyKind, PersistLevel } from './nodes.ts';
import type { Optimization } from './optimizations.ts';

export interface StageInfo {
  stageId: number;
  /** The operator whose shuffle this stage writes, or the action. */
  name: string;
  kind: 'shuffle' | 'result';
  numTasks: number;
  /** Its output already exists, or a cached descendant makes it unnecessary. */
  skipped: boolean;
  /** The RDDs that it computes or reads, upstream first. */
  rddIds: number[];
  parentIds: number[];
}

export interface TaskInfo {
  jobId: number;
  stageId: number;
  partition: number;
  /** 0 for the first attempt. */
  attempt: number;
  /** The argument of `killExecutor`. A replacement worker reuses the id of the one that it replaces. */
  workerId: number;
}

export interface TaskMetrics {
  shuffleReadBytes: number;
  shuffleWriteBytes: number;
  shuffleWriteRecords: number;
  spilledBytes: number;
}

/** Points to one record of one partition. */
export interface RecordRef {
  rddId: number;
  partition: number;
  index: number;
}

export interface RecordSources {
  /** Parent records that it came from. An operator that shuffles, sorts or groups lists only those in a preview. */
  from: RecordRef[];
  /** Set if it also came from records that `from` does not list. */
  hasMoreSources?: boolean;
}

export interface PreviewRecord extends RecordSources {
  /** The formatted record, truncated if it is long. */
  text: string;
}

/** How many records an RDD derives from each parent record. The first three also preserve partition and order. */
export type RecordMapping =
  /** Exactly one. */
  | 'map'
  /** The record itself, or none. */
  | 'filter'
  /** Any number. */
  | 'flatMap'
  /** Any number, in any partition, depending on its matches in the other parent. */
  | 'match';

export type EventBody =
  | {
      type: 'jobStart';
      jobId: number;
      action: string;
      /** The operator that needs this job before the action can start, as a sort needs a sample of its keys. */
      prepares?: string;
      description?: string;
      stages: StageInfo[];
    }
  | { type: 'jobEnd'; jobId: number; status: 'succeeded' | 'failed' | 'cancelled'; error?: string }
  | { type: 'stageStart'; jobId: number; stageId: number; numTasks: number }
  | { type: 'stageEnd'; jobId: number; stageId: number; status: 'succeeded' | 'failed' }
  | ({ type: 'taskStart' } & TaskInfo)
  /** `lost` means that its worker exited, and that the task will be retried. */
  | ({
      type: 'taskEnd';
      status: 'succeeded' | 'failed' | 'lost' | 'cancelled';
      metrics?: TaskMetrics;
      /** @internal */
      appliedOptimizations?: Optimization[];
    } & TaskInfo)
  /** How much of a job is done, from 0 to 1, running tasks included. */
  | { type: 'progress'; jobId: number; fraction: number }
  | ({ type: 'spill'; bytes: number } & TaskInfo)
  /** `workerId` is the worker that holds it. Without one, the page or IndexedDB does. */
  | {
      type: 'cacheAdd';
      rddId: number;
      partition: number;
      level: PersistLevel;
      bytes: number;
      onDisk: boolean;
      workerId?: number;
    }
  | { type: 'cacheDrop'; rddId: number; partition: number; level: PersistLevel }
  /** The current size of shuffle and cache data. */
  | { type: 'memory'; memoryBytes: number; diskBytes: number; budgetBytes: number }
  | { type: 'workerStart'; workerId: number }
  | { type: 'workerEnd'; workerId: number; reason: string }
  | { type: 'filesChange' }
  /**
   * Only with `trace`. `line` is its line number in a program's source, and `stack` the stack trace of its creation.
   */
  | {
      type: 'rddCreate';
      rddId: number;
      operator: string;
      parents: number[];
      /** The parents whose records reach it through a shuffle. */
      shuffled: number[];
      /** The kind of its dependency on each of `parents`, as planned. */
      dependencies: DependencyKind[];
      recordMapping?: RecordMapping;
      /** As planned, which a sort may lower. Unknown until an action has listed the files upstream. */
      numPartitions?: number;
      line?: number;
      stack?: string;
    }
  /** Only with `trace`. `count` is less than the partition's size if an action such as `take` stopped early. */
  | {
      type: 'partitionTrace';
      jobId: number;
      rddId: number;
      partition: number;
      numPartitions: number;
      count: number;
      preview: PreviewRecord[];
    };

/** What `SparkContext.subscribe` delivers. `time` is in milliseconds since the epoch. */
export type SparkEvent = EventBody & { time: number };
