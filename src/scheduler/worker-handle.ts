import { transfer } from 'comlink';
import type { Bytes } from '../data/block-format.ts';
import { generateUniqueId } from '../data/random.ts';
import { KindlingError, WorkerError } from '../errors.ts';
import { FunctionSender } from '../plan/function-transport.ts';
import type { WorkingSizes } from '../plan/limits.ts';
import type { ResourceId } from '../plan/nodes.ts';
import type { Optimization } from '../plan/optimizations.ts';
import {
  MIN_TRANSFER_BYTES,
  type WorkerMessage,
  type BatchReply,
  type TaskBatch,
  type TaskWorkerApi,
} from '../plan/task.ts';
import { WorkerConnection } from './worker-connection.ts';

const MAX_REUSABLE_INPUT_BYTES = 24 * 2 ** 20;
const START_TIMEOUT_MS = 20_000;
/** The total size of the workers' text caches, as a fraction of the memory budget and in addition to it. */
const TEXT_CACHE_FRACTION = 1 / 4;

export interface WorkerOptions {
  workers: number;
  memoryBytes: number;
  workerUrl: string | undefined;
  sizes: WorkingSizes;
  poisonsReleasedMemory: boolean;
  disabledOptimizations: readonly Optimization[];
}

function createStartError(workerUrl: string | undefined, cause: string): WorkerError {
  const advice = workerUrl
    ? `Check that ${workerUrl} is this release's dist/worker.js, that it is served from the page's own origin, and ` +
      "that the page's Content Security Policy allows it under worker-src."
    : "If the page has a Content Security Policy, add blob: to worker-src and 'unsafe-eval' to script-src, or " +
      "serve the package's dist/worker.js yourself and pass its address as the workerUrl option.";
  return new WorkerError('WORKER_UNAVAILABLE', `A worker could not start: ${cause}. ${advice}`);
}

/** The scheduler's handle to one task worker. */
export class WorkerHandle {
  readonly id: number;
  /** The ids of the broadcasts that the worker has received. */
  readonly broadcasts = new Set<ResourceId>();
  state: 'starting' | 'idle' | 'busy' | 'dead' = 'starting';
  readonly #connection: WorkerConnection<TaskWorkerApi, WorkerError>;
  #hasZlib = false;
  #reusableInput = new ArrayBuffer(0);
  readonly #functionSender = new FunctionSender();

  /** Cached, because Comlink creates a new proxy for each property access. */
  #run!: TaskWorkerApi['run'];
  #onMessage: ((message: WorkerMessage) => void) | undefined;

  constructor(id: number, onExit: (error: WorkerError) => void) {
    this.id = id;
    this.#connection = new WorkerConnection((error) => {
      this.state = 'dead';
      this.#onMessage = undefined;
      onExit(error);
    });
  }

  /** Never rejects: a worker that cannot start exits with `WORKER_UNAVAILABLE`. */
  async start({
    workers,
    memoryBytes,
    workerUrl,
    sizes,
    poisonsReleasedMemory,
    disabledOptimizations,
  }: WorkerOptions): Promise<void> {
    const livenessLockName = `kindling/worker/${generateUniqueId()}`;
    const textCacheBytes = memoryBytes * TEXT_CACHE_FRACTION;
    const handshake = await this.#connection.start({
      url: workerUrl,
      loadInlineWorker: async () => (await import('../../workers/task-worker.ts?worker&inline')).default,
      timeoutMs: START_TIMEOUT_MS,
      createStartError: (cause) => createStartError(workerUrl, cause),
      connect: (api, worker) => {
        worker.addEventListener('messageerror', () => this.kill('its reply could not be read'));
        worker.addEventListener('message', ({ data }: MessageEvent<Partial<WorkerMessage> | null>) => {
          if (data?.notice === 'closing') this.kill('a user function closed it');
          else if (data?.notice) this.#onMessage?.(data as WorkerMessage);
        });
        this.#run = api.run as TaskWorkerApi['run'];
        return api.start({
          sizes,
          poisonsReleasedMemory,
          disabledOptimizations,
          workerCount: workers,
          textCacheBytes,
          livenessLockName,
        });
      },
    });
    if (handshake?.holdsLock) this.#watchLivenessLock(livenessLockName).catch(() => {});
    if (this.state === 'starting') this.state = 'idle';
  }

  /**
   * Returns a buffer for a task's input. The worker transfers it back for reuse, since allocation costs more than the
   * copy.
   */
  getInputBuffer(bytes: number): ArrayBuffer {
    return bytes >= MIN_TRANSFER_BYTES && bytes <= this.#reusableInput.byteLength
      ? this.#reusableInput
      : new ArrayBuffer(Math.ceil(bytes * 1.125));
  }

  async run(
    batch: TaskBatch,
    input: ArrayBuffer,
    onMessage: (message: WorkerMessage) => void,
  ): Promise<BatchReply> {
    const functions = this.#functionSender.encode(batch.functions, batch.tasks[0].jobId);
    const transferred = input.byteLength < MIN_TRANSFER_BYTES ? undefined : transfer(input, [input]);
    this.#onMessage = onMessage;
    try {
      const reply = await this.raceWithExit(this.#run({ ...batch, functions }, transferred));
      if (reply.input && reply.input.byteLength <= MAX_REUSABLE_INPUT_BYTES)
        this.#reusableInput = reply.input;
      return reply;
    } catch (error) {
      // The functions and broadcasts of a message that was not delivered are already recorded as sent.
      this.kill('its task could not be sent');
      throw error;
    } finally {
      this.#onMessage = undefined;
    }
  }

  /** Sends the gzip decoder, which is no part of the worker's script because most jobs do not need it. */
  async ensureZlib(): Promise<void> {
    if (this.#hasZlib) return;
    const { default: script } = await import('../../workers/files/zlib.ts?script').catch((cause: unknown) => {
      const message = `The gzip decoder could not be loaded (${String(cause)}). Check the connection, and reload the page.`;
      throw new KindlingError('CODEC_UNAVAILABLE', message, { cause });
    });
    await this.raceWithExit(this.#connection.api.installZlib(script));
    this.#hasZlib = true;
  }

  readCached(key: string): Promise<Bytes[] | undefined> {
    return this.raceWithExit(this.#connection.api.readCached(key));
  }

  removeBlocks(keys: string[]): void {
    if (this.state !== 'dead' && keys.length > 0) void this.#connection.api.removeBlocks(keys);
  }

  /** Settles as `promise` does, or rejects with `WORKER_LOST` if this worker exits first. */
  raceWithExit<T>(promise: Promise<T>): Promise<T> {
    return this.#connection.raceWithExit(promise);
  }

  kill(reason: string): void {
    this.#connection.terminate(new WorkerError('WORKER_LOST', reason));
  }

  /** A worker that crashes fires no event, but its Web Lock is released. */
  async #watchLivenessLock(livenessLockName: string): Promise<void> {
    // After site data is cleared, Chromium hides the locks of new workers from the page.
    const isLockVisible = await navigator.locks.request(
      livenessLockName,
      { ifAvailable: true },
      (lock) => lock === null,
    );
    if (isLockVisible)
      await navigator.locks.request(livenessLockName, { signal: this.#connection.signal }, () =>
        this.kill('it crashed'),
      );
  }
}
