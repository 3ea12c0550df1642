import type { Job } from '../../plan/engine.ts';
import type { FileStore, StoredFile } from '../../storage/files.ts';

/** A program's read of a stored file, or its write of a file or an output directory. `path` is in normal form. */
export interface FileAccess {
  mode: 'read' | 'write';
  path: string;
}

export function getJobFileAccesses({ nodes, save }: Job): FileAccess[] {
  const splits = nodes.flatMap(({ body }) =>
    body.kind === 'source' && body.source.from === 'files' ? body.source.splits.flat() : [],
  );
  const reads = splits.map(({ file }): FileAccess => ({ mode: 'read', path: file.path }));
  return save ? [...reads, { mode: 'write', path: save.outputDirectory }] : reads;
}

/** The accesses of one successful call of the file store. A `find` of a directory is a listing, and not a read. */
export function getCallFileAccesses(method: keyof FileStore, path: string, result: unknown): FileAccess[] {
  if (method === 'write') return [{ mode: 'write', path }];
  return method === 'find' && (result as StoredFile[])[0]?.path === path ? [{ mode: 'read', path }] : [];
}
