import { StorageError } from '../errors.ts';
import { LIMITS } from '../plan/limits.ts';

/** A stage failure that a retry of the missing stages may fix. The job fails with `error` at the retry limit. */
export class RetryableStageError extends Error {
  readonly error: StorageError;
  /**
   * - `fetchFailed`: a map output that the stage reads is missing.
   * - `storageFailed`: a task's storage operation failed, so any spilled block may be missing.
   */
  readonly kind: 'fetchFailed' | 'storageFailed';

  constructor(kind: RetryableStageError['kind'], error: StorageError) {
    super(error.message);
    this.kind = kind;
    this.error = error;
  }
}

export function createFetchFailedError(): RetryableStageError {
  const message = `The job failed after ${LIMITS.stageRetries} retries: spilled blocks are missing from IndexedDB. Check that site data is not being cleared.`;
  return new RetryableStageError('fetchFailed', new StorageError('STORAGE_LOST', message));
}

/** Wraps a task's storage error as retryable, unless the quota is exceeded. Returns any other error unchanged. */
export function toStageError(error: Error): Error {
  return error instanceof StorageError && error.code !== 'STORAGE_FULL'
    ? new RetryableStageError('storageFailed', error)
    : error;
}
