import type { DependencyKind, PreviewRecord, RecordMapping, SparkEvent } from '../../index.ts';

export const MAX_RDDS = 500;
/** When the total number of traced partitions exceeds this, the oldest RDDs are evicted. */
const MAX_TRACES = 50_000;
/** A partition with a higher index retains its count but no preview. */
const MAX_PREVIEWED_PARTITIONS = 1000;

const SHORT_CIRCUIT_ACTIONS = new Set(['take', 'first', 'isEmpty']);

export interface Partition {
  count: number;
  preview: PreviewRecord[];
  computeCount: number;
  /** True if only short-circuiting actions have read the partition, so that `count` is a lower bound. */
  isCountLowerBound: boolean;
}

export interface CachedPartition {
  bytes: number;
  onDisk: boolean;
  workerId?: number;
  isCheckpoint: boolean;
  /** False after the block is lost or freed. The entry remains, so that the flow view shows that it was cached. */
  isStored: boolean;
}

export interface Rdd {
  id: number;
  operator: string;
  parents: number[];
  /** The kind of the dependency on each of `parents`. */
  dependencies: DependencyKind[];
  recordMapping?: RecordMapping;
  line?: number;
  numPartitions: number;
  /** True until the input files have been listed. `numPartitions` is 0 until then. */
  isPartitionCountUnknown: boolean;
  /** The computed partitions, by index. */
  partitions: Map<number, Partition>;
  cached: Map<number, CachedPartition>;
  /** The first stage that included this RDD. */
  stageId?: number;
}

export const isWide = ({ dependencies }: Rdd): boolean => dependencies.includes('shuffle');

export const getStoredPartitions = ({ cached }: Rdd): CachedPartition[] =>
  [...cached.values()].filter(({ isStored }) => isStored);

/** The most recent RDDs of a run, with their record counts and previews. */
export class RddGraph {
  /** In topological order. */
  readonly byId = new Map<number, Rdd>();
  evictedCount = 0;
  #traceCount = 0;
  /** The RDD ids of the result stage of each running short-circuiting job, by job id. */
  readonly #shortCircuitRddIds = new Map<number, number[]>();

  applyEvent(event: SparkEvent): void {
    if (event.type === 'rddCreate') {
      const { rddId: id, operator, parents, dependencies, recordMapping, line, numPartitions = 0 } = event;
      const isPartitionCountUnknown = event.numPartitions === undefined;
      const empty = { partitions: new Map(), cached: new Map() };
      this.#removeRdd(id);
      this.byId.set(id, {
        id,
        operator,
        parents,
        dependencies,
        recordMapping,
        line,
        numPartitions,
        isPartitionCountUnknown,
        ...empty,
      });
    } else if (event.type === 'jobStart') {
      if (SHORT_CIRCUIT_ACTIONS.has(event.action) && !event.prepares)
        this.#shortCircuitRddIds.set(event.jobId, event.stages.at(-1)!.rddIds);
      for (const { stageId, rddIds } of event.stages) {
        for (const rdd of this.findRdds(rddIds)) rdd.stageId ??= stageId;
      }
    } else if (event.type === 'jobEnd') {
      this.#shortCircuitRddIds.delete(event.jobId);
    } else if ('rddId' in event) {
      const rdd = this.byId.get(event.rddId);
      if (rdd && event.type === 'partitionTrace') this.#applyTrace(rdd, event);
      const cached = rdd?.cached.get(event.partition);
      if (cached && event.type === 'cacheDrop') cached.isStored = false;
      if (event.type === 'cacheAdd')
        rdd?.cached.set(event.partition, {
          ...event,
          isCheckpoint: event.level === 'CHECKPOINT',
          isStored: true,
        });
    }
    while (this.byId.size > MAX_RDDS || (this.#traceCount > MAX_TRACES && this.byId.size > 1)) {
      this.#removeRdd(this.byId.keys().next().value!);
      this.evictedCount++;
    }
  }

  /** Returns the RDDs for `ids`, skipping evicted ones. */
  findRdds(ids: number[]): Rdd[] {
    return ids.flatMap((id) => this.byId.get(id) ?? []);
  }

  /** Returns a copy that later events can update independently. Partitions are immutable, and so are shared. */
  cloneGraph(): RddGraph {
    const copy = new RddGraph();
    for (const [id, rdd] of this.byId)
      copy.byId.set(id, { ...rdd, partitions: new Map(rdd.partitions), cached: structuredClone(rdd.cached) });
    copy.evictedCount = this.evictedCount;
    copy.#traceCount = this.#traceCount;
    return copy;
  }

  /** Removes the line numbers of the existing RDDs, for when they refer to a source other than the visible one. */
  clearSourceLines(): void {
    for (const rdd of this.byId.values()) rdd.line = undefined;
  }

  #removeRdd(id: number): void {
    this.#traceCount -= this.byId.get(id)?.partitions.size ?? 0;
    this.byId.delete(id);
  }

  #applyTrace(
    rdd: Rdd,
    { jobId, partition, numPartitions, count, preview }: SparkEvent & { type: 'partitionTrace' },
  ): void {
    this.#traceCount -= rdd.partitions.size;
    if (rdd.numPartitions !== numPartitions) rdd.partitions.clear();
    rdd.numPartitions = numPartitions;
    rdd.isPartitionCountUnknown = false;
    const previous = rdd.partitions.get(partition);
    const computeCount = (previous?.computeCount ?? 0) + 1;
    const retainedPreview = partition < MAX_PREVIEWED_PARTITIONS ? preview : [];
    const mayShortCircuit = this.#shortCircuitRddIds.get(jobId)?.includes(rdd.id) ?? false;
    // A cached partition is always computed completely.
    const isCountLowerBound = mayShortCircuit && count > 0 && !rdd.cached.get(partition)?.isStored;
    const isPreviousMoreComplete = previous && isCountLowerBound && count <= previous.count;
    const observed = isPreviousMoreComplete
      ? previous
      : { count, preview: retainedPreview, isCountLowerBound };
    rdd.partitions.set(partition, { ...observed, computeCount });
    this.#traceCount += rdd.partitions.size;
  }
}
