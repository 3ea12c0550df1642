export { closure } from './closure/closure.ts';
export { SparkContext } from './rdd/context.ts';
export * from './errors.ts';
export type { SparkOptions } from './rdd/options.ts';
export type {
  PreviewRecord,
  RecordMapping,
  RecordRef,
  SparkEvent,
  StageInfo,
  TaskInfo,
  TaskMetrics,
} from './plan/events.ts';
export type { DependencyKind } from './plan/nodes.ts';
export type { Accumulator } from './rdd/accumulator.ts';
export type { Stats } from './rdd/actions/statistics.ts';
export type { Broadcast } from './rdd/broadcast.ts';
export type { TextOptions } from './rdd/files/file-sources.ts';
export type { FileContent, FileInfo, FileSystem } from './rdd/files/file-system.ts';
export { RDD } from './rdd/rdd.ts';
export { StorageLevel } from './rdd/storage-level.ts';
export { TaskContext } from './rdd/task-context.ts';
export type { Pair, PartitionerInfo, PartitionFunc, PartitionIterator } from './rdd/types.ts';
