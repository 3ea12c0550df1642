import { generateUniqueId } from '../data/random.ts';
import { getByteCount } from './content.ts';
import { getDescendantRange, getKeyRange } from './database.ts';
import {
  checkFormatVersion,
  type FileEntry,
  type FileTable,
  getParent,
  METADATA_PREFIX,
} from './file-table.ts';

const FORMAT_VERSION = 1;
const ITEMS_KEY = `${METADATA_PREFIX}trash`;
const getItemKey = (id: string): string => `${ITEMS_KEY}/${id}`;
const getFilesKey = (id: string): string => `${METADATA_PREFIX}trash-files/${id}`;

/** The files that one deletion or replacement removed. They are restored together. */
export interface TrashItem {
  version: number;
  id: string;
  reason: 'deleted' | 'replaced';
  /** Milliseconds since the epoch. */
  time: number;
  /** The path of the only file, or else the closest directory that contains all files, with a trailing slash. */
  path: string;
  fileCount: number;
  byteCount: number;
  /** The revisions of the output files that shared a directory with the item's own, including those. */
  outputRevisions: string[];
}

/** Whether `path` names a file that a save writes into its output directory. */
export const isOutputFile = (path: string): boolean => /\/(part-[^/]*|_SUCCESS)$/.test(path);

/** The output files in each directory to which one of the output files in `paths` belongs. */
export async function getSiblingOutputFiles(table: FileTable, paths: string[]): Promise<FileEntry[]> {
  const directories = [...new Set(paths.filter(isOutputFile).map(getParent))];
  const entries = await Promise.all(
    directories.map(async (directory) =>
      (await table.getEntries([getDescendantRange(directory)])).filter(
        ({ path }) => isOutputFile(path) && getParent(path) === directory,
      ),
    ),
  );
  return entries.flat();
}

function getCommonPath(paths: string[]): string {
  if (paths.length === 1) return paths[0];
  let directory = getParent(paths[0]);
  for (const path of paths)
    while (directory && !path.startsWith(`${directory}/`)) directory = getParent(directory);
  return `${directory}/`;
}

/** Moves `entries`, which may contain duplicates, into one new item. Resolves to `undefined` if there are none. */
export async function moveToTrash(
  table: FileTable,
  entries: FileEntry[],
  reason: TrashItem['reason'],
): Promise<TrashItem | undefined> {
  const entriesByPath = new Map(entries.map((entry) => [entry.path, entry]));
  const paths = [...entriesByPath.keys()];
  if (paths.length === 0) return undefined;
  const item: TrashItem = {
    version: FORMAT_VERSION,
    id: generateUniqueId(),
    reason,
    time: Date.now(),
    path: getCommonPath(paths),
    fileCount: paths.length,
    byteCount: [...entriesByPath.values()].reduce((sum, { content }) => sum + getByteCount(content), 0),
    outputRevisions: [...new Set((await getSiblingOutputFiles(table, paths)).map(({ stamp }) => stamp))],
  };
  table.transaction.putValue(getItemKey(item.id), item);
  for (const [path, entry] of entriesByPath)
    table.transaction.putValue(`${getFilesKey(item.id)}/${path}`, entry);
  table.deleteFiles(paths.map(getKeyRange));
  return item;
}

/** Newest first. */
export async function getTrashItems({ transaction }: FileTable): Promise<TrashItem[]> {
  const items = await transaction.getValues<TrashItem>(getDescendantRange(ITEMS_KEY));
  for (const { version } of items) checkFormatVersion('An item in the trash', version, FORMAT_VERSION);
  return items.sort((a, b) => b.time - a.time);
}

export function getTrashedEntries({ transaction }: FileTable, id: string): Promise<FileEntry[]> {
  return transaction.getValues(getDescendantRange(getFilesKey(id)));
}

export function deleteTrashItem({ transaction }: FileTable, id: string): void {
  transaction.deleteRange(getKeyRange(getItemKey(id)));
  transaction.deleteRange(getDescendantRange(getFilesKey(id)));
}
