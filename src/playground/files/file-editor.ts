import type { SparkContext } from '../../index.ts';
import { requireWritablePath } from '../../rdd/files/paths.ts';
import { ContentReader } from '../../storage/content-reader.ts';
import type { Content } from '../../storage/content.ts';
import type { DatabaseFileStore } from '../../storage/files.ts';
import { checkDistinctPaths, Trash } from '../../storage/trash.ts';
import type { FileEditor } from '../../ui/files/file-editor.ts';

/** Reading a small file is bound by latency, so this many are read at once. */
const CONCURRENT_READ_COUNT = 8;

/** `sc` must own its scheduler, as the playground's contexts do. */
export const getFileStore = (sc: SparkContext): DatabaseFileStore => sc.engine.files as DatabaseFileStore;

/** Connects the Files view to the store of `sc`. */
export function createFileEditor(sc: SparkContext): FileEditor {
  const store = getFileStore(sc);
  const trash = new Trash(store);
  return {
    trash,
    async addFiles(files, signal, onProgress) {
      const paths = files.map(({ path }) => requireWritablePath('fs.write', path));
      checkDistinctPaths(paths);
      const reader = new ContentReader(store);
      const contents: [string, Content][] = [];
      const failure = new AbortController();
      const readSignal = AbortSignal.any([signal, failure.signal]);
      const pending = paths.entries();

      async function readPendingFiles(): Promise<void> {
        for (const [index, path] of pending) {
          try {
            const content = await reader.readStream(path, files[index].file.stream(), {
              toChunk: (bytes) => bytes,
              signal: readSignal,
              onProgress: (chunkSize) => onProgress(path, chunkSize),
            });
            contents.push([path, content]);
          } catch (cause) {
            failure.abort(new Error(`Could not read '${path}': ${(cause as Error).message}`, { cause }));
            return;
          }
        }
      }

      await Promise.all(Array.from({ length: CONCURRENT_READ_COUNT }, readPendingFiles));
      readSignal.throwIfAborted();
      return trash.replaceFiles(contents, signal);
    },
  };
}
