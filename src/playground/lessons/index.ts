import sample from './data/sample.txt?raw';
import { CONCEPT_LESSONS } from './concepts.ts';
import type { Lesson } from './lesson.ts';
import { OPERATOR_LESSONS } from './operators.ts';
import { APPLICATION_LESSONS } from './applications.ts';

export type { Lesson };

/** The files that exist in every workspace. */
export const SAMPLE_FILES: Record<string, string> = { 'data/sample.txt': sample };

const GROUPS = {
  Operators: OPERATOR_LESSONS,
  'How Spark works': CONCEPT_LESSONS,
  'Whole programs': APPLICATION_LESSONS,
};
const SOURCES = import.meta.glob<string>('./programs/*.js', {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** In curriculum order. */
export const LESSONS: Lesson[] = Object.entries(GROUPS).flatMap(([group, lessons]) =>
  lessons.map((definition) => ({ ...definition, group, source: SOURCES[`./programs/${definition.id}.js`] })),
);
