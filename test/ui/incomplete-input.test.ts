import { expect, test } from 'vitest';
import { loadEditorSupport } from '../../src/languages/editor-registry.ts';
import { getLanguage } from '../../src/languages/registry.ts';

const CASES = {
  python: {
    incomplete: [
      'x = 1 + \\',
      'rdd \\\n  .map(f) \\',
      'f(1,',
      'f(1,\n',
      'x = [  # first',
      'x = {"a":',
      's = """one',
      "s = f'''one\n\n",
      's = """a " b',
      "s = 'one \\",
      'if x:',
      'if x:  # why',
      'if x: ',
      'if (a and\n  b):',
      'if a and \\\n  b:',
      'def f():\n    return 1',
      'def f():\n    return (1,\n    ',
      '@decorator',
      'try: f()',
      'print(")"',
    ],
    complete: [
      'x = 1',
      'x = 1 + \\\n  2',
      '# note:',
      'x = 1  # path\\',
      'x = 1  # (',
      "x = '\\\\'",
      "x = '('",
      "x = ''",
      'x = {"a":\n  1}',
      's = """a:\n@b\n"""',
      'def f():\n    return 1\n    ',
      'x = 1 +',
      "x = 'open",
      'f())(',
      'xs[1:]',
      'try_count = 1',
    ],
  },
  typescript: {
    incomplete: [
      'f(1,',
      'f(1,\n',
      'const x =',
      'x +',
      'rdd.',
      'f( // first',
      'f( ',
      'const s = `one',
      'const s = `one\n\n',
      '/* note',
      "const s = 'one \\",
      'function f() {\n  a();\n  ',
      'if (x)',
      'try { f() }',
      'const f = (x) =>',
      'x ?',
    ],
    complete: [
      'f(1)',
      'try { f() } catch {}',
      'const s = `a\n(`',
      "'('",
      '/[(]/.test(s)',
      '1 // (',
      '1 // path\\',
      'f())',
      '1 1 (\n',
      "const s = 'a\\\nb'",
    ],
  },
} as const;

test.each(['python', 'typescript'] as const)(
  '%s input continues only while it is incomplete',
  async (language) => {
    const support = await loadEditorSupport(getLanguage(language));
    const { incomplete, complete } = CASES[language];
    expect(incomplete.filter((source) => !support.isIncompleteInput(source))).toEqual([]);
    expect(complete.filter((source) => support.isIncompleteInput(source))).toEqual([]);
  },
);
