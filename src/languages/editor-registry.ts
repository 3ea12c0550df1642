/** Separate from registry.ts, so that `runProgram` does not bundle CodeMirror. */
import type { EditorSupport } from './editor/editor-support.ts';
import type { Language } from './language.ts';
import { EDITOR_SUPPORT as DEFAULT_EDITOR_SUPPORT } from './typescript/editor/index.ts';

export type { EditorSupport, FileCall } from './editor/editor-support.ts';

/** The default language's support is imported statically, which saves a request before the first render. */
const LOADERS: Record<string, (() => Promise<EditorSupport>) | undefined> = {
  './typescript/editor/index.ts': async () => DEFAULT_EDITOR_SUPPORT,
  ...import.meta.glob<EditorSupport>(['./*/editor/index.ts', '!./typescript/**'], {
    import: 'EDITOR_SUPPORT',
  }),
};

const PLAIN_TEXT_SUPPORT: EditorSupport = {
  extension: [],
  starterProgram: '',
  isIncompleteInput: () => false,
  // Any path may be computed, so the accesses that a run recorded apply.
  scanPaths: () => ({ calls: [{ mode: 'read', path: undefined }], patterns: [] }),
};

/** Loads `EDITOR_SUPPORT` from `<name>/editor/index.ts`. A language without that file is edited as plain text. */
export async function loadEditorSupport({ name, dialectOf }: Language): Promise<EditorSupport> {
  return LOADERS[`./${dialectOf ?? name}/editor/index.ts`]?.() ?? PLAIN_TEXT_SUPPORT;
}
