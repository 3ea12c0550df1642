import type { EventBody } from '../plan/events.ts';
import { createContextStoppedError } from '../plan/lifecycle-errors.ts';
import { siteData } from '../storage/database.ts';
import { BrowserFileStore, type FileStore } from '../storage/files.ts';
import { SpillArea } from '../storage/spill.ts';
import { MemoryManager } from './memory-manager.ts';
import type { SharedServices } from './services.ts';
import { SchedulerSession } from './session.ts';
import type { WorkerHandle, WorkerOptions } from './worker-handle.ts';
import { WorkerPool } from './worker-pool.ts';

export interface SchedulerOptions extends WorkerOptions {
  store: string;
  trace: boolean;
}

/** A pool of workers, a memory budget, a spill area and a file store, which any number of sessions share. */
export class Scheduler {
  readonly #sessions = new Set<SchedulerSession>();
  readonly #spillArea = new SpillArea();
  readonly #files: BrowserFileStore;
  readonly #services: SharedServices;
  readonly #isTraced: boolean;
  #stopping: Promise<void> | undefined;

  constructor(options: SchedulerOptions) {
    this.#isTraced = options.trace;
    this.#files = new BrowserFileStore(options.store, this.#spillArea, () => this.#reportFilesChange());
    this.#services = {
      pool: new WorkerPool(options, this.#emitToAll, (worker) => this.#handleWorkerExit(worker)),
      memory: new MemoryManager(options.memoryBytes, this.#emitToAll),
      spillPrefix: this.#spillArea.prefix,
      disabledOptimizations: options.disabledOptimizations,
    };
    siteData.onCleared.add(this.#handleSiteDataCleared);
  }

  /** Returns the engine for one driver, whose jobs use `files`. The scheduler retains it until it is closed. */
  openSession(files: FileStore = this.#files): SchedulerSession {
    const session: SchedulerSession = new SchedulerSession(this, this.#services, {
      files,
      isTraced: this.#isTraced,
      onClose: () => this.#sessions.delete(session),
    });
    this.#sessions.add(session);
    if (this.#stopping) void session.close();
    return session;
  }

  startWorkers(): void {
    this.#services.pool.startWorkers();
  }

  killWorker(workerId: number): boolean {
    return this.#services.pool.killWorker(workerId);
  }

  /** Closes all sessions, terminates the workers and deletes the spill area. */
  stop(): Promise<void> {
    return (this.#stopping ??= this.#shutDown());
  }

  async #shutDown(): Promise<void> {
    const closings = [...this.#sessions].map((session) => session.close(createContextStoppedError()));
    siteData.onCleared.delete(this.#handleSiteDataCleared);
    this.#files.unsubscribe();
    this.#services.pool.stop();
    await Promise.all([...closings, this.#spillArea.close()]);
  }

  readonly #emitToAll = (event: EventBody): void => {
    for (const session of this.#sessions) session.postEvent(event);
  };

  #reportFilesChange(): void {
    for (const session of this.#sessions)
      if (session.files === this.#files) session.postEvent({ type: 'filesChange' });
  }

  #handleWorkerExit(worker: WorkerHandle): void {
    for (const session of this.#sessions) session.handleWorkerExit(worker);
    this.#services.memory.reportUsage();
  }

  readonly #handleSiteDataCleared = (): void => {
    for (const session of this.#sessions) session.handleSiteDataCleared();
    this.#reportFilesChange();
  };
}
