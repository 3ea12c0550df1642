import { generateUniqueId } from '../data/random.ts';
import { copyBytes } from './content-reader.ts';
import { getByteCount, toBlob } from './content.ts';
import { ALL_KEYS, getKeyRange } from './database.ts';
import {
  createEntry,
  createPathConflictError,
  type FileEntry,
  getOccupiedRanges,
  isInRanges,
} from './file-table.ts';
import type { DatabaseFileStore } from './files.ts';
import { moveToTrash } from './trash-table.ts';

async function hasSameBytes(a: FileEntry, b: FileEntry): Promise<boolean> {
  if (getByteCount(a.content) !== getByteCount(b.content)) return false;
  const [left, right] = await Promise.all(
    [a, b].map(async ({ content }) => new Uint8Array(await toBlob(content).arrayBuffer())),
  );
  return left.every((byte, index) => byte === right[index]);
}

/** The read-only layer below a store's files, for one context. Paths are in normal form. */
export class BaseFiles {
  readonly #store: DatabaseFileStore;
  readonly #entries: FileEntry[];

  constructor(store: DatabaseFileStore) {
    this.#store = store;
    this.#entries = store.baseEntries;
  }

  /** The base file that occupies `path`, if there is one. */
  findConflict(path: string): string | undefined {
    const ranges = getOccupiedRanges([path]);
    return this.#entries.find((entry) => isInRanges(entry.path, ranges))?.path;
  }

  addFile(path: string, content: string | Uint8Array): void {
    const conflictingPath = this.findConflict(path);
    if (conflictingPath !== undefined) throw createPathConflictError(path, conflictingPath);
    this.#entries.push(createEntry(path, generateUniqueId(), [copyBytes(content).buffer]));
  }

  /** Whether any base file is deleted or replaced. */
  isModified(): Promise<boolean> {
    return this.#store.runTransaction(
      'list the files',
      'read',
      async (table) => (await table.getVisibleBaseEntries([ALL_KEYS])).length < this.#entries.length,
    );
  }

  /** Makes all base files visible. Stored files that hide one, or are at `otherPaths`, move to the trash. */
  async restoreFiles(otherPaths: string[]): Promise<void> {
    const paths = this.#entries.map(({ path }) => path);
    await this.#store.runTransaction('restore the original files', 'update', async (table) => {
      await moveToTrash(
        table,
        await table.getStoredEntries(getOccupiedRanges([...paths, ...otherPaths])),
        'replaced',
      );
      for (const path of paths) table.revertToBase(path);
    });
  }

  /**
   * Deletes stored files that equal the base file at their path, so that they follow later changes of it.
   * Release 0.1.0 stored such copies, and so does restoring a base file from the trash.
   */
  async deleteRedundantCopies(): Promise<void> {
    const entriesByPath = new Map(this.#entries.map((entry) => [entry.path, entry]));
    const ranges = [...entriesByPath.keys()].map(getKeyRange);
    const revisionsByPath = new Map<string, string>();
    for (const entry of await this.#store.runTransaction('list the files', 'read', (table) =>
      table.getStoredEntries(ranges),
    ))
      if (await hasSameBytes(entry, entriesByPath.get(entry.path)!))
        revisionsByPath.set(entry.path, entry.stamp);
    if (revisionsByPath.size === 0) return;
    await this.#store.runTransaction('update the files', 'update', async (table) => {
      // Another tab may have replaced a file since the comparison.
      for (const { path, stamp } of await table.getStoredEntries(ranges))
        if (revisionsByPath.get(path) === stamp) table.revertToBase(path);
    });
  }
}
