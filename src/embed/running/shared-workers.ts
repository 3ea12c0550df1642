import { SparkContext } from '../../index.ts';
import { resolveSettings } from '../../rdd/options.ts';
import { Scheduler } from '../../scheduler/scheduler.ts';
import { MemoryFileStore } from '../../storage/memory-files.ts';
import { settings } from '../settings.ts';

/** The default partition count plus one, so that a snippet whose tasks hang does not starve the others. */
const TASK_WORKER_COUNT = 3;

let scheduler: Scheduler | undefined;

/** Returns the URL of the self-hosted script `file`, or `undefined` if `workerFolder` is not set. */
export function getSelfHostedUrl(file: 'worker.js' | 'driver.js'): string | undefined {
  const { workerFolder } = settings;
  return workerFolder ? new URL(workerFolder.replace(/\/?$/, `/${file}`), document.baseURI).href : undefined;
}

/** Creates a context on the shared worker pool, with a private, empty file store. Stop it to free its session. */
export function createIsolatedContext(defaultParallelism: number): SparkContext {
  scheduler ??= new Scheduler(
    resolveSettings({
      workers: TASK_WORKER_COUNT,
      trace: true,
      store: 'embed',
      workerUrl: getSelfHostedUrl('worker.js'),
    }),
  );
  return SparkContext.fromEngine(scheduler.openSession(new MemoryFileStore()), { defaultParallelism });
}

export function killSharedWorker(workerId: number): void {
  void scheduler?.killWorker(workerId);
}

export function stopSharedWorkers(): void {
  void scheduler?.stop();
  scheduler = undefined;
}
