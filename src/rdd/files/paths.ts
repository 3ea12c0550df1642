import { formatExcerpt } from '../../data/format.ts';
import { ArgumentError, FileError } from '../../errors.ts';
import type { FileStore } from '../../storage/files.ts';
import { createArgumentError } from '../core/arguments.ts';

const STORE_SCHEME = /^(?:hdfs:\/\/[^/]*|file:(?:\/\/localhost(?=\/))?|hdfs:)/i;
const OTHER_SCHEME = /^[a-z][a-z\d+.-]+:\/\//i;

/** Converts `path` to the store's form: no scheme, no empty or dot segments, and `''` for the root. */
export function normalizePath(operator: string, path: unknown): string {
  if (typeof path !== 'string') throw createArgumentError(operator, 'path', 'a string', path);
  const local = path.replace(STORE_SCHEME, '');
  if (OTHER_SCHEME.test(local)) {
    throw new ArgumentError(
      'BAD_ARGUMENT',
      `${operator} needs path to be in the file store, but got ${formatExcerpt(path)}. ` +
        'To read from a server, fetch the file and store it: await sc.fs.write(path, await response.blob()).',
      { reason: 'remotePath', path },
    );
  }
  const segments: string[] = [];
  // macOS provides file names in NFD, and keyboards produce NFC.
  for (const segment of local.normalize('NFC').split('/')) {
    if (segment === '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

/** Normalizes `path`, and rejects the root. */
export function requireWritablePath(operator: string, path: unknown): string {
  const normalizedPath = normalizePath(operator, path);
  if (normalizedPath === '')
    throw createArgumentError(operator, 'path', 'the name of a file or directory', path);
  return normalizedPath;
}

/** Dice's coefficient of bigrams: 1 for equal strings and 0 for no common bigram. */
function computeSimilarity(a: string, b: string): number {
  const getBigrams = (text: string): Set<string> =>
    new Set(Array.from({ length: text.length + 1 }, (_, i) => `/${text}/`.slice(i, i + 2).toLowerCase()));
  const [bigramsA, bigramsB] = [getBigrams(a), getBigrams(b)];
  return (2 * bigramsA.intersection(bigramsB).size) / (bigramsA.size + bigramsB.size);
}

/** The error for a `path` that does not exist. It suggests the most similar file or directory. */
export async function createPathNotFoundError(files: FileStore, path: string): Promise<FileError> {
  const paths = await files.paths('');
  const directories = paths
    .filter((existingPath) => existingPath.includes('/'))
    .map((existingPath) => existingPath.slice(0, existingPath.lastIndexOf('/')));
  let nearest = { path: '', score: -1 };
  for (const existingPath of new Set([...paths, ...directories])) {
    const score = computeSimilarity(path, existingPath);
    if (score > nearest.score) nearest = { path: existingPath, score };
  }
  const hint = nearest.path
    ? `The nearest is '${nearest.path}', and sc.fs.list() shows all.`
    : 'The store is empty; add a file with sc.fs.write(path, content).';
  return new FileError('PATH_NOT_FOUND', `No file matches '${path}'. ${hint}`, {
    reason: 'pathNotFound',
    path,
    nearestPath: nearest.path || undefined,
  });
}
