import type { Optimization } from '../plan/optimizations.ts';
import type { FileStore } from '../storage/files.ts';
import type { BatchSizer } from './batch-sizer.ts';
import type { BlockManager } from './block-manager.ts';
import type { EmitEvent } from './event-bus.ts';
import type { MapOutputTracker } from './map-output-tracker.ts';
import type { MemoryManager } from './memory-manager.ts';
import type { WorkerPool } from './worker-pool.ts';

/** The services that all sessions of one scheduler share. */
export interface SharedServices {
  pool: WorkerPool;
  memory: MemoryManager;
  spillPrefix: string;
  disabledOptimizations: readonly Optimization[];
}

/** The services that a job uses: the shared ones, and those of its session. Spark's `SparkEnv`. */
export interface Services extends SharedServices {
  blockManager: BlockManager;
  mapOutputTracker: MapOutputTracker;
  batchSizer: BatchSizer;
  files: FileStore;
  emit: EmitEvent;
  /** Every session numbers its jobs and stages from 0. */
  nextIds: { job: number; stage: number };
  isTraced: boolean;
}
