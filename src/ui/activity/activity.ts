import type { SparkEvent } from '../../index.ts';
import { ClusterState } from './cluster.ts';
import { JobLog } from './job-log.ts';
import { RddGraph } from './rdd-graph.ts';

/** Minimum interval between notifications. Rendering shares the main thread with the scheduler. */
const MIN_NOTIFY_INTERVAL_MS = 80;

/** The views' model: a fold over engine events. The oldest entries are evicted, so its size is bounded. */
export class Activity {
  cluster = new ClusterState();
  jobs = new JobLog();
  rdds = new RddGraph();
  /** Counts the calls of `startRun`. */
  runCount = 0;
  /** Incremented by every event. */
  version = 0;
  readonly #listeners = new Set<() => void>();
  #isNotifyScheduled = false;
  #lastNotifyTime = -Infinity;

  applyEvent(event: SparkEvent): void {
    this.cluster.applyEvent(event);
    this.jobs.applyEvent(event);
    // A job of an earlier run refers to RDD ids that may have been reused.
    if (!('jobId' in event) || this.jobs.byId.has(event.jobId)) this.rdds.applyEvent(event);
    this.#scheduleNotification();
  }

  /** Clears the previous run's RDDs and jobs. `cluster` is retained. */
  startRun(): void {
    this.jobs = new JobLog();
    this.rdds = new RddGraph();
    this.runCount++;
    this.#scheduleNotification();
  }

  /** Continues from the RDDs and jobs of `source`, which later events leave unchanged. The cluster is shared. */
  copyFrom(source: Activity): void {
    this.cluster = source.cluster;
    this.jobs = Object.assign(new JobLog(), structuredClone(source.jobs));
    this.rdds = source.rdds.cloneGraph();
    this.#scheduleNotification();
  }

  /** Calls `listener` after changes, at most once a frame. Returns a function that unsubscribes. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  #scheduleNotification(): void {
    this.version++;
    if (this.#isNotifyScheduled) return;
    this.#isNotifyScheduled = true;
    const notifyListeners = (): void => {
      this.#isNotifyScheduled = false;
      this.#lastNotifyTime = performance.now();
      for (const listener of this.#listeners) listener();
    };
    setTimeout(
      () => requestAnimationFrame(notifyListeners),
      this.#lastNotifyTime + MIN_NOTIFY_INTERVAL_MS - performance.now(),
    );
  }
}
