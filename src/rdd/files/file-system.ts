import { type Handle, TO_HANDLE } from '../../closure/handle.ts';
import { FileError } from '../../errors.ts';
import { LIMITS, createFileTooLargeError } from '../../plan/limits.ts';
import { type Chunk, ContentReader, toContent } from '../../storage/content-reader.ts';
import type { FileInfo, FileStore, StoredFile } from '../../storage/files.ts';
import { createArgumentError, requireNonEmptyString } from '../core/arguments.ts';
import { createDriverOnlyError } from '../driver-only.ts';
import { normalizePath, createPathNotFoundError, requireWritablePath } from './paths.ts';

export type FileContent =
  string | Blob | Uint8Array | ArrayBuffer | ReadableStream<Uint8Array> | ReadableStream<string>;

export type { FileInfo };

function requireChunk(content: unknown, name: string): Chunk {
  const isBytes = content instanceof Blob || content instanceof ArrayBuffer || ArrayBuffer.isView(content);
  if (isBytes || typeof content === 'string') return content as Chunk;
  throw createArgumentError(
    'fs.write',
    name,
    'a string, Blob or Uint8Array',
    content,
    'For lines, use lines.join("\\n").',
  );
}

/** `sc.fs`: the files that `textFile` reads and `saveAsTextFile` writes, stored in IndexedDB. */
export class FileSystem {
  readonly #store: FileStore;

  /** @internal */
  constructor(store: FileStore) {
    this.#store = store;
  }

  /**
   * Creates or replaces a file atomically.
   *
   * @example
   * await sc.fs.write('notes/a.txt', 'one\ntwo\n');
   * await sc.textFile('notes/a.txt').count(); // => 2
   */
  async write(path: string, content: FileContent): Promise<void> {
    const target = requireWritablePath('fs.write', path);
    await this.#store.write(
      target,
      content instanceof ReadableStream
        ? await new ContentReader(this.#store).readStream<unknown>(target, content, {
            toChunk: (value) => requireChunk(value, 'each chunk of content'),
          })
        : toContent([requireChunk(content, 'content')]),
    );
  }

  /**
   * A file's text: UTF-8, or what its byte-order mark declares.
   *
   * @example
   * await sc.fs.write('a.txt', 'hello');
   * await sc.fs.readText('a.txt'); // => 'hello'
   */
  async readText(path: string): Promise<string> {
    const file = await this.#getFile('fs.readText', path);
    if (file.blob.size > LIMITS.lineLength) throw createFileTooLargeError(file.path);
    // Tasks have their own decoder, so the page needs one only here.
    const { decodeText } = await import('../../storage/text.ts');
    return [...decodeText([new Uint8Array(await file.blob.arrayBuffer())], 'utf-8', file.path)].join('');
  }

  /**
   * A file's bytes, which are read only as they are used.
   *
   * @example
   * await sc.fs.write('a.txt', 'hello');
   * (await sc.fs.readBlob('a.txt')).size; // => 5
   */
  async readBlob(path: string): Promise<Blob> {
    return (await this.#getFile('fs.readBlob', path)).blob;
  }

  /**
   * All files below a directory, sorted by path.
   *
   * @example
   * await sc.fs.write('in/a.txt', 'hello');
   * await sc.fs.list('in'); // => [{ path: 'in/a.txt', size: 5 }]
   */
  async list(directory = ''): Promise<FileInfo[]> {
    return this.#store.listFiles(normalizePath('fs.list', directory));
  }

  /**
   * Whether a file or directory exists.
   *
   * @example
   * await sc.fs.exists('nowhere'); // => false
   */
  async exists(path: string): Promise<boolean> {
    return (await this.#store.paths(normalizePath('fs.exists', path))).length > 0;
  }

  /**
   * Removes a file, or a directory recursively. A path that does not exist is not an error.
   *
   * @example
   * await sc.range(3).saveAsTextFile('out');
   * await sc.fs.remove('out');
   * await sc.fs.exists('out'); // => false
   */
  async remove(path: string): Promise<void> {
    await this.#store.remove(normalizePath('fs.remove', requireNonEmptyString('fs.remove', 'path', path)));
  }

  /**
   * False where the browser denies access to IndexedDB, so that files last only as long as the page.
   *
   * @example
   * console.log(await sc.fs.isPersistent());
   */
  isPersistent(): Promise<boolean> {
    return this.#store.isPersistent();
  }

  /** @internal */
  [TO_HANDLE](variable: string): Handle {
    throw createDriverOnlyError('the file store', variable);
  }

  async #getFile(operator: string, rawPath: string): Promise<StoredFile> {
    const path = normalizePath(operator, rawPath);
    const [file] = await this.#store.find(path);
    if (!file) throw await createPathNotFoundError(this.#store, path);
    if (file.path === path) return file;
    throw new FileError(
      'NOT_A_FILE',
      `'${path}' is a directory. Name one of its files, such as '${file.path}', or read them all with textFile.`,
    );
  }
}
