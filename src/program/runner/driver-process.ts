import { transfer } from 'comlink';
import { WorkerError } from '../../errors.ts';
import type { Engine } from '../../plan/engine.ts';
import type { SparkEvent } from '../../plan/events.ts';
import { WorkerConnection } from '../../scheduler/worker-connection.ts';
import { createEngineRpc } from './engine-rpc.ts';
import { exposeMethods } from './expose-methods.ts';
import type { FileAccess } from './file-access.ts';
import type {
  DriverApi,
  DriverMessage,
  DriverOptions,
  HostApi,
  OutputEntry,
  RunReply,
  RunRequest,
} from './protocol.ts';

const START_TIMEOUT_MS = 60_000;

export interface ProcessOptions extends DriverOptions {
  driverUrl: string | undefined;
  onEvent: (event: SparkEvent) => void;
  onFileAccess?: (access: FileAccess) => void;
  onOutput: (entries: OutputEntry[]) => void;
}

function createStartError(driverUrl: string | undefined, cause: string): WorkerError {
  const advice = driverUrl
    ? `Check that ${driverUrl} is this release's driver script, that it is served from the page's own origin, and ` +
      "that the page's Content Security Policy allows it under worker-src."
    : "Check the connection. If the page has a Content Security Policy, it needs blob: in worker-src and 'unsafe-eval' in script-src.";
  return new WorkerError('WORKER_UNAVAILABLE', `The program's worker could not start: ${cause}. ${advice}`);
}

/** One driver worker, and the scheduler session that serves it. */
export class DriverProcess {
  readonly #channel = new MessageChannel();
  readonly #connection = new WorkerConnection<DriverApi>(() => {
    this.#channel.port1.close();
    void this.#session.close();
  });
  readonly #openSession: () => Engine;
  readonly #onEvent: (event: SparkEvent) => void;
  readonly #started: Promise<unknown>;
  #session: Engine;
  #isDriverListening = false;

  constructor(
    openSession: () => Engine,
    { driverUrl, onEvent, onFileAccess, onOutput, ...options }: ProcessOptions,
  ) {
    this.#openSession = openSession;
    this.#onEvent = onEvent;
    this.#session = this.#createSession();
    const hostApi: HostApi = {
      ...createEngineRpc(() => this.#session, this.#sendMessage, onFileAccess),
      setListening: (isListening) => void (this.#isDriverListening = isListening),
      showOutput: onOutput,
      close: () => this.#handleLoss('The program closed its own worker.'),
    };
    exposeMethods(hostApi, this.#channel.port1);
    this.#started = this.#startWorker(driverUrl, options);
  }

  get hasEnded(): boolean {
    return this.#connection.signal.aborted;
  }

  /** Rejects if the worker cannot start, or with the reason given to `end`. */
  async run(request: RunRequest): Promise<RunReply> {
    await this.#connection.raceWithExit(this.#started);
    return this.#connection.raceWithExit(this.#connection.api.run(request));
  }

  /** Frees the data of earlier runs, after which the driver may number its RDDs from 0 again. */
  resetSession(): void {
    void this.#session.close();
    this.#session = this.#createSession();
  }

  /** Terminates the worker. Resolves when its jobs are cancelled and its data is freed. */
  end(reason: Error): Promise<void> {
    this.#connection.terminate(reason);
    return this.#session.close();
  }

  #createSession(): Engine {
    const session = this.#openSession();
    session.subscribe((event) => {
      if (session !== this.#session) return;
      if (this.#isDriverListening) this.#sendMessage({ notice: 'event', event });
      this.#onEvent(event);
    });
    return session;
  }

  readonly #sendMessage = (message: DriverMessage): void => this.#channel.port1.postMessage(message);

  #handleLoss(message: string): void {
    this.#connection.terminate(new WorkerError('WORKER_LOST', message));
  }

  #startWorker(driverUrl: string | undefined, options: DriverOptions): Promise<unknown> {
    const { port2 } = this.#channel;
    return this.#connection.start({
      url: driverUrl,
      // The script contains the whole program transform, so it is fetched only when a program is to run.
      loadInlineWorker: async () => (await import('../../../workers/driver-worker.ts?worker&inline')).default,
      timeoutMs: START_TIMEOUT_MS,
      createStartError: (cause) => createStartError(driverUrl, cause),
      connect: (api, worker) => {
        // A program's uncaught error is not an error of the page.
        worker.addEventListener('error', (event) => event.preventDefault());
        worker.addEventListener('messageerror', () =>
          this.#handleLoss("The program's result could not be read."),
        );
        return api.start(transfer(port2, [port2]), options);
      },
    });
  }
}
