import { type FileFormat, type FileSplit, isGzip } from '../../plan/nodes.ts';
import type { StoredFile } from '../../storage/files.ts';
import { createArgumentError, requireNonEmptyString, requirePartitionCount } from '../core/arguments.ts';
import type { Driver } from '../core/driver.ts';
import { Lineage } from '../core/lineage.ts';
import type { RddDefinition } from '../core/rdd-definition.ts';
import { planSource, planSteps, type StepSpec } from '../../planner/index.ts';
import { expandPaths } from './expand-paths.ts';
import { packBinaryFiles, packTextFiles, splitByBytes, splitObjectFiles, getTotalBytes } from './splits.ts';

export interface TextOptions {
  /** Any label that `TextDecoder` supports. A byte-order mark in the file overrides it. */
  encoding?: string;
}

type Splitter = (files: StoredFile[], minPartitions: number) => FileSplit[][];

/** Lists the files at each action, and rebuilds the plan only if a path or revision has changed. */
function createFileRdd(
  driver: Driver,
  operator: string,
  path: string,
  minPartitions: number,
  format: FileFormat,
  split: Splitter,
  decode?: StepSpec,
): Lineage {
  requireNonEmptyString(operator, 'path', path);
  requirePartitionCount(operator, minPartitions, 'minPartitions');
  const subdirectoryPolicy = format.format === 'wholeText' || format.format === 'binary' ? 'skip' : 'reject';
  const definition: RddDefinition<{ revisions: string; splits: FileSplit[][]; bytes: number }> = {
    operator,
    isVolatile: true,
    async resolveMetadata(_parents, { metadata: previous }) {
      const files = await expandPaths(driver.engine.files, operator, path, subdirectoryPolicy);
      const revisions = files.map((file) => `${file.path}\0${file.revision}`).join('\0');
      return previous?.revisions === revisions
        ? previous
        : { revisions, splits: split(files, minPartitions), bytes: getTotalBytes(files) };
    },
    build(_parents, { callSite, metadata }) {
      const source = planSource(
        { from: 'files', splits: metadata?.splits ?? [], totalBytes: metadata?.bytes ?? 0, ...format },
        { callSite, partitions: metadata?.splits.length ?? NaN },
      );
      return decode ? planSteps(source, [decode], { callSite }) : source;
    },
  };
  return Object.assign(new Lineage(driver, [], definition as RddDefinition<unknown>), { name: path });
}

function resolveEncoding(operator: string, options: TextOptions): string {
  if (typeof options !== 'object' || options === null)
    throw createArgumentError(operator, 'options', "an object like { encoding: 'latin1' }", options);
  try {
    return new TextDecoder(options.encoding).encoding;
  } catch {
    throw createArgumentError(
      operator,
      'encoding',
      "a label that TextDecoder supports, such as 'windows-1252'",
      options.encoding,
    );
  }
}

export function textFile(driver: Driver, path: string, minPartitions: number, options: TextOptions): Lineage {
  const encoding = resolveEncoding('textFile', options);
  const split: Splitter = (files, minSplitCount) =>
    splitByBytes(files, minSplitCount, (file) => encoding === 'utf-8' && !isGzip(file.path));
  return createFileRdd(driver, 'textFile', path, minPartitions, { format: 'lines', encoding }, split);
}

export function wholeTextFiles(
  driver: Driver,
  path: string,
  minPartitions: number,
  options: TextOptions,
): Lineage {
  const encoding = resolveEncoding('wholeTextFiles', options);
  return createFileRdd(
    driver,
    'wholeTextFiles',
    path,
    minPartitions,
    { format: 'wholeText', encoding },
    packTextFiles,
  );
}

export function binaryFiles(driver: Driver, path: string, minPartitions: number): Lineage {
  const split: Splitter = (files, minSplitCount) =>
    packBinaryFiles(files, Math.max(minSplitCount, driver.defaultParallelism));
  return createFileRdd(driver, 'binaryFiles', path, minPartitions, { format: 'binary' }, split);
}

/** `decode` is for a language whose files hold batches of its records. */
export function objectFile(driver: Driver, path: string, minPartitions: number, decode?: StepSpec): Lineage {
  return createFileRdd(
    driver,
    'objectFile',
    path,
    minPartitions,
    { format: 'objects' },
    splitObjectFiles,
    decode,
  );
}
