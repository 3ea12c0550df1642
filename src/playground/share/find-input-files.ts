import type { SparkContext } from '../../index.ts';
import type { EditorSupport, FileCall } from '../../languages/editor-registry.ts';
import { expandPaths } from '../../rdd/files/expand-paths.ts';
import { normalizePath } from '../../rdd/files/paths.ts';
import { isAtOrBelow, type RecordedAccesses } from '../saved/saved-file-accesses.ts';

/** The stored files that a call with `mode` and `path` accesses. An invalid or unmatched `path` gives none. */
async function matchFiles(sc: SparkContext, mode: FileCall['mode'], path: string): Promise<string[]> {
  const { files } = sc.engine;
  try {
    if (mode !== 'read') return await files.paths(normalizePath('Share', path));
    return (await expandPaths(files, 'Share', path, 'skip')).map((file) => file.path);
  } catch (error) {
    if (['PATH_NOT_FOUND', 'BAD_ARGUMENT'].includes(Object(error).code) || error instanceof SyntaxError)
      return [];
    throw error;
  }
}

/**
 * The stored files that `source` reads and does not create itself, sorted. Literal paths come from the source. Computed
 * paths come from `recorded`, and unless that is complete, also from any string in the source that names a file.
 */
export async function findInputFiles(
  sc: SparkContext,
  source: string,
  editorSupport: EditorSupport,
  recorded: RecordedAccesses,
): Promise<string[]> {
  const { calls, patterns } = editorSupport.scanPaths(source);
  const computedCalls = calls.filter(({ path }) => path === undefined);
  const hasComputedRead = computedCalls.some(({ mode }) => mode !== 'write');
  const hasComputedWrite = computedCalls.some(({ mode }) => mode === 'write');

  const storedPaths = await sc.engine.files.paths('');
  const inputs = new Set(recorded.isComplete || hasComputedRead ? recorded.inputPaths : []);
  const recordedOutputs = recorded.isComplete || hasComputedWrite ? recorded.outputPaths : [];
  const outputs = new Set(
    storedPaths.filter((path) => recordedOutputs.some((output) => isAtOrBelow(path, output))),
  );
  const addInputs = async (mode: FileCall['mode'], pattern: string): Promise<void> => {
    for (const path of await matchFiles(sc, mode, pattern)) if (!outputs.has(path)) inputs.add(path);
  };

  for (const { mode, path } of calls) {
    if (path === undefined) continue;
    if (mode === 'read') await addInputs(mode, path);
    if (mode === 'write') for (const output of await matchFiles(sc, mode, path)) outputs.add(output);
  }
  // After the writes, because programs check whether their output exists before they write it.
  for (const { mode, path } of calls) if (mode === 'list' && path !== undefined) await addInputs(mode, path);
  if (hasComputedRead && !recorded.isComplete)
    for (const pattern of patterns) await addInputs('read', pattern);
  return storedPaths.filter((path) => inputs.has(path));
}
