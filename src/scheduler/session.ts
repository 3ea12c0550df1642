import type { Bytes } from '../data/block-format.ts';
import type { Engine, Job, JobCallbacks, JobOutcome, SerializedBroadcast } from '../plan/engine.ts';
import type { EventBody, SparkEvent } from '../plan/events.ts';
import { createContextStoppedError, createJobCancelledError } from '../plan/lifecycle-errors.ts';
import type { ResourceId } from '../plan/nodes.ts';
import { serializeError } from '../plan/serialized-error.ts';
import type { FileStore } from '../storage/files.ts';
import { ActiveJob } from './active-job.ts';
import { BatchSizer } from './batch-sizer.ts';
import { BlockManager } from './block-manager.ts';
import { EventBus } from './event-bus.ts';
import { MapOutputTracker } from './map-output-tracker.ts';
import type { Scheduler } from './scheduler.ts';
import type { Services, SharedServices } from './services.ts';
import type { WorkerHandle } from './worker-handle.ts';

interface SessionOptions {
  files: FileStore;
  isTraced: boolean;
  /** Called when the last job has ended, before the session's data is freed. */
  onClose: () => void;
}

/**
 * One driver's use of a scheduler. It owns the driver's jobs, blocks, map outputs and events, so RDD, job and stage
 * ids need only be unique within it. Its subscribers also receive the scheduler's worker and memory events.
 */
export class SchedulerSession implements Engine {
  readonly scheduler: Scheduler;
  readonly files: FileStore;
  readonly #events = new EventBus();
  readonly #jobs = new Map<string, { activeJob: ActiveJob; outcome: Promise<JobOutcome> }>();
  readonly #services: Services;
  readonly #onClose: () => void;
  #closing: Promise<void> | undefined;

  constructor(scheduler: Scheduler, shared: SharedServices, { files, isTraced, onClose }: SessionOptions) {
    const { emit } = this.#events;
    this.scheduler = scheduler;
    this.files = files;
    this.#onClose = onClose;
    this.#services = {
      ...shared,
      files,
      emit,
      blockManager: new BlockManager(shared.memory, shared.pool, emit),
      mapOutputTracker: new MapOutputTracker(shared.memory),
      batchSizer: new BatchSizer(),
      nextIds: { job: 0, stage: 0 },
      isTraced,
    };
  }

  async runJob(job: Job, callbacks: JobCallbacks): Promise<JobOutcome> {
    if (this.#closing)
      return {
        results: [],
        updates: [],
        storedBytes: 0,
        failure: serializeError(createContextStoppedError()),
      };
    const activeJob = new ActiveJob(job, callbacks, this.#services);
    const outcome = activeJob.run().finally(() => this.#jobs.delete(job.key));
    this.#jobs.set(job.key, { activeJob, outcome });
    return outcome;
  }

  cancelJob(jobKey: string): void {
    this.#jobs.get(jobKey)?.activeJob.cancel(createJobCancelledError());
  }

  putSlices(id: ResourceId, slices: Bytes[]): void {
    this.#services.blockManager.slices.set(id, slices);
  }

  putBroadcast(id: ResourceId, value: SerializedBroadcast): void {
    this.#services.blockManager.broadcasts.set(id, value);
  }

  evictBroadcast(id: ResourceId): void {
    this.#services.blockManager.evictBroadcast(id);
  }

  releaseResource(id: ResourceId): void {
    this.#services.blockManager.removeResource(id);
    this.#services.mapOutputTracker.unregisterShuffle(id);
  }

  postEvent(event: EventBody): void {
    this.#events.emit(event);
  }

  subscribe(listener: (event: SparkEvent) => void): () => void {
    return this.#events.subscribe(listener);
  }

  killWorker(workerId: number): boolean {
    return this.scheduler.killWorker(workerId);
  }

  /** Running jobs fail with `reason`. */
  close(reason = createJobCancelledError()): Promise<void> {
    if (this.#closing) return this.#closing;
    const jobs = [...this.#jobs.values()];
    for (const { activeJob } of jobs) activeJob.cancel(reason);
    return (this.#closing = Promise.allSettled(jobs.map(({ outcome }) => outcome)).then(() => {
      this.#onClose();
      this.#services.blockManager.clear();
      this.#services.mapOutputTracker.clear();
    }));
  }

  handleWorkerExit(worker: WorkerHandle): void {
    this.#services.blockManager.removeWorkerBlocks(worker);
  }

  handleSiteDataCleared(): void {
    this.#services.mapOutputTracker.removeSpilledOutputs();
    this.#services.blockManager.removeSpilledBlocks('certain');
    for (const { activeJob } of this.#jobs.values()) activeJob.restart();
  }
}
