/** The changes to a file store that the Files view needs beyond `sc.fs`. Each is all or nothing. */
import type { IncomingFile } from './incoming-files.ts';

/** The files that one deletion or replacement removed. */
export interface TrashItem {
  id: string;
  reason: 'deleted' | 'replaced';
  time: number;
  /** A file, or a directory with a trailing slash. */
  path: string;
  fileCount: number;
  byteCount: number;
}

export interface FileEditor {
  /** Resolves to the trash item that holds the replaced files, if there are any. */
  addFiles(
    files: IncomingFile[],
    signal: AbortSignal,
    onProgress: (path: string, chunkSize: number) => void,
  ): Promise<TrashItem | undefined>;
  /** A `path` with a trailing slash selects the files directly in that directory. */
  trash: {
    listItems(): Promise<TrashItem[]>;
    deleteFiles(path: string): Promise<TrashItem | undefined>;
    deleteFilesPermanently(path: string): Promise<void>;
    restoreItem(id: string): Promise<{ newPath?: string; displacedItem?: TrashItem } | undefined>;
    deleteItems(ids: string[]): Promise<void>;
  };
}
