import { FileError } from '../../errors.ts';
import type { FileStore, StoredFile } from '../../storage/files.ts';
import { compileSegmentGlob, expandPathGroups, GLOB_SYNTAX, splitPathList } from './glob.ts';
import { normalizePath, createPathNotFoundError } from './paths.ts';

/** How to treat an input directory's subdirectories. Spark skips them in `wholeTextFiles` and `binaryFiles`. */
type SubdirectoryPolicy = 'skip' | 'reject';

const isHidden = (name: string): boolean => name.startsWith('_') || name.startsWith('.');

/** Drops hidden files and applies the subdirectory policy. `files` are at or below a matched path of `depth` segments. */
function filterVisibleFiles(
  files: StoredFile[],
  depth: number,
  subdirectoryPolicy: SubdirectoryPolicy,
): StoredFile[] {
  return files.filter(({ path }) => {
    const segments = path.split('/');
    if (segments.length > depth && isHidden(segments[depth])) return false;
    if (segments.length <= depth + 1) return true;
    if (subdirectoryPolicy === 'skip') return false;
    const [directory, subdirectory] = [depth, depth + 1].map((length) => segments.slice(0, length).join('/'));
    throw new FileError(
      'NOT_A_FILE',
      `'${subdirectory}' is a directory, and as in Spark a directory is read without its subdirectories. ` +
        `Use the glob '${directory && `${directory}/`}*' to read one level deeper, or name the files.`,
    );
  });
}

async function matchGlob(
  store: FileStore,
  operator: string,
  glob: string,
  subdirectoryPolicy: SubdirectoryPolicy,
): Promise<StoredFile[] | undefined> {
  const matchesByGlob: StoredFile[][] = [];
  for (const expanded of new Set(expandPathGroups(glob))) {
    const segments = normalizePath(operator, expanded).split('/');
    const patterns = segments.map((segment) => compileSegmentGlob(operator, segment));
    const globIndex = segments.findIndex((segment) => GLOB_SYNTAX.test(segment));
    const prefixLength = globIndex < 0 ? segments.length : globIndex;
    const matches = (await store.find(segments.slice(0, prefixLength).join('/'))).filter(({ path }) => {
      const names = path.split('/').slice(0, segments.length);
      return (
        names.length === segments.length &&
        names.every((name, i) => name === segments[i] || (patterns[i].test(name) && !isHidden(name)))
      );
    });
    if (matches.length > 0)
      matchesByGlob.push(filterVisibleFiles(matches, segments.length, subdirectoryPolicy));
  }
  return matchesByGlob.length > 0
    ? matchesByGlob.flat().sort((a, b) => (a.path < b.path ? -1 : 1))
    : undefined;
}

async function matchLiteral(
  store: FileStore,
  path: string,
  subdirectoryPolicy: SubdirectoryPolicy,
): Promise<StoredFile[] | undefined> {
  const files = await store.find(path);
  return files.length > 0
    ? filterVisibleFiles(files, path === '' ? 0 : path.split('/').length, subdirectoryPolicy)
    : undefined;
}

/** Resolves a file name, a directory, a glob or a comma-separated list of those. An existing path is matched literally. */
export async function expandPaths(
  store: FileStore,
  operator: string,
  pathList: string,
  subdirectoryPolicy: SubdirectoryPolicy,
): Promise<StoredFile[]> {
  const normalizedList = normalizePath(operator, pathList);
  const literal = await matchLiteral(store, normalizedList, subdirectoryPolicy);
  if (literal) return literal;

  const filesByPath: StoredFile[][] = [];
  for (const path of splitPathList(pathList).map((part) => normalizePath(operator, part))) {
    const files =
      (await matchLiteral(store, path, subdirectoryPolicy)) ??
      (GLOB_SYNTAX.test(path) ? await matchGlob(store, operator, path, subdirectoryPolicy) : undefined);
    if (!files) throw await createPathNotFoundError(store, path);
    filesByPath.push(files);
  }
  if (filesByPath.length === 0) throw await createPathNotFoundError(store, normalizedList);
  return filesByPath.flat();
}
