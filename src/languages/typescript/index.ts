import type { Language } from '../language.ts';

export const TYPESCRIPT: Language<'typescript'> = {
  name: 'typescript',
  displayName: 'TypeScript',
  fileExtension: 'ts',
};

/** Differs where the grammars conflict, as in `a < b > (c)`. */
export const JAVASCRIPT: Language<'javascript'> = {
  name: 'javascript',
  displayName: 'JavaScript',
  fileExtension: 'js',
  dialectOf: TYPESCRIPT.name,
};
