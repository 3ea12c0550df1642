import { generateUniqueId } from '../data/random.ts';
import { FileError } from '../errors.ts';
import { publishChange, subscribeToChanges } from './change-channel.ts';
import { type Content, getByteCount, storeContents, toBlob } from './content.ts';
import { type Database, openDatabase, siteData, toStorageError } from './database.ts';
import {
  createEntry,
  createPathConflictError,
  type FileEntry,
  FileTable,
  getOccupiedRanges,
  getSubtreeRanges,
  isInRanges,
} from './file-table.ts';
import type { SpillArea } from './spill.ts';
import type { TransactionMode } from './transaction.ts';
import { writeBatch } from './write-batch.ts';

/** A snapshot of a file. Its Blob is unaffected when the file is replaced or removed. */
export interface StoredFile {
  path: string;
  blob: Blob;
  /** Changes with every write, and whenever a Blob read earlier may have become unreadable. */
  revision: string;
  /** `siteData.generation` when it was read. */
  generation: number;
}

export interface FileInfo {
  path: string;
  size: number;
}

/** The file store. Paths are in normal form, and `''` is the root. */
export interface FileStore {
  /** The file at `path`, or all files below it, sorted by path. */
  find(path: string): Promise<StoredFile[]>;
  /** The paths of those files. */
  paths(path: string): Promise<string[]>;
  /** The paths and sizes of those files. */
  listFiles(path: string): Promise<FileInfo[]>;
  write(path: string, content: Content): Promise<void>;
  /** Moves `part` of a pending write to `path` to disk, since browsers limit the total size of Blobs in memory. */
  spillBlob(path: string, part: Blob): Promise<Blob>;
  /** Writes a new directory atomically. */
  createDirectory(directory: string, files: [name: string, blob: Blob][]): Promise<void>;
  remove(path: string): Promise<void>;
  /** False where the browser denies access to IndexedDB and files last only as long as the page. */
  isPersistent(): Promise<boolean>;
}

export function createDirectoryExistsError(directory: string): FileError {
  return new FileError(
    'PATH_EXISTS',
    `Cannot save to '${directory}': it exists already. Choose another directory, or clear it first with ` +
      `await sc.fs.remove('${directory}').`,
    { reason: 'outputDirectoryExists', path: directory },
  );
}

interface WriteBatch {
  entries: FileEntry[];
  conflicts: Promise<(Error | undefined)[]>;
}

/** A file store over a `Database`. An `operation` parameter completes "Could not …" in errors. */
export abstract class DatabaseFileStore implements FileStore {
  /** The read-only layer below the stored files. It is never written to the database. */
  readonly baseEntries: FileEntry[] = [];
  /** Consecutive writes of buffers share a transaction. They can join it until it starts or another call is made. */
  #openBatch: WriteBatch | undefined;

  abstract spillBlob(path: string, part: Blob): Promise<Blob>;
  protected abstract getDatabase(): Promise<Database>;
  protected abstract reportChange(database: Database): void;

  find(path: string): Promise<StoredFile[]> {
    return this.runTransaction(`read '${path}'`, 'read', async (table) => {
      const entries = await table.getEntries(getSubtreeRanges(path));
      const { generation } = siteData;
      return entries.map((entry) => ({
        path: entry.path,
        revision: `${entry.stamp}/${generation}`,
        blob: toBlob(entry.content),
        generation,
      }));
    });
  }

  paths(path: string): Promise<string[]> {
    return this.runTransaction(`list '${path}'`, 'read', (table) => table.getPaths(getSubtreeRanges(path)));
  }

  listFiles(path: string): Promise<FileInfo[]> {
    return this.runTransaction(`list '${path || '/'}'`, 'read', async (table) => {
      const entries = await table.getEntries(getSubtreeRanges(path));
      return entries.map((entry) => ({ path: entry.path, size: getByteCount(entry.content) }));
    });
  }

  async write(path: string, content: Content): Promise<void> {
    const operation = `write '${path}'`;
    if (!Array.isArray(content))
      return this.putFiles(operation, [[path, content]], (table) => table.checkPathConflicts([path]));
    const batch = (this.#openBatch ??= this.#startBatch());
    const index = batch.entries.push(createEntry(path, generateUniqueId(), content)) - 1;
    const conflicts = await batch.conflicts.catch((error: unknown) =>
      Promise.reject(toStorageError(operation, error)),
    );
    if (conflicts[index]) throw conflicts[index];
  }

  createDirectory(directory: string, files: [name: string, blob: Blob][]): Promise<void> {
    const filesByPath = files.map(([name, blob]): [string, Blob] => [`${directory}/${name}`, blob]);
    return this.putFiles(`write '${directory}'`, filesByPath, async (table) => {
      const conflictingPath = await table.findPath(getOccupiedRanges([directory]));
      if (conflictingPath === undefined) return;
      if (conflictingPath.length < directory.length)
        throw createPathConflictError(directory, conflictingPath);
      throw createDirectoryExistsError(directory);
    });
  }

  remove(path: string): Promise<void> {
    const ranges = getSubtreeRanges(path);
    const mode = this.baseEntries.some((entry) => isInRanges(entry.path, ranges)) ? 'write' : 'update';
    return this.runTransaction(`remove '${path}'`, mode, async (table) => table.deleteFiles(ranges));
  }

  async isPersistent(): Promise<boolean> {
    return (await this.getDatabase()).isPersistent;
  }

  /** Runs `prepare` and then stores `files`, in one transaction. Resolves to the result of `prepare`. */
  putFiles<T>(
    operation: string,
    files: [path: string, content: Content][],
    prepare: (table: FileTable) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const revision = generateUniqueId();
    return this.#useDatabase(operation, (database) =>
      storeContents(
        database,
        files.map(([, content]) => content),
        (contents) => {
          const putEntries = async (table: FileTable): Promise<T> => {
            const result = await prepare(table);
            for (const [index, [path]] of files.entries())
              table.putEntry(createEntry(path, revision, contents[index]));
            return result;
          };
          return this.#runInDatabase(database, 'write', putEntries, signal);
        },
      ),
    );
  }

  runTransaction<T>(
    operation: string,
    mode: TransactionMode,
    body: (table: FileTable) => Promise<T>,
  ): Promise<T> {
    return this.#useDatabase(operation, (database) => this.#runInDatabase(database, mode, body));
  }

  #startBatch(): WriteBatch {
    const entries: FileEntry[] = [];
    const closeBatch = (): void => {
      if (this.#openBatch?.entries === entries) this.#openBatch = undefined;
    };
    const writeEntries = (table: FileTable): WriteBatch['conflicts'] => {
      closeBatch();
      return writeBatch(table, entries);
    };
    const conflicts = this.getDatabase().then((database) =>
      this.#runInDatabase(database, 'write', writeEntries),
    );
    return { entries, conflicts: conflicts.finally(closeBatch) };
  }

  async #runInDatabase<T>(
    database: Database,
    mode: TransactionMode,
    body: (table: FileTable) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const result = await database.runTransaction(
      mode,
      (transaction) => body(new FileTable(transaction, this.baseEntries)),
      signal,
    );
    if (mode !== 'read') this.reportChange(database);
    return result;
  }

  async #useDatabase<T>(operation: string, callback: (database: Database) => Promise<T>): Promise<T> {
    this.#openBatch = undefined;
    try {
      return await callback(await this.getDatabase());
    } catch (error) {
      throw toStorageError(operation, error);
    }
  }
}

/** A named file store in IndexedDB, shared by all tabs of the origin. Its first write creates the database. */
export class BrowserFileStore extends DatabaseFileStore {
  /** Stops the calls of `onChange`. The store remains usable. */
  readonly unsubscribe: () => void;
  readonly #databaseName: string;
  readonly #spillArea: Pick<SpillArea, 'spillBlob'>;
  #hasWarned = false;

  /** `onChange` is called after a change by any context in any tab. */
  constructor(name: string, spillArea: Pick<SpillArea, 'spillBlob'>, onChange: () => void) {
    super();
    this.#databaseName = `kindling/files/${name}`;
    this.#spillArea = spillArea;
    this.unsubscribe = subscribeToChanges(this.#databaseName, onChange);
  }

  spillBlob(path: string, part: Blob): Promise<Blob> {
    return this.#spillArea.spillBlob(part, `write '${path}'`);
  }

  protected getDatabase(): Promise<Database> {
    return openDatabase(this.#databaseName, { isLazy: true });
  }

  protected reportChange(database: Database): void {
    publishChange(this.#databaseName);
    if (database.isPersistent || this.#hasWarned) return;
    this.#hasWarned = true;
    console.warn(
      'Kindling: IndexedDB is not available here, so files are kept in memory and will not outlast this page.',
    );
  }
}
