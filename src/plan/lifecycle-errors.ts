/** Errors for a cancelled job, a stopped context and a destroyed broadcast. */
import { ArgumentError, CancelledError } from '../errors.ts';

export const createJobCancelledError = (): CancelledError =>
  new CancelledError('JOB_CANCELLED', 'The job was cancelled.');

export const createContextStoppedError = (): CancelledError =>
  new CancelledError(
    'CONTEXT_STOPPED',
    'This SparkContext has been stopped. Make a new one to run more jobs.',
  );

export const createBroadcastDestroyedError = (): ArgumentError =>
  new ArgumentError(
    'BROADCAST_DESTROYED',
    'A broadcast was used after destroy(). To free only the copies in the workers, call unpersist().',
  );
