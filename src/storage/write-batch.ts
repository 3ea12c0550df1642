import {
  createPathConflictError,
  type FileEntry,
  type FileTable,
  getAncestors,
  getConflictRanges,
} from './file-table.ts';

/**
 * Stores `entries` with the outcome of writing them one by one, but with a single round trip for the checks.
 * Resolves to the path conflict of each entry, or `undefined` where it was stored.
 */
export async function writeBatch(table: FileTable, entries: FileEntry[]): Promise<(Error | undefined)[]> {
  const storedConflicts = await Promise.all(
    entries.map(({ path }) => table.findPath(getConflictRanges([path]))),
  );
  const writtenPaths = new Set<string>();
  const descendantsByDirectory = new Map<string, string>();
  return entries.map((entry, index) => {
    const { path } = entry;
    const ancestors = getAncestors(path);
    const conflictingPath =
      storedConflicts[index] ??
      descendantsByDirectory.get(path) ??
      ancestors.find((ancestor) => writtenPaths.has(ancestor));
    if (conflictingPath !== undefined) return createPathConflictError(path, conflictingPath);
    table.putEntry(entry);
    writtenPaths.add(path);
    for (const ancestor of ancestors) descendantsByDirectory.set(ancestor, path);
    return undefined;
  });
}
