import type { WorkerError } from '../errors.ts';
import type { EmitEvent } from './event-bus.ts';
import { WorkerHandle, type WorkerOptions } from './worker-handle.ts';

/** A provider of tasks. */
export interface TaskSource {
  readonly pendingTaskCount: number;
  /**
   * Launches a task on `worker` if locality allows one. The promise resolves when the task ends, and never rejects.
   */
  resourceOffer(worker: WorkerHandle): Promise<void> | undefined;
  abort(error: Error): void;
}

/** Starts workers on demand, replaces those that exit, and offers idle ones to the sources in round-robin order. */
export class WorkerPool {
  readonly size: number;
  readonly #options: WorkerOptions;
  readonly #emit: EmitEvent;
  readonly #onExit: (worker: WorkerHandle) => void;
  readonly #workers = new Map<number, WorkerHandle>();
  readonly #sources = new Set<TaskSource>();
  /** Set when a worker fails to start. No other start is attempted until a source is added. */
  #startFailure: WorkerError | undefined;
  #isStopped = false;

  constructor(options: WorkerOptions, emit: EmitEvent, onExit: (worker: WorkerHandle) => void) {
    this.size = options.workers;
    this.#options = options;
    this.#emit = emit;
    this.#onExit = onExit;
  }

  get workers(): Iterable<WorkerHandle> {
    return this.#workers.values();
  }

  addSource(source: TaskSource): void {
    this.#sources.add(source);
    this.#startFailure = undefined;
    this.#dispatchTasks();
  }

  removeSource(source: TaskSource): void {
    this.#sources.delete(source);
  }

  /** Starts every worker that is not running, ahead of its first task. */
  startWorkers(): void {
    for (let id = 0; id < this.size && !this.#isStopped; id++)
      if (!this.#workers.has(id)) this.#startWorker(id);
  }

  killWorker(workerId: number): boolean {
    const worker = this.#workers.get(workerId);
    worker?.kill('killExecutor ended it');
    return worker !== undefined;
  }

  stop(): void {
    this.#isStopped = true;
    for (const worker of this.workers) worker.kill('the context stopped');
  }

  #dispatchTasks(): void {
    if (this.#isStopped) return;
    let neededWorkerCount = 0;
    for (const worker of this.workers) {
      if (worker.state === 'idle') this.#assignTask(worker);
      if (worker.state === 'starting') neededWorkerCount--;
    }
    for (const source of this.#sources) neededWorkerCount += source.pendingTaskCount;
    for (let id = 0; id < this.size && neededWorkerCount > 0 && !this.#startFailure; id++) {
      if (this.#workers.has(id)) continue;
      this.#startWorker(id);
      neededWorkerCount--;
    }
  }

  #assignTask(worker: WorkerHandle): void {
    for (const source of this.#sources) {
      const running = source.resourceOffer(worker);
      if (!running) continue;
      worker.state = 'busy';
      if (this.#sources.delete(source)) this.#sources.add(source);
      void running.then(() => {
        if (worker.state === 'busy') worker.state = 'idle';
        this.#dispatchTasks();
      });
      return;
    }
  }

  #startWorker(workerId: number): void {
    const worker = new WorkerHandle(workerId, (error) => this.#handleWorkerExit(worker, error));
    this.#workers.set(workerId, worker);
    void worker.start(this.#options).then(() => {
      if (worker.state === 'idle') this.#emit({ type: 'workerStart', workerId });
      this.#dispatchTasks();
    });
  }

  #handleWorkerExit(worker: WorkerHandle, error: WorkerError): void {
    this.#workers.delete(worker.id);
    this.#emit({ type: 'workerEnd', workerId: worker.id, reason: error.message });
    this.#onExit(worker);
    if (this.#isStopped) return;
    if (error.code === 'WORKER_LOST') {
      this.#startWorker(worker.id);
      return this.#dispatchTasks();
    }
    this.#startFailure = error;
    if (this.#workers.size === 0) for (const source of this.#sources) source.abort(error);
  }
}
