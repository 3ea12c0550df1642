import type { Bytes } from '../data/block-format.ts';
import type { SerializedBroadcast } from '../plan/engine.ts';
import type { PersistSpec, ResourceId } from '../plan/nodes.ts';
import type { PersistedPartition } from '../plan/task.ts';
import type { EmitEvent } from './event-bus.ts';
import { isSpilled, type MemoryManager } from './memory-manager.ts';
import type { WorkerHandle } from './worker-handle.ts';
import type { WorkerPool } from './worker-pool.ts';

/** A cached or checkpointed partition. It is stored either in `worker` or in `outputs`. */
export interface BlockStatus extends PersistedPartition {
  partition: number;
  worker?: WorkerHandle;
}

interface PersistedRdd {
  spec: PersistSpec;
  blocksByPartition: Map<number, BlockStatus>;
}

const isOnDisk = ({ outputs = [] }: BlockStatus): boolean => outputs.some(isSpilled);

/** One session's persisted partitions, `parallelize` slices and broadcasts. */
export class BlockManager {
  readonly slices = new Map<ResourceId, Bytes[]>();
  readonly broadcasts = new Map<ResourceId, SerializedBroadcast>();
  /** Keys of the blocks that running tasks are computing. Other tasks wait for them instead of recomputing. */
  readonly pendingCacheKeys = new Set<string>();
  readonly #rdds = new Map<ResourceId, PersistedRdd>();
  readonly #memory: MemoryManager;
  readonly #pool: WorkerPool;
  readonly #emit: EmitEvent;

  constructor(memory: MemoryManager, pool: WorkerPool, emit: EmitEvent) {
    this.#memory = memory;
    this.#pool = pool;
    this.#emit = emit;
  }

  /** Accepts blocks for `spec` until `removeResource(spec.id)`. */
  registerRdd(spec: PersistSpec): void {
    // A copy, since the driver releases a cache when the original is garbage-collected.
    if (!this.#rdds.has(spec.id))
      this.#rdds.set(spec.id, { spec: { ...spec }, blocksByPartition: new Map() });
  }

  /** The blocks of `spec` by partition, or `undefined` if it is not registered. */
  getBlocks(spec: PersistSpec): ReadonlyMap<number, BlockStatus> | undefined {
    return this.#rdds.get(spec.id)?.blocksByPartition;
  }

  /** Records a partition that a task on `worker` persisted. It is freed at once if `spec` is no longer registered. */
  addBlock(spec: PersistSpec, partition: number, persisted: PersistedPartition, worker: WorkerHandle): void {
    const block: BlockStatus = { ...persisted, partition, worker: persisted.outputs ? undefined : worker };
    if (block.worker?.state === 'dead') return;
    if (block.outputs) this.#memory.addData(block.outputs);
    else this.#memory.addWorkerBytes(block.bytes);
    const rdd = this.#rdds.get(spec.id);
    if (!rdd) return this.#freeBlock(block);
    rdd.blocksByPartition.set(partition, block);
    this.#emit({
      type: 'cacheAdd',
      rddId: spec.rddId,
      partition,
      level: spec.level,
      bytes: block.bytes,
      onDisk: isOnDisk(block),
      workerId: block.worker?.id,
    });
    this.#memory.reportUsage();
  }

  /** Removes the workers' copies of broadcast `id`. */
  evictBroadcast(id: ResourceId): void {
    for (const worker of this.#pool.workers) if (worker.broadcasts.delete(id)) worker.removeBlocks([id]);
  }

  /** Frees the slices, broadcast or persisted RDD `id`. An unknown `id` is ignored. */
  removeResource(id: ResourceId): void {
    this.slices.delete(id);
    if (this.broadcasts.delete(id)) this.evictBroadcast(id);
    const rdd = this.#rdds.get(id);
    if (!rdd) return;
    this.#rdds.delete(id);
    this.#removeBlocks([rdd], () => true);
    this.#memory.reportUsage();
  }

  /** The caller reports the memory usage, once for all sessions. */
  removeWorkerBlocks(worker: WorkerHandle): void {
    this.#removeBlocks(this.#rdds.values(), (block) => block.worker === worker);
  }

  /** If `loss` is `'suspected'`, checkpoint blocks are retained, because they cannot be recomputed. */
  removeSpilledBlocks(loss: 'certain' | 'suspected'): void {
    const rdds = this.#rdds.values().filter(({ spec }) => loss === 'certain' || spec.level !== 'CHECKPOINT');
    this.#removeBlocks(rdds, isOnDisk);
    this.#memory.reportUsage();
  }

  /** Frees all resources. It emits no `cacheDrop`, so that views retain the final state of a session. */
  clear(): void {
    for (const id of this.broadcasts.keys()) this.evictBroadcast(id);
    for (const { blocksByPartition } of this.#rdds.values())
      for (const block of blocksByPartition.values()) this.#freeBlock(block);
    if (this.#rdds.size > 0) this.#memory.reportUsage();
    for (const resources of [this.slices, this.broadcasts, this.#rdds]) resources.clear();
  }

  #removeBlocks(rdds: Iterable<PersistedRdd>, shouldRemove: (block: BlockStatus) => boolean): void {
    for (const { spec, blocksByPartition } of rdds) {
      for (const block of blocksByPartition.values().filter(shouldRemove)) {
        blocksByPartition.delete(block.partition);
        this.#freeBlock(block);
        this.#emit({ type: 'cacheDrop', rddId: spec.rddId, partition: block.partition, level: spec.level });
      }
    }
  }

  #freeBlock({ key, bytes, outputs = [], worker }: BlockStatus): void {
    if (!worker) return this.#memory.freeData(outputs);
    this.#memory.addWorkerBytes(-bytes);
    worker.removeBlocks([key]);
  }
}
