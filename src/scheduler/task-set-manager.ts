import { WorkerError } from '../errors.ts';
import { optimize } from '../optimizer/optimize.ts';
import { createJobCancelledError } from '../plan/lifecycle-errors.ts';
import type { Job, JobFunctions, PrintedLine } from '../plan/engine.ts';
import type { TaskInfo } from '../plan/events.ts';
import { deserializeError } from '../plan/serialized-error.ts';
import { LIMITS } from '../plan/limits.ts';
import type { BatchReply, Task, TaskBatch, TaskReply, TaskResult, WorkerMessage } from '../plan/task.ts';
import { removeSpillBelow } from '../storage/spill.ts';
import type { JobPrinter } from './job-printer.ts';
import { loadInputs } from './load-inputs.ts';
import type { TaskSource } from './worker-pool.ts';
import type { Services } from './services.ts';
import { toStageError } from './retryable-stage-error.ts';
import type { Stage } from './stages.ts';
import { TaskPlan } from './task-plan.ts';
import type { WorkerHandle } from './worker-handle.ts';

/** How long a cancelled task may run before its worker is terminated, which loses the worker's cache. */
const CANCEL_TIMEOUT_MS = 100;
/** Chromium lets a terminated worker run on for two seconds, and it may spill in that time. */
const SPILL_CLEANUP_DELAY_MS = 3000;
/**
 * A worker searches the first `workerCount * LOOK_AHEAD` pending partitions for one where `partition % workerCount ===
 * workerId`.
 */
const LOOK_AHEAD = 8;
/** A batch takes no further task once the `inputSize` of its tasks exceeds this. */
const MAX_BATCH_INPUT_SIZE = 2 ** 20;

/** Task ids name spills, so they are unique across sessions. */
let nextTaskId = 0;

/** The part of a job that its task sets use. */
export interface TaskSetOwner {
  readonly jobId: number;
  readonly job: Job;
  readonly printer: JobPrinter;
  /** Reduced for the rest of the job after a storage failure. */
  readonly taskMemoryLimitBytes: number;
  /** Returns serialized functions that include all of `ids`. */
  getFunctions(ids: Set<number>): Promise<JobFunctions>;
  /** If it throws, the stage fails. */
  handleTaskResult(stage: Stage, partition: number, result: TaskResult): void;
  /** `runningProgress` is the sum of the completed fractions of the running tasks. */
  reportProgress(runningProgress: number): void;
}

interface TaskAttempt {
  info: TaskInfo;
  plan: TaskPlan;
  worker: WorkerHandle;
  allocation: Pick<Task, 'id' | 'memoryLimitBytes' | 'spillPrefix'>;
  fraction: number;
  /** Whether its `taskStart` has been emitted. */
  isStarted: boolean;
  print?: (lines: PrintedLine[]) => void;
}

/** Runs one task for each given partition of a stage, on the worker that caches its input. Retries lost tasks. */
export class TaskSetManager implements TaskSource {
  readonly #done = Promise.withResolvers<void>();
  readonly #stage: Stage;
  readonly #owner: TaskSetOwner;
  readonly #services: Services;
  readonly #pendingPartitions: Set<number>;
  readonly #runningAttempts = new Set<TaskAttempt>();
  readonly #failureCounts = new Map<number, number>();
  readonly #preferredWorkers = new Map<number, WorkerHandle>();
  #isFinished = false;

  constructor(stage: Stage, partitions: number[], owner: TaskSetOwner, services: Services) {
    this.#stage = stage;
    this.#owner = owner;
    this.#services = services;
    this.#pendingPartitions = new Set(partitions);
  }

  get pendingTaskCount(): number {
    return this.#pendingPartitions.size;
  }

  run(): Promise<void> {
    if (this.#pendingPartitions.size === 0) return Promise.resolve();
    this.#services.pool.addSource(this);
    return this.#done.promise;
  }

  resourceOffer(worker: WorkerHandle): Promise<void> | undefined {
    const { blockManager, batchSizer, pool } = this.#services;
    const batch: TaskAttempt[] = [];
    let taskKind = '';
    let batchSize = 1;
    let inputSize = 0;
    try {
      for (const partition of this.#getCandidatePartitions(worker)) {
        const preferredWorker = this.#preferredWorkers.get(partition);
        // The preference may be stale. Only a busy worker is certain to be offered this partition later.
        if (preferredWorker?.state === 'busy') continue;
        const plan = new TaskPlan(this.#stage.node, partition, this.#services);
        const cacheWorker = plan.cacheReads[0]?.block.worker ?? worker;
        if (cacheWorker !== worker) this.#preferredWorkers.set(partition, cacheWorker);
        else if (!plan.cacheWrites.keys().some((key) => blockManager.pendingCacheKeys.has(key))) {
          if (batch.length === 0) {
            taskKind = this.#getTaskKind(plan);
            // After a loss tasks are sent singly, so that a further loss counts for the task that caused it.
            if (this.#failureCounts.size === 0)
              batchSize = batchSizer.getBatchSize(taskKind, this.#pendingPartitions.size, pool.size);
          }
          batch.push(this.#createAttempt(partition, plan, worker, batchSize));
          if (batch.length === batchSize || (inputSize += plan.inputSize) > MAX_BATCH_INPUT_SIZE) break;
        }
      }
    } catch (error) {
      this.abort(error as Error);
    }
    return batch.length > 0 ? this.#runBatch(batch, taskKind) : undefined;
  }

  abort(error: Error): void {
    if (this.#isFinished) return;
    this.#markFinished();
    for (const attempt of this.#runningAttempts) {
      if (attempt.isStarted) this.#services.emit({ type: 'taskEnd', status: 'cancelled', ...attempt.info });
      setTimeout(
        () => this.#runningAttempts.has(attempt) && attempt.worker.kill('its task was cancelled'),
        CANCEL_TIMEOUT_MS,
      );
    }
    this.#done.reject(error);
  }

  /** Yields the worker's own partitions first, whose text may be in its text cache, and then all pending ones. */
  *#getCandidatePartitions({ id }: WorkerHandle): Generator<number, void> {
    const { size } = this.#services.pool;
    for (const partition of this.#pendingPartitions.values().take(size * LOOK_AHEAD))
      if (partition % size === id) yield partition;
    yield* this.#pendingPartitions;
  }

  #markFinished(): void {
    this.#isFinished = true;
    this.#pendingPartitions.clear();
    this.#services.pool.removeSource(this);
  }

  /**
   * Equal for tasks that should take a similar time. Those of different jobs match only if their inputs have about the
   * same size, their functions capture nothing, and any worker suits them.
   */
  #getTaskKind({ inputSize, functionIds, hasLocality }: TaskPlan): string {
    const { name, stageId } = this.#stage.info;
    let taskKind = `${hasLocality ? stageId : name} ${Math.clz32(inputSize) >> 2}`;
    for (const id of functionIds) taskKind += ` ${this.#owner.job.functions.byId.get(id)?.name ?? stageId}`;
    return taskKind;
  }

  #createAttempt(partition: number, plan: TaskPlan, worker: WorkerHandle, batchSize: number): TaskAttempt {
    const { blockManager, memory, pool, spillPrefix } = this.#services;
    const info = {
      jobId: this.#owner.jobId,
      stageId: this.#stage.info.stageId,
      partition,
      attempt: this.#failureCounts.get(partition) ?? 0,
      workerId: worker.id,
    };
    const id = nextTaskId++;
    const memoryLimitBytes = memory.acquireTaskMemory(
      pool.size * batchSize,
      this.#owner.taskMemoryLimitBytes,
      this.#stage.output.to === 'file',
    );
    const allocation = { id, memoryLimitBytes, spillPrefix: `${spillPrefix}/${id}` };
    const attempt = { info, plan, worker, allocation, fraction: 0, isStarted: false };
    this.#pendingPartitions.delete(partition);
    this.#runningAttempts.add(attempt);
    for (const key of plan.cacheWrites.keys()) blockManager.pendingCacheKeys.add(key);
    return attempt;
  }

  /** Removes each attempt from `batch` when it ends. Only the first one that remains counts as running. */
  async #runBatch(batch: TaskAttempt[], taskKind: string): Promise<void> {
    const endAttempts = (replies: (TaskReply | Error)[]): void => {
      for (const reply of replies) this.#endAttempt(batch.shift()!, reply);
    };
    this.#startAttempt(batch[0]);
    const reply = await this.#launchBatch(batch, (message) => {
      if (message.notice === 'replies') endAttempts(message.replies);
      this.#startAttempt(batch[0]);
      if (!this.#isFinished) this.#handleMessage(batch[0], message);
    }).catch((error: Error) => error);
    if (!(reply instanceof Error)) this.#services.batchSizer.addDuration(taskKind, reply.taskDurationMs);
    endAttempts(reply instanceof Error ? [reply] : reply.replies);
    for (const attempt of batch) this.#endAttempt(attempt);
  }

  #startAttempt(attempt: TaskAttempt): void {
    if (attempt.isStarted || this.#isFinished) return;
    const { info } = attempt;
    attempt.isStarted = true;
    if (!this.#stage.shuffle?.reportedPartitions.has(info.partition))
      attempt.print = this.#owner.printer.startAttempt(info.partition);
    this.#services.emit({ type: 'taskStart', ...info });
  }

  /** Without a `reply`, the worker did not report the task, and its partition is pending again. */
  #endAttempt(attempt: TaskAttempt, reply?: TaskReply | Error): void {
    const { blockManager, memory } = this.#services;
    const { info, plan, worker, allocation } = attempt;
    if (reply) this.#startAttempt(attempt);
    this.#runningAttempts.delete(attempt);
    for (const key of plan.cacheWrites.keys()) blockManager.pendingCacheKeys.delete(key);
    memory.releaseTaskMemory(allocation.memoryLimitBytes);

    if (reply ? reply instanceof Error || reply.failure || this.#isFinished : worker.state === 'dead') {
      worker.removeBlocks([...plan.cacheWrites.keys()]);
      void removeSpillBelow(allocation.spillPrefix);
      // A deleted Blob counts against the quota while the worker has a reference to it, even an uncollected one.
      if (!(reply instanceof Error) && reply?.failure?.fields.code === 'STORAGE_FULL')
        worker.kill('storage is full');
      if (worker.state === 'dead')
        setTimeout(() => void removeSpillBelow(allocation.spillPrefix), SPILL_CLEANUP_DELAY_MS);
    }
    if (this.#isFinished) return;
    if (!reply) this.#pendingPartitions.add(info.partition);
    else if (reply instanceof Error) this.#handleFailedTask(info, reply);
    else if (reply.failure) this.#handleFailedTask(info, deserializeError(reply.failure));
    else this.#handleSuccessfulTask(attempt, reply.result);
  }

  async #launchBatch(batch: TaskAttempt[], onMessage: (message: WorkerMessage) => void): Promise<BatchReply> {
    const { blockManager, disabledOptimizations } = this.#services;
    const { output } = this.#stage;
    const [{ worker }] = batch;
    const plans = batch.map(({ plan }) => plan);
    if (output.to === 'shuffle') plans[0].registerFunctions(output.spec.partitioner);
    const functionIds = new Set<number>();
    for (const plan of plans) for (const id of plan.functionIds) functionIds.add(id);
    const jobFunctions = await worker.raceWithExit(this.#owner.getFunctions(functionIds));
    if (plans.some(({ readsGzip }) => readsGzip)) await worker.ensureZlib();
    const input = await loadInputs(plans, worker);
    if (this.#isFinished) throw createJobCancelledError();
    for (const { cacheReads } of plans) {
      if (cacheReads.some(({ spec, block }) => blockManager.getBlocks(spec)?.get(block.partition) !== block))
        throw new WorkerError('WORKER_LOST', 'its cached input was dropped');
    }

    const functions: TaskBatch['functions'] = new Map();
    for (const id of functionIds) functions.set(id, jobFunctions.byId.get(id)!);
    const tasks = batch.map(({ info: { jobId, stageId, partition, attempt }, plan, allocation }) => ({
      ...allocation,
      jobId,
      stageId,
      partition,
      attempt,
      ...optimize({ input: plan.input, output }, disabledOptimizations),
    }));
    const broadcasts: TaskBatch['broadcasts'] = [];
    for (const id of jobFunctions.broadcastIds) {
      const value = blockManager.broadcasts.get(id);
      if (!value || worker.broadcasts.has(id)) continue;
      broadcasts.push([id, value]);
      worker.broadcasts.add(id);
    }
    return worker.run({ tasks, functions, broadcasts }, input, onMessage);
  }

  #handleMessage(attempt: TaskAttempt, message: WorkerMessage): void {
    if (message.notice === 'print') attempt.print?.(message.lines);
    if (message.notice === 'spill')
      this.#services.emit({ type: 'spill', bytes: message.bytes, ...attempt.info });
    if (message.notice === 'progress') {
      attempt.fraction = message.fraction;
      this.#reportProgress();
    }
  }

  #handleSuccessfulTask({ info, plan, worker }: TaskAttempt, result: TaskResult): void {
    const { blockManager, emit } = this.#services;
    for (const persisted of result.persisted) {
      const { spec, partition } = plan.cacheWrites.get(persisted.key)!;
      blockManager.addBlock(spec, partition, persisted, worker);
    }
    for (const trace of result.traces) emit({ type: 'partitionTrace', jobId: info.jobId, ...trace });
    const metrics = { ...result.metrics, shuffleReadBytes: plan.shuffleReadBytes };
    emit({
      type: 'taskEnd',
      status: 'succeeded',
      metrics,
      appliedOptimizations: result.appliedOptimizations,
      ...info,
    });
    try {
      this.#owner.printer.endPartition(info.partition);
      this.#owner.handleTaskResult(this.#stage, info.partition, result);
    } catch (error) {
      return this.abort(error as Error);
    }
    this.#reportProgress();
    if (this.#pendingPartitions.size > 0 || this.#runningAttempts.size > 0) return;
    this.#markFinished();
    this.#done.resolve();
  }

  /** Retries a task only if its worker was lost: a user function that threw would throw again. */
  #handleFailedTask(info: TaskInfo, error: Error): void {
    const isLost = error instanceof WorkerError;
    this.#services.emit({ type: 'taskEnd', status: isLost ? 'lost' : 'failed', ...info });
    if (!isLost) return this.abort(toStageError(error));
    const failureCount = info.attempt + 1;
    this.#failureCounts.set(info.partition, failureCount);
    this.#pendingPartitions.add(info.partition);
    if (failureCount < LIMITS.taskAttempts) return;
    const message =
      `Partition ${info.partition} of ${this.#stage.info.name} lost its worker ${failureCount} times (the last time, ` +
      `${error.message}). Check that its functions do not close the worker or exhaust its memory.`;
    this.abort(Object.assign(new WorkerError('WORKER_LOST', message), { partition: info.partition }));
  }

  #reportProgress(): void {
    let runningProgress = 0;
    for (const { fraction } of this.#runningAttempts) runningProgress += fraction;
    this.#owner.reportProgress(runningProgress);
  }
}
