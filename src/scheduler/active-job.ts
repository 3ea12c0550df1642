import { type Bytes, Header, readHeaderField, splitBlocks } from '../data/block-format.ts';
import { CancelledError } from '../errors.ts';
import type { AccumulatorUpdate, Job, JobCallbacks, JobFunctions, JobOutcome } from '../plan/engine.ts';
import { serializeError } from '../plan/serialized-error.ts';
import { LIMITS, createResultTooLargeError } from '../plan/limits.ts';
import { getDataBytes } from '../plan/partitioned-data.ts';
import type { PartitionedData, TaskResult } from '../plan/task.ts';
import { JobPrinter } from './job-printer.ts';
import type { Services } from './services.ts';
import { createFetchFailedError, RetryableStageError } from './retryable-stage-error.ts';
import { type TaskSetOwner, TaskSetManager } from './task-set-manager.ts';
import { createStages, findMissingShuffles, type Stage } from './stages.ts';

/** Limits a task's memory, which keeps each of its buffers well below the browser's allocation limit. */
const MAX_TASK_MEMORY_BYTES = 256 * 2 ** 20;
const MIN_TASK_MEMORY_BYTES = 8 * 2 ** 20;

/** Runs a job's stages sequentially, so that its output and accumulator updates have a deterministic order. */
export class ActiveJob implements TaskSetOwner {
  readonly jobId: number;
  readonly job: Job;
  readonly printer: JobPrinter;
  taskMemoryLimitBytes = MAX_TASK_MEMORY_BYTES;
  readonly #services: Services;
  readonly #callbacks: JobCallbacks;
  readonly #cancelled = Promise.withResolvers<void>();
  readonly #results = new Map<number, { blocks: Bytes[]; outputs: PartitionedData[] }>();
  readonly #reportedPartitions = new Set<number>();
  readonly #updates: { stageId: number; partition: number; updates: AccumulatorUpdate[] }[] = [];
  #functions: Promise<JobFunctions>;
  #cancellation: Error | undefined;
  #activeTaskSet: TaskSetManager | undefined;
  #resultBytes = 0;
  #storedBytes = 0;
  #finishedTaskCount = 0;
  #taskCount = 0;
  #fraction = 0;

  constructor(job: Job, callbacks: JobCallbacks, services: Services) {
    this.jobId = services.nextIds.job++;
    this.job = job;
    this.printer = new JobPrinter(callbacks.print);
    this.#callbacks = callbacks;
    this.#functions = Promise.resolve(job.functions);
    this.#services = services;
  }

  async run(): Promise<JobOutcome> {
    const { jobId, job } = this;
    const { emit } = this.#services;
    const outcome: JobOutcome = { results: [], updates: [], storedBytes: 0 };
    try {
      const stages = createStages(job, this.#services);
      emit({
        type: 'jobStart',
        jobId,
        action: job.action,
        prepares: job.prepares,
        description: job.description,
        stages: stages.map(({ info }) => info),
      });
      for (const stage of stages)
        if (!stage.info.skipped) this.#taskCount += this.#findMissingPartitions(stage).length;
      await this.#runStages(stages);
      if (job.save) await this.#saveOutput(job.save.outputDirectory);
      outcome.results = job.partitions.map((partition) => this.#results.get(partition)!.blocks);
      emit({ type: 'jobEnd', jobId, status: 'succeeded' });
    } catch (error) {
      outcome.failure = serializeError(error);
      emit({
        type: 'jobEnd',
        jobId,
        status: error instanceof CancelledError ? 'cancelled' : 'failed',
        error: outcome.failure.message,
      });
    }
    this.#freeFileOutputs();
    outcome.storedBytes = this.#storedBytes;
    this.#updates.sort((a, b) => a.stageId - b.stageId || a.partition - b.partition);
    outcome.updates = this.#updates.flatMap(({ updates }) => updates);
    return outcome;
  }

  cancel(error: CancelledError): void {
    this.#cancellation = error;
    this.#cancelled.resolve();
    this.#activeTaskSet?.abort(error);
  }

  /** Aborts the running tasks, which may be blocked on a read of cleared storage, and retries the missing stages. */
  restart(): void {
    this.#activeTaskSet?.abort(createFetchFailedError());
  }

  getFunctions(ids: Set<number>): Promise<JobFunctions> {
    return (this.#functions = this.#functions.then((functions) =>
      ids.isSubsetOf(functions.byId) ? functions : this.#callbacks.serializeFunctions(ids),
    ));
  }

  handleTaskResult(
    { info, shuffle }: Stage,
    partition: number,
    { blocks, outputs, persisted, updates }: TaskResult,
  ): void {
    const { mapOutputTracker, memory } = this.#services;
    const reportedPartitions = shuffle?.reportedPartitions ?? this.#reportedPartitions;
    if (!reportedPartitions.has(partition) && updates.length > 0)
      this.#updates.push({ stageId: info.stageId, partition, updates });
    reportedPartitions.add(partition);
    this.#finishedTaskCount++;
    for (const { bytes } of persisted) this.#storedBytes += bytes;
    if (shuffle) {
      for (const output of outputs) this.#storedBytes += getDataBytes(output);
      return mapOutputTracker.registerMapOutput(shuffle, partition, outputs);
    }
    this.#results.set(partition, { blocks, outputs });
    memory.addData(outputs);
    if (outputs.length > 0) memory.reportUsage();
    for (const block of blocks.flatMap(splitBlocks))
      this.#resultBytes += readHeaderField(block, Header.estimatedBytes);
    if (this.#resultBytes > LIMITS.resultBytes) throw createResultTooLargeError();
  }

  reportProgress(runningProgress: number): void {
    this.#fraction = Math.max(
      this.#fraction,
      Math.min((this.#finishedTaskCount + runningProgress) / this.#taskCount, 1),
    );
    this.#services.emit({ type: 'progress', jobId: this.jobId, fraction: this.#fraction });
  }

  async #runStages(stages: Stage[]): Promise<void> {
    let pendingStages = stages.filter(({ info }) => !info.skipped);
    for (let retryCount = 0; ; retryCount++) {
      try {
        for (const stage of pendingStages) await this.#runStage(stage);
        return;
      } catch (error) {
        if (!(error instanceof RetryableStageError)) throw error;
        if (retryCount === LIMITS.stageRetries) throw error.error;
        this.#recoverFrom(error);
        const missingShuffles = findMissingShuffles(this.job, this.#services);
        pendingStages = stages.filter(({ shuffle }) => !shuffle || missingShuffles.has(shuffle));
      }
    }
  }

  /** Discards the state that the error may have invalidated, before a retry. */
  #recoverFrom({ kind }: RetryableStageError): void {
    if (kind === 'storageFailed') {
      this.#services.mapOutputTracker.removeSpilledOutputs();
      this.#services.blockManager.removeSpilledBlocks('suspected');
      // A task spills its memory as one Blob, which may have exceeded the browser's Blob quota.
      this.taskMemoryLimitBytes = Math.max(this.taskMemoryLimitBytes / 8, MIN_TASK_MEMORY_BYTES);
    }
    this.#freeFileOutputs();
  }

  /** Frees the part files that result tasks have written, and marks those partitions as missing. */
  #freeFileOutputs(): void {
    const written = [...this.#results].filter(([, { outputs }]) => outputs.length > 0);
    if (written.length === 0) return;
    for (const [partition] of written) this.#results.delete(partition);
    this.#services.memory.freeData(written.flatMap(([, { outputs }]) => outputs));
    this.#services.memory.reportUsage();
  }

  #findMissingPartitions({ shuffle }: Stage): number[] {
    if (shuffle) return shuffle.outputs.flatMap((output, partition) => (output ? [] : [partition]));
    return [...new Set(this.job.partitions)].filter((partition) => !this.#results.has(partition));
  }

  async #runStage(stage: Stage): Promise<void> {
    const { shuffle } = stage;
    while (shuffle?.activeWrite && !this.#cancellation)
      await Promise.race([shuffle.activeWrite, this.#cancelled.promise]);
    if (this.#cancellation) throw this.#cancellation;

    const partitions = this.#findMissingPartitions(stage);
    const ids = { jobId: this.jobId, stageId: stage.info.stageId };
    const activeWrite = Promise.withResolvers<void>();
    if (shuffle) shuffle.activeWrite = activeWrite.promise;
    this.#services.emit({ type: 'stageStart', ...ids, numTasks: partitions.length });
    this.printer.startStage(ids.stageId, partitions);
    let failure: unknown;
    try {
      await (this.#activeTaskSet = new TaskSetManager(stage, partitions, this, this.#services)).run();
    } catch (error) {
      throw (failure = error);
    } finally {
      if (shuffle) shuffle.activeWrite = undefined;
      activeWrite.resolve();
      this.printer.endStage();
      this.#services.emit({ type: 'stageEnd', ...ids, status: failure ? 'failed' : 'succeeded' });
    }
  }

  async #saveOutput(outputDirectory: string): Promise<void> {
    if (this.#cancellation) throw this.#cancellation;
    const parts = this.job.partitions.map((partition): [string, Blob] => [
      `part-${String(partition).padStart(5, '0')}`,
      new Blob(this.#results.get(partition)!.outputs.map(({ data }) => data)),
    ]);
    await this.#services.files.createDirectory(outputDirectory, [...parts, ['_SUCCESS', new Blob([])]]);
  }
}
