import { type Remote, wrap } from 'comlink';
import type { WorkerHandshake } from '../plan/task.ts';
import { VERSION } from '../plan/version.ts';

const NO_EVAL =
  "its Content Security Policy lacks 'unsafe-eval' in script-src, which it needs to compile your functions " +
  '(a self-hosted worker obeys only the policy header on its own file)';

interface StartOptions<Api, Handshake, Reason> {
  /** The address of a self-hosted script. Without it, `loadInlineWorker` provides the script. */
  url: string | undefined;
  loadInlineWorker: () => Promise<new () => Worker>;
  timeoutMs: number;
  /** Adds the caller's listeners to `worker`, and makes the first call. */
  connect: (api: Remote<Api>, worker: Worker) => Promise<Handshake>;
  /** `cause` completes "The worker could not start: …". */
  createStartError: (cause: string) => Reason;
}

/**
 * The life cycle of one Web Worker that exposes `Api` through Comlink: a task worker or a driver worker. Comlink's
 * calls never settle after the worker exits, so wrap each in `raceWithExit`.
 */
export class WorkerConnection<Api, Reason extends Error = Error> {
  /** Available once `start` has resolved. */
  api!: Remote<Api>;
  readonly #lifetime = new AbortController();
  readonly #pendingCalls = new Set<(reason: Reason) => void>();
  readonly #onExit: (reason: Reason) => void;
  #worker: Worker | undefined;

  /** `onExit` is called once, and never synchronously by `start`. */
  constructor(onExit: (reason: Reason) => void) {
    this.#onExit = onExit;
  }

  /** Aborted when the worker exits. */
  get signal(): AbortSignal {
    return this.#lifetime.signal;
  }

  /** Resolves to the worker's handshake, or to `undefined` if it exited, as it does on any failure to start. */
  async start<Handshake extends WorkerHandshake>(
    options: StartOptions<Api, Handshake, Reason>,
  ): Promise<Handshake | undefined> {
    const { url, timeoutMs } = options;
    const failStart = (cause: string): void => this.terminate(options.createStartError(cause));
    const handleError = (event: ErrorEvent): void => {
      // The exit reason reports it, so it must not also be an uncaught error of the page.
      event.preventDefault();
      failStart(event.message || 'its script was blocked or not found');
    };
    const timeoutId = setTimeout(failStart, timeoutMs, `it did not respond within ${timeoutMs / 1000} s`);
    try {
      const InlineWorker = await (url ? undefined : options.loadInlineWorker());
      if (this.signal.aborted) return undefined;
      const worker = (this.#worker = InlineWorker ? new InlineWorker() : new Worker(url!));
      worker.addEventListener('error', handleError);
      this.api = wrap<Api>(worker);
      const handshake = await this.raceWithExit(options.connect(this.api, worker));
      worker.removeEventListener('error', handleError);
      if (handshake.version !== VERSION)
        failStart(`its script is version ${handshake.version}, not ${VERSION}`);
      else if (!handshake.canCompile) failStart(NO_EVAL);
      return this.signal.aborted ? undefined : handshake;
    } catch (error) {
      failStart(String(error));
      return undefined;
    } finally {
      clearTimeout(timeoutId);
    }
  }

  /** Settles as `promise` does, or rejects with the exit reason if the worker exits first. */
  raceWithExit<T>(promise: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      void promise.then(resolve, reject).then(() => this.#pendingCalls.delete(reject));
      if (this.signal.aborted) reject(this.signal.reason as Reason);
      else this.#pendingCalls.add(reject);
    });
  }

  /** Has no effect if the worker has already exited. */
  terminate(reason: Reason): void {
    if (this.signal.aborted) return;
    this.#worker?.terminate();
    this.#lifetime.abort(reason);
    for (const reject of this.#pendingCalls) reject(reason);
    this.#pendingCalls.clear();
    this.#onExit(reason);
  }
}
