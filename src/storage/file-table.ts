import { FileError } from '../errors.ts';
import { type Content, PROBE_KEY } from './content.ts';
import { getDescendantRange, ALL_KEYS, getKeyRange } from './database.ts';
import type { KeyRange, Transaction } from './transaction.ts';

const FORMAT_VERSION = 1;

/** Starts the keys that are not file paths. They sort after `ALL_KEYS`, so no listing includes them. */
export const METADATA_PREFIX = `${ALL_KEYS[1]}//`;
const getTombstoneKey = (path: string): string => `${METADATA_PREFIX}deleted/${path}`;

/** What is stored under a file's path. */
export interface FileEntry {
  version: number;
  path: string;
  /** The revision: random for each write, and shared by the files of that write. */
  stamp: string;
  content: Content;
}

export function createEntry(path: string, revision: string, content: Content): FileEntry {
  return { version: FORMAT_VERSION, path, stamp: revision, content };
}

/** `subject` names the stored value in the error. */
export function checkFormatVersion(subject: string, version: number, supportedVersion: number): void {
  if (version <= supportedVersion) return;
  throw new FileError(
    'BAD_FORMAT',
    `${subject} was stored by a newer release of Kindling. Update to read it.`,
  );
}

export const getAncestors = (path: string): string[] =>
  [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));

/** `''` for a file in the root directory. */
export const getParent = (path: string): string => path.slice(0, Math.max(path.lastIndexOf('/'), 0));

/** The file at `path`, or all files below it. */
export const getSubtreeRanges = (path: string): KeyRange[] =>
  path ? [getKeyRange(path), getDescendantRange(path)] : [ALL_KEYS];

/** The files that cannot coexist with files at `paths`: those at an ancestor, and those below. */
export function getConflictRanges(paths: string[]): KeyRange[] {
  return [...[...new Set(paths.flatMap(getAncestors))].map(getKeyRange), ...paths.map(getDescendantRange)];
}

/** The files that must be absent before files can be created at `paths`. */
export const getOccupiedRanges = (paths: string[]): KeyRange[] => [
  ...getConflictRanges(paths),
  ...paths.map(getKeyRange),
];

export const isInRanges = (path: string, ranges: KeyRange[]): boolean =>
  ranges.some(([low, high]) => path >= low && path <= high);

export function createPathConflictError(path: string, conflictingPath: string): FileError {
  const reason =
    conflictingPath.length < path.length
      ? `'${conflictingPath}' is a file`
      : `it is a directory, which contains '${conflictingPath}'`;
  return new FileError(
    'PATH_EXISTS',
    `Cannot write '${path}': ${reason}. Choose another path, or remove that first.`,
  );
}

/**
 * The files of a store within one transaction: the stored entries, over a read-only layer of base files. A base
 * file is hidden by a stored file that occupies its path, or by the tombstone that its deletion leaves.
 */
export class FileTable {
  readonly transaction: Transaction;
  readonly #baseEntries: readonly FileEntry[];

  constructor(transaction: Transaction, baseEntries: readonly FileEntry[]) {
    this.transaction = transaction;
    this.#baseEntries = baseEntries;
  }

  /** Sorted by path. `ranges` must not overlap. */
  async getEntries(ranges: KeyRange[]): Promise<FileEntry[]> {
    const [stored, base] = await Promise.all([
      this.getStoredEntries(ranges),
      this.getVisibleBaseEntries(ranges),
    ]);
    return [...stored, ...base].sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  async getStoredEntries(ranges: KeyRange[]): Promise<FileEntry[]> {
    const values = await Promise.all(ranges.map((range) => this.transaction.getValues<FileEntry>(range)));
    // The value under `PROBE_KEY` has no version.
    const entries = values.flat().filter(({ version }) => version);
    for (const { path, version } of entries) checkFormatVersion(`'${path}'`, version, FORMAT_VERSION);
    return entries;
  }

  async getVisibleBaseEntries(ranges: KeyRange[]): Promise<FileEntry[]> {
    const entries = this.#baseEntries.filter(({ path }) => isInRanges(path, ranges));
    const hidingKeys = await Promise.all(
      entries.map(({ path }) =>
        this.#findStoredKey([getKeyRange(getTombstoneKey(path)), ...getOccupiedRanges([path])]),
      ),
    );
    return entries.filter((_, index) => hidingKeys[index] === undefined);
  }

  /** Sorted. */
  async getPaths(ranges: KeyRange[]): Promise<string[]> {
    const [keys, base] = await Promise.all([
      Promise.all(ranges.map((range) => this.transaction.getKeys(range))),
      this.getVisibleBaseEntries(ranges),
    ]);
    return [...keys.flat().filter((key) => key !== PROBE_KEY), ...base.map(({ path }) => path)].sort();
  }

  /** The path of any one file in `ranges`. */
  async findPath(ranges: KeyRange[]): Promise<string | undefined> {
    const [key, base] = await Promise.all([this.#findStoredKey(ranges), this.getVisibleBaseEntries(ranges)]);
    return key ?? base.at(0)?.path;
  }

  /** Throws if a file at one of `paths` would be a directory, or below a file. */
  async checkPathConflicts(paths: string[]): Promise<void> {
    const conflictingPath = await this.findPath(getConflictRanges(paths));
    if (conflictingPath === undefined) return;
    const path = paths.find((candidate) => isInRanges(conflictingPath, getConflictRanges([candidate])))!;
    throw createPathConflictError(path, conflictingPath);
  }

  putEntry(entry: FileEntry): void {
    this.transaction.putValue(entry.path, entry);
  }

  deleteFiles(ranges: KeyRange[]): void {
    for (const range of ranges) this.transaction.deleteRange(range);
    for (const { path } of this.#baseEntries)
      if (isInRanges(path, ranges))
        this.transaction.putValue(getTombstoneKey(path), { version: FORMAT_VERSION });
  }

  /** Deletes the stored entry and the tombstone at `path`. */
  revertToBase(path: string): void {
    for (const key of [path, getTombstoneKey(path)]) this.transaction.deleteRange(getKeyRange(key));
  }

  async #findStoredKey(ranges: KeyRange[]): Promise<string | undefined> {
    const keys = await Promise.all(ranges.map((range) => this.transaction.getFirstKey(range)));
    return keys.find((key) => key !== undefined);
  }
}
