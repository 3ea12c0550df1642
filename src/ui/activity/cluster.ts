import type { SparkEvent } from '../../index.ts';

export interface MemoryUsage {
  memoryBytes: number;
  diskBytes: number;
  budgetBytes: number;
}

/** State that persists across runs: live workers and memory usage. */
export class ClusterState {
  /** Ids of the running workers. */
  readonly workerIds = new Set<number>();
  memory: MemoryUsage | undefined;

  applyEvent(event: SparkEvent): void {
    if (event.type === 'workerStart' || event.type === 'taskStart') this.workerIds.add(event.workerId);
    else if (event.type === 'workerEnd') this.workerIds.delete(event.workerId);
    else if (event.type === 'memory') this.memory = event;
  }
}
