import { DEFAULT_LANGUAGE, type Language } from '../../languages/registry.ts';
import type { Lesson } from './lesson.ts';

/** The lessons are written for the default language. `translations/<name>.ts` adapts them to another. */
const LOADERS = import.meta.glob<(lesson: Lesson) => Lesson>('./translations/*.ts', {
  import: 'translateLesson',
});

const getModulePath = ({ name }: Language): string => `./translations/${name}.ts`;

export const hasLessons = (language: Language): boolean =>
  language === DEFAULT_LANGUAGE || getModulePath(language) in LOADERS;

/** `hasLessons(language)` must be true. */
export async function loadTranslatedLesson(lesson: Lesson, language: Language): Promise<Lesson> {
  if (language === DEFAULT_LANGUAGE) return lesson;
  const translateLesson = await LOADERS[getModulePath(language)]();
  return translateLesson(lesson);
}
