import { FileError } from '../errors.ts';
import type { Content } from './content.ts';
import { getDescendantRange, getKeyRange } from './database.ts';
import {
  createPathConflictError,
  type FileEntry,
  type FileTable,
  getAncestors,
  getOccupiedRanges,
  getParent,
  getSubtreeRanges,
} from './file-table.ts';
import type { DatabaseFileStore } from './files.ts';
import {
  deleteTrashItem,
  getSiblingOutputFiles,
  getTrashedEntries,
  getTrashItems,
  isOutputFile,
  moveToTrash,
  type TrashItem,
} from './trash-table.ts';

export interface RestoreResult {
  /** The path that a deleted file or directory received, if its own was in use. */
  newPath?: string;
  /** The new item that holds the files which a restored replacement displaced. */
  displacedItem?: TrashItem;
}

/** Throws if `paths` cannot all be files at once. */
export function checkDistinctPaths(paths: string[]): void {
  const seenPaths = new Set<string>();
  for (const path of paths) {
    if (seenPaths.has(path))
      throw new FileError('PATH_EXISTS', `Two of the files have the path '${path}'. Rename one of them.`);
    seenPaths.add(path);
  }
  for (const path of paths) {
    const conflictingPath = getAncestors(path).find((ancestor) => seenPaths.has(ancestor));
    if (conflictingPath !== undefined) throw createPathConflictError(path, conflictingPath);
  }
}

/** The file at `path`, or if `path` ends in a slash, the files directly in that directory. */
async function selectEntries(table: FileTable, path: string): Promise<FileEntry[]> {
  if (!path.endsWith('/')) return table.getEntries([getKeyRange(path)]);
  const directory = path.slice(0, -1);
  return (await table.getEntries([getDescendantRange(directory)])).filter(
    (entry) => getParent(entry.path) === directory,
  );
}

/** The file or directory to rename so that the deleted `item` no longer conflicts with `conflicts`. */
function choosePathToRename({ path }: TrashItem, conflicts: FileEntry[]): { path: string; isFile: boolean } {
  const ancestor = conflicts.find((conflict) => path.startsWith(`${conflict.path}/`));
  if (ancestor) return { path: ancestor.path, isFile: false };
  return path.endsWith('/') || isOutputFile(path)
    ? { path: getParent(path), isFile: false }
    : { path, isFile: true };
}

/** `out-restored`, `a-restored-2.csv.gz` and so on. A file retains its extensions, which select its decoder. */
async function findUnusedPath(table: FileTable, path: string, isFile: boolean): Promise<string> {
  const dotIndex = isFile ? path.indexOf('.', path.lastIndexOf('/') + 2) : -1;
  const [stem, extensions] = dotIndex < 0 ? [path, ''] : [path.slice(0, dotIndex), path.slice(dotIndex)];
  for (let number = 1; ; number++) {
    const candidate = `${stem}-restored${number > 1 ? `-${number}` : ''}${extensions}`;
    if ((await table.findPath(getSubtreeRanges(candidate))) === undefined) return candidate;
  }
}

/** The recoverable changes to a store. Each method is one transaction, and takes paths in normal form. */
export class Trash {
  readonly #store: DatabaseFileStore;

  constructor(store: DatabaseFileStore) {
    this.#store = store;
  }

  /** Newest first. */
  listItems(): Promise<TrashItem[]> {
    return this.#store.runTransaction('list the trash', 'read', getTrashItems);
  }

  /** Moves the file at `path` to the trash, or if `path` ends in a slash, the files directly in that directory. */
  deleteFiles(path: string): Promise<TrashItem | undefined> {
    return this.#store.runTransaction(`move '${path}' to the trash`, 'write', async (table) =>
      moveToTrash(table, await selectEntries(table, path), 'deleted'),
    );
  }

  /** As `deleteFiles`, but bypasses the trash, and so needs no free quota. */
  deleteFilesPermanently(path: string): Promise<void> {
    return this.#store.runTransaction(`delete '${path}'`, 'write', async (table) =>
      table.deleteFiles((await selectEntries(table, path)).map((entry) => getKeyRange(entry.path))),
    );
  }

  /**
   * Writes all of `files` or none, and moves the files that they replace to the trash. A complete output directory,
   * which has `_SUCCESS`, replaces all output files of the directory with the same path.
   */
  replaceFiles(
    files: [path: string, content: Content][],
    signal?: AbortSignal,
  ): Promise<TrashItem | undefined> {
    const paths = files.map(([path]) => path);
    const trashReplacedFiles = async (table: FileTable): Promise<TrashItem | undefined> => {
      await table.checkPathConflicts(paths);
      const markers = paths.filter((path) => path.endsWith('/_SUCCESS'));
      const replaced = await Promise.all([
        table.getEntries(paths.map(getKeyRange)),
        getSiblingOutputFiles(table, markers),
      ]);
      return moveToTrash(table, replaced.flat(), 'replaced');
    };
    return this.#store.putFiles('store the files', files, trashReplacedFiles, signal);
  }

  /**
   * A file conflicts with the item if it occupies one of its paths, or is another save's output in one of its output
   * directories. On a conflict, a deleted item gets a new path, and a replaced item moves those files to the trash.
   * Resolves to `undefined` if the item is no longer in the trash.
   */
  restoreItem(id: string): Promise<RestoreResult | undefined> {
    return this.#store.runTransaction('restore the files', 'write', async (table) => {
      const item = (await getTrashItems(table)).find((candidate) => candidate.id === id);
      if (!item) return undefined;
      let entries = await getTrashedEntries(table, id);
      const paths = entries.map(({ path }) => path);
      const ownRevisions = new Set(item.outputRevisions);
      const conflicts = [
        ...(await table.getEntries(getOccupiedRanges(paths))),
        ...(await getSiblingOutputFiles(table, paths)).filter(({ stamp }) => !ownRevisions.has(stamp)),
      ];

      const result: RestoreResult = {};
      if (item.reason === 'replaced') result.displacedItem = await moveToTrash(table, conflicts, 'replaced');
      else if (conflicts.length > 0) {
        const { path, isFile } = choosePathToRename(item, conflicts);
        const unusedPath = await findUnusedPath(table, path, isFile);
        const renamePath = (oldPath: string): string => unusedPath + oldPath.slice(path.length);
        entries = entries.map((entry) => ({ ...entry, path: renamePath(entry.path) }));
        result.newPath = renamePath(item.path);
      }
      for (const entry of entries) table.putEntry(entry);
      deleteTrashItem(table, id);
      return result;
    });
  }

  /** Permanently deletes the items with these `ids`. Items that another tab added meanwhile remain. */
  deleteItems(ids: string[]): Promise<void> {
    return this.#store.runTransaction('empty the trash', 'update', async (table) => {
      for (const id of ids) deleteTrashItem(table, id);
    });
  }
}
