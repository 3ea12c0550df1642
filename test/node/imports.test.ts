import { expect, test } from 'vitest';
import { checkLayers, findCyclicImports, findViolations } from '../../tools/check-imports.ts';
import {
  listSourceFiles,
  parsePythonImports,
  parseTypeScriptImports,
  readImports,
} from '../../tools/import-graph.ts';

test('the check reads TypeScript and Python source', () => {
  expect(listSourceFiles()).toEqual(
    expect.arrayContaining([
      'src/errors.ts',
      'workers/task-worker.ts',
      'src/languages/python/lib/pyspark/__init__.py',
    ]),
  );
});

test('every import points to a lower layer, and none is part of a cycle', () => {
  expect(findViolations(readImports(listSourceFiles()))).toEqual([]);
});

test.each([
  ['src/data/hash.ts', "import type { Node } from '../plan/nodes.ts'"],
  ['src/planner/nodes.ts', "export * from '../scheduler/scheduler.ts'"],
  ['src/rdd/rdd.ts', "import '../../workers/task-worker.ts'"],
  ['src/scheduler/scheduler.ts', "await import('idb-keyval')"],
  ['src/plan/events.ts', "type Options = import('../rdd/options.ts').SparkOptions"],
  ['workers/operators/sort.ts', "export { RDD } from '../../src/rdd/rdd.ts'"],
  ['workers/loose-file.ts', "import '../src/errors.ts'"],
])('%s may not contain %s', (file, source) => {
  expect(parseTypeScriptImports(file, source).map(checkLayers)).toEqual([expect.any(String)]);
});

test('a cycle between directories is found, even through types and different files', () => {
  const imports = [
    ...parseTypeScriptImports('src/ui/a/one.ts', "import '../b/two.ts'; import '../c/three.ts'"),
    ...parseTypeScriptImports('src/ui/b/four.ts', "import type { Five } from '../a/five.ts'"),
  ];
  expect(findCyclicImports(imports).map(({ target }) => target)).toEqual([
    'src/ui/b/two.ts',
    'src/ui/a/five.ts',
  ]);
});

test('a cycle between Python modules is found, even through an import in a function', () => {
  const files = ['x/lib/package/a.py', 'x/lib/package/b.py'];
  const imports = [
    ...parsePythonImports(files[0], 'from package import b\n', files),
    ...parsePythonImports(files[1], 'def load():\n    from package.a import value\n', files),
  ];
  expect(findCyclicImports(imports)).toHaveLength(2);
});
