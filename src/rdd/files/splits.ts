/** Spark's and Hadoop's rules for splitting files into partitions. */
import type { FileSplit } from '../../plan/nodes.ts';
import type { StoredFile } from '../../storage/files.ts';

const MiB = 2 ** 20;
const MAX_SPLIT_BYTES = 32 * MiB;
/** A file's last split may be up to this factor larger than the others. */
const SPLIT_SLOP = 1.1;
const MIN_OBJECT_SPLIT_BYTES = 100 * 1024;
const MAX_BINARY_BYTES = 128 * MiB;
const OPEN_COST_BYTES = 4 * MiB;

export const getTotalBytes = (files: StoredFile[]): number =>
  files.reduce((total, { blob }) => total + blob.size, 0);
const toWholeFileSplit = (file: StoredFile): FileSplit => ({ file, start: 0, end: file.blob.size });

export function splitByBytes(
  files: StoredFile[],
  minPartitions: number,
  canSplit: (file: StoredFile) => boolean,
  minSplitBytes = 1,
): FileSplit[][] {
  const splitBytes = Math.max(
    minSplitBytes,
    Math.min(Math.floor(getTotalBytes(files) / minPartitions), MAX_SPLIT_BYTES),
  );
  const splits: FileSplit[][] = [];
  for (const file of files) {
    const { size } = file.blob;
    let start = 0;
    while (canSplit(file) && (size - start) / splitBytes > SPLIT_SLOP)
      splits.push([{ file, start, end: (start += splitBytes) }]);
    if (size > 0) splits.push([{ file, start, end: size }]);
  }
  return splits;
}

/** A split must read through the blocks before its own, so files are split only if there are fewer than `minPartitions`. */
export function splitObjectFiles(files: StoredFile[], minPartitions: number): FileSplit[][] {
  return splitByBytes(files, minPartitions, () => files.length < minPartitions, MIN_OBJECT_SPLIT_BYTES);
}

/** Adds whole files to each partition until it has `partitionBytes`. */
function packFiles(files: StoredFile[], partitionBytes: number): FileSplit[][] {
  const splits: FileSplit[][] = [];
  let packedBytes = Infinity;
  for (const file of files) {
    if (packedBytes >= Math.max(partitionBytes, 1)) {
      splits.push([]);
      packedBytes = 0;
    }
    splits.at(-1)!.push(toWholeFileSplit(file));
    packedBytes += file.blob.size;
  }
  return splits;
}

export function packTextFiles(files: StoredFile[], minPartitions: number): FileSplit[][] {
  return packFiles(files, Math.ceil(getTotalBytes(files) / minPartitions));
}

export function packBinaryFiles(files: StoredFile[], parallelism: number): FileSplit[][] {
  const bytesPerCore = Math.floor((getTotalBytes(files) + files.length * OPEN_COST_BYTES) / parallelism);
  return packFiles(files, Math.min(MAX_BINARY_BYTES, Math.max(OPEN_COST_BYTES, bytesPerCore)));
}
