/** Builders for the four kinds of plan node, from which every operator is composed. */
import type { KeyedShuffleSpec, NarrowDependency, PlanNode, ShuffleSpec, Source } from '../plan/nodes.ts';
import { isSamePartitioner, type Partitioner } from '../plan/partitioner.ts';
import type { CallSite, GatherSpec, PartitionStep, RecordStep } from '../plan/steps.ts';
import { createResourceId } from './resource-id.ts';

/** A step without its call site. */
export type StepSpec = RecordStep | PartitionStep;

export interface PlanOptions {
  /** The user's call, for error messages and events. It never affects a result. */
  callSite: CallSite;
}

export interface PartitionedOptions extends PlanOptions {
  partitioner: Partitioner;
}

/** How a shuffle by key writes its records. */
type ShuffleOptions = Omit<KeyedShuffleSpec, keyof CallSite> & PlanOptions;

export function planSource(
  source: Source,
  { callSite, partitions }: PlanOptions & { partitions: number },
): PlanNode {
  return { body: { kind: 'source', source, callSite }, parents: [], partitions };
}

/** Applies `steps` to each partition of `parent`. */
export function planSteps(
  parent: PlanNode,
  steps: StepSpec[],
  { callSite, preservesPartitioning }: PlanOptions & { preservesPartitioning?: boolean },
): PlanNode {
  return {
    body: { kind: 'pipe', steps: steps.map((step) => ({ ...step, ...callSite })) },
    parents: [parent],
    partitions: parent.partitions,
    partitioner: preservesPartitioning ? parent.partitioner : undefined,
  };
}

interface GatherOptions extends PlanOptions {
  dependency?: NarrowDependency;
  /** By default, that of the first parent. */
  partitions?: number;
  partitioner?: Partitioner;
}

/** Computes each partition from several partitions of `parents`, which `dependency` selects. */
export function planGather(
  parents: PlanNode[],
  gather: GatherSpec,
  { callSite, dependency = 'oneToOne', partitions = parents[0].partitions, partitioner }: GatherOptions,
): PlanNode {
  return {
    body: { kind: 'gather', gather: { ...gather, ...callSite }, dependency },
    parents,
    partitions,
    partitioner,
  };
}

/** Shuffles pairs by `partitioner`, or without one, any records round-robin into `partitions`. */
export function planShuffle(
  parent: PlanNode,
  { callSite, ...options }: ShuffleOptions | (PlanOptions & { partitions: number }),
): PlanNode {
  const spec: ShuffleSpec = { ...options, ...callSite };
  const { partitioner } = spec;
  const partitions = partitioner ? partitioner.partitions : spec.partitions;
  return {
    body: { kind: 'shuffle', id: createResourceId(), spec },
    parents: [parent],
    partitions,
    partitioner,
  };
}

/** Returns `parent` if it already has `options.partitioner`, and otherwise shuffles it. */
export function ensurePartitioning(parent: PlanNode, options: ShuffleOptions): PlanNode {
  return isSamePartitioner(parent.partitioner, options.partitioner) ? parent : planShuffle(parent, options);
}
