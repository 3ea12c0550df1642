import { ArgumentError } from '../errors.ts';
import type { AssetUrls, Language } from './language.ts';
import { PYTHON } from './python/index.ts';
import { JAVASCRIPT, TYPESCRIPT } from './typescript/index.ts';

export type { AssetUrls, Language };

const BUILT_IN_LANGUAGES = [TYPESCRIPT, JAVASCRIPT, PYTHON];

export type LanguageName = (typeof BUILT_IN_LANGUAGES)[number]['name'];

export const DEFAULT_LANGUAGE: Language = TYPESCRIPT;

const languages = new Set<Language>(BUILT_IN_LANGUAGES);

export function getLanguages(): Language[] {
  return [...languages];
}

/** Adds `language` on this page, and returns a function that removes it. Driver workers need no registration. */
export function registerLanguage(language: Language): () => void {
  languages.add(language);
  return () => void languages.delete(language);
}

export function findLanguage(nameOrExtension: string): Language | undefined {
  return getLanguages().find(({ name, fileExtension }) => [name, fileExtension].includes(nameOrExtension));
}

/** Throws an `ArgumentError` if no language has exactly this `name`. */
export function getLanguage(name: string = DEFAULT_LANGUAGE.name): Language {
  const language = getLanguages().find((candidate) => candidate.name === name);
  if (language) return language;
  const expectedNames = getLanguages().map((candidate) => `'${candidate.name}'`);
  throw new ArgumentError(
    'BAD_ARGUMENT',
    `The option language must be one of ${expectedNames.join(', ')}, but is ${JSON.stringify(name)}.`,
  );
}
