import type { TracedPartition } from '../../src/plan/task.ts';

/** Collects the traces of one task. */
export class Tracer {
  /** Complete the previews once the task's stream has ended, when they may use the task's shared buffers. */
  readonly finalizers: (() => void)[] = [];
  readonly traces: TracedPartition[] = [];

  getTraces(): TracedPartition[] {
    for (const finalize of this.finalizers) finalize();
    // A task that reads a cache twice while writing it has a second, empty trace of the cache's input.
    const tracesByPartition = Map.groupBy(this.traces, ({ rddId, partition }) => `${rddId}/${partition}`);
    return [...tracesByPartition.values()].flatMap((traces) => {
      const nonEmpty = traces.filter(({ count }) => count);
      return nonEmpty.length > 0 ? nonEmpty : traces[0];
    });
  }
}
