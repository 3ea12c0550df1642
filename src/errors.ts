/**
 * A `reason`, which is finer than an error's code, and the fields from which another language builds its own message.
 * An error needs them if its message names a TypeScript API or counts something that differs by language. Fields are
 * primitives, since only those are serialized. `actual`, `left`, `right` and `record` are formatted excerpts.
 */
type ErrorDetails =
  | { reason: 'invalidArgument'; method: string; parameter: string; expected: string; actual: string }
  | { reason: 'tooManyPartitions'; method: string; count: number; limit: number }
  | { reason: 'invalidGlob'; glob: string; problem: string }
  | { reason: 'remotePath'; path: string }
  | { reason: 'pathNotFound'; path: string; nearestPath?: string }
  | { reason: 'outputDirectoryExists'; path: string }
  | { reason: 'missingByteOrderMark'; path: string; encoding: string }
  | { reason: 'invalidUtf8'; path: string }
  | { reason: 'objectFileReadAsText'; path: string }
  | { reason: 'notObjectFile'; path: string }
  | { reason: 'newerObjectFile'; path: string }
  | { reason: 'corruptObjectFile'; path: string }
  | { reason: 'storageFull'; operation: string }
  | { reason: 'incomparableKeys'; left: string; right: string }
  | { reason: 'unequalZip'; shorterInput: 'first' | 'second' }
  | { reason: 'loneSurrogate'; record: string };

/** The base of every error that Kindling raises. `code` is stable across releases; messages are not. */
export class KindlingError<Code extends string = string> extends Error {
  override name = 'KindlingError';
  readonly code: Code;
  /** A finer cause than `code`, which some errors have, with fields such as `path`. It may change between releases. */
  declare reason?: string;
  /** The operator that was running, when the error came from a task. */
  declare operator?: string;
  /** The `id` of the RDD whose operator was running, unless that was the action. */
  declare rddId?: number;
  /** The partition that was being computed, when the error came from a task. */
  declare partition?: number;
  /** The line of the user's source at fault, counted from 1, when it is known. */
  declare line?: number;

  constructor(
    code: Code,
    message: string,
    options: ErrorOptions & (ErrorDetails | { reason?: undefined }) = {},
  ) {
    super(message, options);
    this.code = code;
    const { cause: _cause, ...details } = options;
    Object.assign(this, details);
    // WebKit gives every error a `line` in the script that constructed it.
    delete this.line;
  }
}

/** A method was called with an argument that it cannot use, or on an RDD that cannot answer it. */
export class ArgumentError extends KindlingError<'BAD_ARGUMENT' | 'EMPTY_RDD' | 'BROADCAST_DESTROYED'> {
  override name = 'ArgumentError';
}

/** A record is not what the operator needs. */
export class RecordError extends KindlingError<
  'NOT_DATA' | 'NOT_A_PAIR' | 'NOT_A_NUMBER' | 'NOT_ITERABLE' | 'NOT_COMPARABLE' | 'NOT_JSON' | 'UNEQUAL_ZIP'
> {
  override name = 'RecordError';
}

/** A user function, or something that it refers to, cannot be sent to a worker. */
export class ClosureError extends KindlingError<
  'VARIABLE_NOT_CAPTURED' | 'CANNOT_TRAVEL' | 'ASYNC_FUNCTION' | 'DRIVER_ONLY'
> {
  override name = 'ClosureError';
}

/** A path or a file's content cannot be used. */
export class FileError extends KindlingError<
  'PATH_NOT_FOUND' | 'PATH_EXISTS' | 'NOT_A_FILE' | 'BAD_ENCODING' | 'BAD_FORMAT'
> {
  override name = 'FileError';
}

/** The browser's storage refused a write or lost data. */
export class StorageError extends KindlingError<'STORAGE_FULL' | 'STORAGE_LOST' | 'STORAGE_FAILED'> {
  override name = 'StorageError';
}

/** Something that must fit in memory is past its limit. */
export class LimitError extends KindlingError<'LIMIT_EXCEEDED'> {
  override name = 'LimitError';
}

/** A user function threw. `cause` holds what it threw. */
export class TaskError extends KindlingError<'USER_FUNCTION_FAILED'> {
  override name = 'TaskError';
}

/** A worker could not start or kept dying, or the browser is too old to run one. */
export class WorkerError extends KindlingError<'WORKER_UNAVAILABLE' | 'WORKER_LOST' | 'BROWSER_UNSUPPORTED'> {
  override name = 'WorkerError';
}

/** A job was cancelled, or its context was stopped. */
export class CancelledError extends KindlingError<'JOB_CANCELLED' | 'CONTEXT_STOPPED'> {
  override name = 'CancelledError';
}
