import { type Handle, TO_HANDLE } from '../closure/handle.ts';

/** Identifies the task that runs a user function. */
export interface TaskContext {
  /** The index of the task's partition in the last RDD of its stage. */
  partitionId(): number;
  /** The `stageId` that the events report. */
  stageId(): number;
  /** 0 for a partition's first attempt. */
  attemptNumber(): number;
  /** Unique among the tasks of one context. */
  taskAttemptId(): number;
}

export const TaskContext: {
  /**
   * Returns the running task's context, or `null` in the driver.
   *
   * @example
   * await sc.range(0, 2, 1, 2).map(() => TaskContext.get()?.partitionId()).collect(); // => [0, 1]
   */
  get(): TaskContext | null;
} = Object.freeze({ get: () => null, [TO_HANDLE]: (): Handle => ({ kind: 'TaskContext' }) });
