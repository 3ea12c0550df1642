import { LimitError } from '../errors.ts';

const MiB = 2 ** 20;

/** Hard limits. Sizes are estimates of heap use. `docs/guarantees.md` states each one. */
export const LIMITS = {
  /** The total result of one action. */
  resultBytes: 384 * MiB,
  /** The values of one key, one combiner, or one glommed partition. */
  groupBytes: 256 * MiB,
  /** One line of a text file, or one file read whole. */
  lineLength: 100 * MiB,
  partitions: 100_000,
  /** Input partitions times output partitions of one shuffle. */
  shuffleBlocks: 2_500_000_000,
  /**
   * Multi-input operators, combines, sorts and uncomputed caches nested in one stage. Each uses the worker's stack.
   */
  stageDepth: 200,
  /** Parent partitions that one task reads, counted as often as it reads them. */
  taskInputs: 250_000,
  /** Lines that the tasks of one job may print. */
  printedLines: 100_000,
  taskAttempts: 8,
  /** How often a job retries its missing stages after a `RetryableStageError`. */
  stageRetries: 8,
} as const;

export const DEFAULT_MEMORY_BYTES = 512 * MiB;

/**
 * The sizes of an operator's working set. They determine the order within a shuffled partition, so they never depend
 * on the memory budget or the machine. Tests reduce them to reach the large-data paths with few records.
 */
export interface WorkingSizes {
  /** Keys that are combined in the hash table. Later keys go to overflow buckets. */
  tableKeys: number;
  /** Heap for one hash table. */
  tableBytes: number;
  /** Heap for one sorted run. */
  sortBytes: number;
  /** The estimated size at which a block is closed. */
  blockBytes: number;
  /** Records that are written individually before a loop is compiled for their schema. */
  schemaWarmupRecordCount: number;
  /** The minimum size of a running task's spill, whatever its `memoryLimitBytes`. */
  spillBytes: number;
}

export const WORKING_SIZES: WorkingSizes = {
  tableKeys: 2 ** 17,
  tableBytes: 32 * MiB,
  sortBytes: 48 * MiB,
  blockBytes: MiB / 4,
  schemaWarmupRecordCount: 256,
  spillBytes: 16 * MiB,
};

export const formatMebibytes = (bytes: number): string => `${Math.round(bytes / MiB)} MiB`;

export function createResultTooLargeError(): LimitError {
  return new LimitError(
    'LIMIT_EXCEEDED',
    `The result needs more than ${formatMebibytes(LIMITS.resultBytes)} of the driver's memory. Use take(n) for a sample, ` +
      'saveAsTextFile(directory) to store all of it, or toLocalIterator() on more partitions to read one partition at a time.',
  );
}

export function createFileTooLargeError(path: string): LimitError {
  return new LimitError(
    'LIMIT_EXCEEDED',
    `'${path}' is over ${formatMebibytes(LIMITS.lineLength)}, too large to read as one value. Read it by lines with textFile.`,
  );
}
