import type { FileInfo, FileSystem, SparkContext } from '../../index.ts';
import { formatCountWithNoun } from '../activity/format.ts';
import { Observable } from '../observable.ts';
import { saveDirectory, saveFile } from './save-to-device.ts';
import type { FileEditor, TrashItem } from './file-editor.ts';
import type { IncomingFile } from './incoming-files.ts';
import { RefreshScheduler } from './refresh-scheduler.ts';

interface Upload {
  path: string;
  doneBytes: number;
  totalBytes: number;
  cancel(): void;
}

interface Message {
  text: string;
  isError?: boolean;
  action?: { label: string; run: () => void };
}

export function describeTrashItem({ path, fileCount }: TrashItem): string {
  if (!path.endsWith('/')) return path;
  return path === '/'
    ? formatCountWithNoun(fileCount, 'file')
    : `${formatCountWithNoun(fileCount, 'file')} in ${path}`;
}

/** The state of the Files view: listings that follow every tab's changes, and changes that report their outcome. */
export class FileListModel extends Observable {
  files: FileInfo[] = [];
  trashItems: TrashItem[] = [];
  /** Why the last refresh failed. The listings are then outdated or absent, not empty. */
  listingError: string | undefined;
  upload: Upload | undefined;
  message: Message | undefined;
  #sc!: SparkContext;
  #editor!: FileEditor;
  #queue = Promise.resolve();
  #subscriberCount = 0;
  readonly #scheduler = new RefreshScheduler(() => this.refresh());

  /** Call it before any other method, and again for each new context on the same store. */
  attachContext(sc: SparkContext, editor: FileEditor): void {
    this.#sc = sc;
    this.#editor = editor;
    sc.subscribe(({ type }) => {
      if (type === 'filesChange' && this.#subscriberCount > 0) this.#scheduler.scheduleRefresh();
    });
  }

  get fs(): FileSystem {
    return this.#sc.fs;
  }

  /** The listings follow the store only while there is a subscriber, so a new one must call `refresh`. */
  override subscribe(listener: () => void): () => void {
    const unsubscribe = super.subscribe(listener);
    this.#subscriberCount++;
    return () => {
      this.#subscriberCount--;
      unsubscribe();
    };
  }

  async refresh(): Promise<void> {
    const [files, items] = await Promise.allSettled([this.fs.list(), this.#editor.trash.listItems()]);
    if (files.status === 'fulfilled') this.files = files.value;
    if (items.status === 'fulfilled') this.trashItems = items.value;
    const failure = [files, items].find((outcome) => outcome.status === 'rejected');
    this.listingError = failure && (failure.reason as Error).message;
    this.notifyListeners();
  }

  /** Stores all of the files or none. */
  addFiles(incoming: IncomingFile[] | Promise<IncomingFile[]>): Promise<void> {
    // Without this, the browser may evict the site's data when its disk is low. Firefox asks the user.
    navigator.storage?.persist().catch(() => {});
    return this.#enqueueChange(async () => {
      const controller = new AbortController();
      try {
        return await this.#uploadFiles(await incoming, controller);
      } catch (error) {
        if (controller.signal.aborted) return { text: 'Cancelled. No file was added.' };
        return { text: `No file was added. ${(error as Error).message}`, isError: true };
      } finally {
        this.upload = undefined;
      }
    });
  }

  /** `path` is a file, or a directory with a trailing slash. */
  deleteFiles(path: string): Promise<void> {
    return this.#enqueueChange(async () => {
      try {
        const item = await this.#editor.trash.deleteFiles(path);
        return item ? { text: `Moved ${describeTrashItem(item)} to the trash.` } : this.message;
      } catch (error) {
        if ((error as { code?: string }).code !== 'STORAGE_FULL') throw error;
        return {
          text: `Could not move ${path} to the trash: this site's storage is full.`,
          isError: true,
          action: { label: 'Delete permanently', run: () => void this.#deleteFilesPermanently(path) },
        };
      }
    });
  }

  restoreItem(item: TrashItem): Promise<void> {
    return this.#enqueueChange(async () => {
      const result = await this.#editor.trash.restoreItem(item.id);
      const name = describeTrashItem(item);
      if (!result) return { text: `The trash no longer holds ${name}.` };
      if (result.newPath)
        return { text: `Restored ${name} as ${result.newPath}, because other files use that path.` };
      if (!result.displacedItem) return { text: `Restored ${name}.` };
      return {
        text: `Restored ${name}, and moved the newer ${describeTrashItem(result.displacedItem)} to the trash.`,
      };
    });
  }

  emptyTrash(items: TrashItem[]): Promise<void> {
    return this.#enqueueChange(async () => {
      await this.#editor.trash.deleteItems(items.map(({ id }) => id));
      return { text: 'Emptied the trash.' };
    });
  }

  /** `path` is a file, or a directory with a trailing slash, which downloads as a zip archive. */
  async downloadPath(path: string): Promise<void> {
    try {
      if (!path.endsWith('/')) return saveFile(path, await this.fs.readBlob(path));
      const directory = path.slice(0, -1);
      // One snapshot, so that the archive cannot mix two saves.
      const files = await this.#sc.engine.files.find(directory);
      if (files.length === 0) throw new Error('it no longer exists.');
      await saveDirectory(directory, files);
    } catch (error) {
      this.message = { text: `Could not download ${path}: ${(error as Error).message}`, isError: true };
      this.notifyListeners();
    }
  }

  async #uploadFiles(files: IncomingFile[], controller: AbortController): Promise<Message> {
    if (files.length === 0) return { text: 'There are no files to add.' };
    const totalBytes = files.reduce((sum, { file }) => sum + file.size, 0);
    const upload = { path: files[0].path, doneBytes: 0, totalBytes, cancel: () => controller.abort() };
    this.upload = upload;
    this.notifyListeners();
    const progress = new RefreshScheduler(async () => this.notifyListeners());
    const replaced = await this.#editor.addFiles(files, controller.signal, (path, chunkSize) => {
      upload.path = path;
      upload.doneBytes += chunkSize;
      progress.scheduleRefresh();
    });
    const name = files.length === 1 ? files[0].path : formatCountWithNoun(files.length, 'file');
    if (!replaced) return { text: `Added ${name}.` };
    return { text: `Added ${name}, and moved the older ${describeTrashItem(replaced)} to the trash.` };
  }

  #deleteFilesPermanently(path: string): Promise<void> {
    return this.#enqueueChange(async () => {
      await this.#editor.trash.deleteFilesPermanently(path);
      return { text: `Deleted ${path} permanently.` };
    });
  }

  /** Changes run one at a time. Each resolves to its message. */
  #enqueueChange(applyChange: () => Promise<Message | undefined>): Promise<void> {
    return (this.#queue = this.#queue.then(async () => {
      this.message = await applyChange().catch((error: Error) => ({ text: error.message, isError: true }));
      await this.refresh();
    }));
  }
}
