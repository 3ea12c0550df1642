import { Database } from './database.ts';
import { DatabaseFileStore } from './files.ts';
import { MemoryBackend } from './memory-backend.ts';

/** A private file store in memory, which is freed by garbage collection. */
export class MemoryFileStore extends DatabaseFileStore {
  readonly #database = new Database(new MemoryBackend());

  async spillBlob(_path: string, part: Blob): Promise<Blob> {
    return part;
  }

  protected async getDatabase(): Promise<Database> {
    return this.#database;
  }

  protected reportChange(): void {}
}
