import type { Remote } from 'comlink';
import type { Bytes } from '../../../data/block-format.ts';
import type { Engine, Job, JobCallbacks, JobOutcome, SerializedBroadcast } from '../../../plan/engine.ts';
import type { EventBody, SparkEvent } from '../../../plan/events.ts';
import { deserializeError, serializeError } from '../../../plan/serialized-error.ts';
import type { ResourceId } from '../../../plan/nodes.ts';
import type { FileStore } from '../../../storage/files.ts';
import type { HostApi, DriverMessage, RpcReply } from '../protocol.ts';
import { MemoryPressure } from './memory-pressure.ts';
import type { PendingWork } from './pending-work.ts';

/** More RDDs than this between two jobs come from a runaway loop, which must not flood the page. */
const MAX_POSTED_EVENTS = 5000;

/** A driver worker's proxy for its session in the page. */
export class RemoteEngine implements Engine {
  readonly files: FileStore;
  readonly #host: Remote<HostApi>;
  readonly #work: PendingWork;
  readonly #callbacks = new Map<string, JobCallbacks>();
  readonly #subscriptions = new Set<{ listener: (event: SparkEvent) => void }>();
  /** Data goes to the page only once there is a job that could need it. */
  readonly #unsent = new Map<ResourceId, () => Promise<void>>();
  readonly #memoryPressure = new MemoryPressure();
  #postedEventCount = 0;

  constructor(host: Remote<HostApi>, port: MessagePort, work: PendingWork) {
    this.#host = host;
    this.#work = work;
    port.addEventListener('message', ({ data }: MessageEvent<DriverMessage>) => {
      if (data.notice === 'print') this.#callbacks.get(data.jobKey)?.print(data.lines);
      if (data.notice === 'serializeFunctions') void this.#supplyFunctions(data.jobKey, data.ids);
      if (data.notice !== 'event') return;
      for (const { listener } of this.#subscriptions) queueMicrotask(() => listener(data.event));
    });

    const createRemoteMethod =
      <T>(method: keyof FileStore) =>
      async (...args: unknown[]): Promise<T> => {
        const reply = await work.enqueueCall<RpcReply>(() => host.callFileStore(method, args));
        if (reply.failure) throw deserializeError(reply.failure);
        return reply.value as T;
      };
    this.files = {
      find: createRemoteMethod('find'),
      paths: createRemoteMethod('paths'),
      listFiles: createRemoteMethod('listFiles'),
      write: createRemoteMethod('write'),
      spillBlob: createRemoteMethod('spillBlob'),
      createDirectory: createRemoteMethod('createDirectory'),
      remove: createRemoteMethod('remove'),
      isPersistent: createRemoteMethod('isPersistent'),
    };
  }

  async runJob(job: Job, callbacks: JobCallbacks): Promise<JobOutcome> {
    const sent = this.#sendResources();
    this.#postedEventCount = 0;
    this.#callbacks.set(job.key, callbacks);
    try {
      const [outcome] = await this.#work.trackCall(Promise.all([this.#host.runJob(job), ...sent]));
      this.#memoryPressure.addBytes(outcome.storedBytes);
      return outcome;
    } catch (error) {
      return { results: [], updates: [], storedBytes: 0, failure: serializeError(error) };
    } finally {
      this.#callbacks.delete(job.key);
    }
  }

  cancelJob(jobKey: string): void {
    void this.#host.cancelJob(jobKey);
  }

  putSlices(id: ResourceId, slices: Bytes[]): void {
    this.#unsent.set(id, () => this.#host.putSlices(id, slices));
    for (const { length } of slices) this.#memoryPressure.addBytes(length);
  }

  putBroadcast(id: ResourceId, value: SerializedBroadcast): void {
    this.#unsent.set(id, () => this.#host.putBroadcast(id, value));
  }

  evictBroadcast(id: ResourceId): void {
    if (!this.#unsent.has(id)) void this.#host.evictBroadcast(id);
  }

  releaseResource(id: ResourceId): void {
    if (!this.#unsent.delete(id)) void this.#host.releaseResource(id);
  }

  postEvent(event: EventBody): void {
    if (++this.#postedEventCount <= MAX_POSTED_EVENTS) void this.#host.postEvent(event);
  }

  subscribe(listener: (event: SparkEvent) => void): () => void {
    const subscription = { listener };
    if (this.#subscriptions.add(subscription).size === 1) void this.#host.setListening(true);
    return () => {
      if (this.#subscriptions.delete(subscription) && this.#subscriptions.size === 0)
        void this.#host.setListening(false);
    };
  }

  killWorker(workerId: number): Promise<boolean> {
    return this.#work.enqueueCall<boolean>(() => this.#host.killWorker(workerId));
  }

  /** The page closes the session when it terminates this worker. */
  async close(): Promise<void> {}

  #sendResources(): Promise<void>[] {
    const sent = [...this.#unsent.values()].map((send) => send());
    this.#unsent.clear();
    return sent;
  }

  async #supplyFunctions(jobKey: string, ids: Set<number>): Promise<void> {
    try {
      const value = await this.#callbacks.get(jobKey)!.serializeFunctions(ids);
      await Promise.all([...this.#sendResources(), this.#host.supplyFunctions(jobKey, { value })]);
    } catch (error) {
      await this.#host.supplyFunctions(jobKey, { failure: serializeError(error) });
    }
  }
}
