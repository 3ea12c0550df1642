import type { Lesson } from '../lesson.ts';

const SOURCES = import.meta.glob<string>('../programs/*.py', {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** Replacements that adapt a lesson's text to its Python program, by lesson id. */
export const TEXT_REPLACEMENTS: Record<string, Record<string, string>> = {
  glom: { 'an array': 'a list', 'Each array': 'Each list' },
  sample: { '(false,': '(False,', '`true`': '`True`' },
  'group-by': { '`[key, value]`': '`(key, value)`' },
  'key-by': { '`[f(x), x]`': '`(f(x), x)`' },
  join: { '`[key, [left, right]]`': '`(key, (left, right))`', '`null`': '`None`' },
  actions: { 'Each action needs `await`.': 'The program waits until it has the answer.' },
  recovery: {
    'This program kills a worker in the middle of a slow job, and still gets the right sum. In Jobs, find':
      'While this slow program runs, open Jobs and press Kill on a worker. The sum is still right. Find',
    ' Then run it again and press Kill yourself.': '',
  },
};

export function translateLesson(lesson: Lesson): Lesson {
  const replacements = Object.entries(TEXT_REPLACEMENTS[lesson.id] ?? {});
  const text = lesson.text.map((paragraph) =>
    replacements.reduce((all, [from, to]) => all.replace(from, to), paragraph),
  );
  return { ...lesson, text, source: SOURCES[`../programs/${lesson.id}.py`] };
}
