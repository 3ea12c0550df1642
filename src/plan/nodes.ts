import type { Bytes } from '../data/block-format.ts';
import type { StoredFile } from '../storage/files.ts';
import type { Partitioner } from './partitioner.ts';
import type { CallSite, Gather, Step } from './steps.ts';

/** Identifies a resource that the scheduler stores for a driver: source data, a broadcast, a shuffle or a cache. */
export type ResourceId = string;

/** A split owns the lines or blocks that start in `(start, end]`, and the first one owns byte 0. */
export interface FileSplit {
  file: StoredFile;
  start: number;
  end: number;
}

export type FileFormat =
  | { format: 'lines'; encoding: string }
  | { format: 'wholeText'; encoding: string }
  | { format: 'binary' | 'objects' };

/** The format of a source's files, and their total size. */
export type FileScan = FileFormat & { totalBytes: number };

export type Source =
  | { from: 'range'; start: number; step: number; length: number }
  | { from: 'driver'; id: ResourceId }
  | ({ from: 'files'; splits: FileSplit[][] } & FileScan);

/** Maps each partition of a gather node to the parent partitions that it reads. */
export type NarrowDependency =
  /** Each parent's partition with the same index. */
  | 'oneToOne'
  /** The parents' partitions, concatenated. */
  | 'range'
  /** Consecutive partitions of one parent. */
  | 'coalesced'
  /** Each partition of one parent with each of the other. */
  | 'cartesian';

/** How an RDD's partitions depend on those of one parent. */
export type DependencyKind = NarrowDependency | 'shuffle';

/**
 * How a shuffle assigns records to partitions. Without `preservesOrder`, order is preserved only among records with
 * equal keys. `bucketBounds` are a range partitioner's bounds plus intermediate ones, from the same sample: a statistic
 * that the optimizer may use.
 */
export type ShuffleSpec = CallSite &
  (
    | {
        partitioner: Partitioner;
        partitionByFirstElement?: boolean;
        preservesOrder?: boolean;
        bucketBounds?: Bytes;
      }
    | { partitioner?: undefined; partitions: number }
  );

export type KeyedShuffleSpec = Extract<ShuffleSpec, { partitioner: Partitioner }>;

/** A checkpoint is stored by the page, so that it outlives any worker. */
export type PersistLevel = 'MEMORY_ONLY' | 'MEMORY_AND_DISK' | 'DISK_ONLY' | 'CHECKPOINT';

/** Requests that a node's partitions be persisted when they are computed. */
export interface PersistSpec {
  id: ResourceId;
  level: PersistLevel;
  rddId: number;
}

/** How a trace finds the sources of an RDD's record. */
export type ProvenanceRule =
  /** The one parent record read last. After a sort or a round-robin shuffle, the one that was moved to its index. */
  | 'latest'
  /** The record read last from each parent. */
  | 'zipped'
  | 'cartesian'
  /** All that were read since the previous output. */
  | 'consumed'
  /** By the key that the operator gave it, which is its first element, or the record itself. */
  | 'sameKey'
  | 'sameRecord';

/** Identifies the user's RDD whose records a node produces. */
export interface RddInfo {
  id: number;
  operator: string;
  parents: number[];
  link: ProvenanceRule;
}

export type NodeBody =
  | { kind: 'source'; source: Source; callSite: CallSite }
  | { kind: 'pipe'; steps: Step[] }
  | { kind: 'gather'; gather: Gather; dependency: NarrowDependency }
  | { kind: 'shuffle'; id: ResourceId; spec: ShuffleSpec }
  /** A node whose checkpoint is complete and whose lineage is truncated. */
  | { kind: 'checkpointed' };

/** One node of the lineage, as plain data. `partitions` is `NaN` until the files upstream have been listed. */
export interface PlanNode {
  body: NodeBody;
  parents: PlanNode[];
  partitions: number;
  partitioner?: Partitioner;
  rdd?: RddInfo;
  cache?: PersistSpec;
  checkpoint?: PersistSpec;
}

/** The parts of a node's body that implement a user's call. */
export function getCallSites({ body }: PlanNode): CallSite[] {
  if (body.kind === 'pipe') return body.steps;
  if (body.kind === 'gather') return [body.gather];
  return body.kind === 'shuffle' ? [body.spec] : [];
}

/**
 * The resources that the scheduler stores for a node between jobs: its cache, its checkpoint and its shuffle output.
 */
export function getResources({ body, cache, checkpoint }: PlanNode): { id: ResourceId }[] {
  return [cache, checkpoint, body.kind === 'shuffle' ? body : undefined].filter((resource) => !!resource);
}

/** The bounds of slice `index` when `length` items are divided into `count` slices, as in Spark. */
export function getSliceBounds(length: number, count: number, index: number): [start: number, end: number] {
  const getBound = (i: number): number => Number((BigInt(i) * BigInt(length)) / BigInt(count));
  return [getBound(index), getBound(index + 1)];
}

/** The parent partitions that one partition of a gather reads. */
export function getParentPartitions(
  node: PlanNode,
  dependency: NarrowDependency,
  index: number,
): [PlanNode, number][] {
  const [left, right] = node.parents;
  switch (dependency) {
    case 'oneToOne':
      return node.parents.map((parent) => [parent, index]);
    case 'cartesian':
      return [
        [left, Math.floor(index / right.partitions)],
        [right, index % right.partitions],
      ];
    case 'coalesced': {
      const [start, end] = getSliceBounds(left.partitions, node.partitions, index);
      return Array.from({ length: end - start }, (_, i) => [left, start + i]);
    }
    case 'range': {
      let parent = 0;
      while (index >= node.parents[parent].partitions) index -= node.parents[parent++].partitions;
      return [[node.parents[parent], index]];
    }
  }
}

export const isGzip = (path: string): boolean => /\.gz$/i.test(path);
