/**
 * The plan builders that every language shares. Each takes its parents' nodes and returns a new node. None checks a
 * user's arguments, changes its inputs or runs a job.
 */
export * from './by-key.ts';
export * from './dependencies.ts';
export * from './narrow.ts';
export {
  type PartitionedOptions,
  type PlanOptions,
  planShuffle,
  planSource,
  planSteps,
  type StepSpec,
} from './nodes.ts';
export * from './partitioners.ts';
export * from './range-bounds.ts';
export * from './resource-id.ts';
export * from './sets.ts';
export * from './sorting.ts';
