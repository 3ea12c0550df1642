/**
 * What a language needs from this directory to implement its own RDD class: it builds plans with `src/planner`, wraps
 * them in lineages, and runs actions on those. The package does not export this module.
 */
export type { Accumulator } from './accumulator.ts';
export { describeRdd, getNumPartitions, toDebugString } from './actions/debug-string.ts';
export { countApproxDistinct } from './actions/statistics.ts';
export type { Broadcast } from './broadcast.ts';
export type { SparkContext } from './context.ts';
export { collectWithSteps } from './core/action.ts';
export { requirePartitionCount } from './core/arguments.ts';
export type { Driver, DriverHooks } from './core/driver.ts';
export { collectTop, sampleRangeBounds } from './core/driver-ordering.ts';
export { deriveRdd, Lineage } from './core/lineage.ts';
export type { RddDescription } from './core/rdd-definition.ts';
export { registerUserFunction } from './core/user-functions.ts';
export { objectFile } from './files/file-sources.ts';
export { normalizePath } from './files/paths.ts';
export { saveRdd } from './files/save.ts';
export { getLineage } from './rdd.ts';
export { TaskContext } from './task-context.ts';
