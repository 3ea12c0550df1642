import { hashValue } from '../../data/hash.ts';
import { type EditorSupport, loadEditorSupport } from '../../languages/editor-registry.ts';
import { DEFAULT_LANGUAGE, getLanguage, type Language } from '../../languages/registry.ts';
import { type Lesson, LESSONS } from '../lessons/index.ts';
import { hasLessons, loadTranslatedLesson } from '../lessons/translate-lesson.ts';
import { getSelectableLanguages } from './selectable-languages.ts';
import { parseSettings } from './settings.ts';
import { decodeProgram, type SharedProgram } from './link.ts';

/**
 * The program that a URL fragment identifies. Each workspace has its own saved edits and file store, except that the
 * languages of one lesson, or of the draft, share the file store.
 */
export interface Workspace extends SharedProgram {
  kind: 'draft' | 'lesson' | 'link';
  /** The name of the file store, and part of the keys of the saved edits. */
  id: string;
  lesson?: Lesson;
  editorSupport: EditorSupport;
  /** Set if the URL fragment was invalid, so that the draft was opened instead. */
  errorMessage?: string;
}

export const getLessonFragment = ({ id }: Lesson): string => `#lesson=${encodeURIComponent(id)}`;
export const getLinkFragment = (encoded: string): string => `#program=${encoded}`;

/** A link specifies its language. A lesson or the draft uses `preferredLanguageName` if it is available in that. */
export async function loadWorkspace(fragment: string, preferredLanguageName?: unknown): Promise<Workspace> {
  const language =
    getSelectableLanguages().find(({ name }) => name === preferredLanguageName) ?? DEFAULT_LANGUAGE;
  const fields = new URLSearchParams(fragment.slice(1));
  const [lessonId, encoded] = [fields.get('lesson'), fields.get('program')];
  try {
    if (lessonId !== null)
      return await loadLesson(lessonId, hasLessons(language) ? language : DEFAULT_LANGUAGE);
    if (encoded !== null) return await loadLink(encoded);
  } catch (error) {
    return { ...(await loadDraft(language)), errorMessage: (error as Error).message };
  }
  return loadDraft(language);
}

async function loadDraft(language: Language): Promise<Workspace> {
  const editorSupport = await loadEditorSupport(language);
  return {
    kind: 'draft',
    id: 'default',
    source: editorSupport.starterProgram,
    language: language.name,
    editorSupport,
    settings: parseSettings({}),
    files: {},
    urls: {},
  };
}

async function loadLesson(lessonId: string, language: Language): Promise<Workspace> {
  const original = LESSONS.find(({ id }) => id === lessonId);
  if (!original) throw new Error(`There is no lesson called “${lessonId.slice(0, 80)}”.`);
  const [lesson, editorSupport] = await Promise.all([
    loadTranslatedLesson(original, language),
    loadEditorSupport(language),
  ]);
  return {
    kind: 'lesson',
    id: `lesson/${lessonId}`,
    lesson,
    source: lesson.source,
    language: language.name,
    editorSupport,
    settings: parseSettings(lesson.settings),
    files: lesson.files ?? {},
    urls: {},
  };
}

async function loadLink(encoded: string): Promise<Workspace> {
  const program = await decodeProgram(encoded);
  const language = getLanguage(program.language);
  if (!getSelectableLanguages().includes(language))
    throw new Error(
      `This link holds a ${language.displayName} program, which the one-file playground cannot run.`,
    );
  // The stream ends in a checksum of its own, which adds to the bits of the hash.
  const id = `link/${hashValue(encoded) >>> 0}${encoded.slice(-6)}`;
  return { kind: 'link', id, editorSupport: await loadEditorSupport(language), ...program };
}
