import { afterAll, describe, expect, test } from 'vitest';
import { SparkContext } from '../../src/index.ts';
import { type ProgramOptions, ProgramScope, runProgram } from '../../src/program/index.ts';

const sc = new SparkContext({ workers: 2 });
afterAll(() => sc.stop());

const runSource = (source: string, options?: Partial<ProgramOptions>) =>
  runProgram(source, { sc, ...options });
const getValue = async (source: string, options?: Partial<ProgramOptions>) =>
  (await runSource(source, options)).value;
const getRejection = (source: string, options?: Partial<ProgramOptions>): Promise<any> =>
  runSource(source, options).then(
    () => expect.unreachable(),
    (error) => error,
  );

describe.each([
  ['without a scope', () => ({})],
  ['in a scope', () => ({ scope: new ProgramScope() })],
])('a program %s', (_name, options) => {
  test.each<[string, unknown]>([
    ['', undefined],
    ["'text'", 'text'],
    ['1; const x = 2', 1],
    ['function f() {}', undefined],
    ['const a = 1\nconst b = 2\nlet c\na + b // sum', 3],
    ['Promise.resolve(4)', 4],
    ['try { null.x } catch { "caught" } finally { "ignored" }', 'caught'],
    ['if (false) 1\nelse 2', 2],
    [
      'const { a, b: [c] } = { a: 1, b: [2] }; for (var i = 0; i < 2; i++); for (var k of [5]); [a, c, i, k]',
      [1, 2, 2, 5],
    ],
    [
      'export const a = 1; export function f() { return a } export default class A {} export { a as b }; f()',
      1,
    ],
    ['export default function () {}\nexport class B {}\nB.name', 'B'],
    ['sc.range(0, 3).map((x) => double(x)).collect();function double(x) { return 2 * x }', [0, 2, 4]],
    [
      "sc.range(0, 2, 1, 2).map(() => T.get().partitionId).count(); import { TaskContext as T } from 'kindling-rdd'",
      2,
    ],
    ["import * as k from 'kindling-rdd'; sc.range(0, 1).map(() => !!k.TaskContext.get()).first()", true],
    ["(await import('kindling-rdd')).closure === closure", true],
    [
      `enum Kind { Even, Odd } interface Row { kind: Kind } declare namespace N { const a: 1 }
       class Cell { constructor(readonly row: Row) {} }
       const kindOf = <T extends number>(n: T): Kind => (n % 2 ? Kind.Odd : Kind.Even);
       sc.range(0, 2).map((n) => Kind[new Cell({ kind: kindOf(n) } satisfies Row)?.row.kind!]).collect()`,
      ['Even', 'Odd'],
    ],
    [
      `const rows = Object.assign([1], { total: 7 }), ids = { n: 0, get next() { return ++this.n } };
       const shared = sc.broadcast({ rows, ids });
       sc.range(0, 1).map(() => [shared.value.rows.total, shared.value.ids.next - shared.value.ids.next]).first()`,
      [7, -1],
    ],
    [
      `const list = Object.assign([1], { map: () => ['own'] });
       sc.range(0, 1).flatMap((x) => list.map((y) => [x, y])).collect()`,
      ['own'],
    ],
    ["import { type RDD, Pair, closure as c } from 'kindling-rdd'; let p: Pair<RDD>; c === closure", true],
    ['export enum E { A }\nenum E { B = 2 }\nexport interface I {}\nE.A + E.B', 2],
    ['"namespace A { }"', 'namespace A { }'],
    ['let k = 1; const rdd = sc.range(1, 2).map((x) => x * k); k = 5; rdd.first()', 5],
    ['let n = 0; const bump = () => n++; [await sc.range(0, 1).map(() => (bump(), n)).first(), n]', [1, 0]],
  ])('%s', async (source, expected) => {
    expect(await getValue(source, options())).toEqual(expected);
  });

  test.each<[string, number, RegExp]>([
    ['1;\nconst = 2', 2, /line 2/],
    ['let a;\n\nlet a', 3, /already been declared/],
    ['1;\nnamespace A { export const b = 1 }', 2, /namespace A/],
    ["\nimport x from 'lodash'; x", 2, /only from 'kindling-rdd'/],
    ["\nimport { Spark } from 'kindling-rdd'; Spark", 2, /no export Spark/],
    ['type A = {\n  a: 1 };\nfunction f() {\n  throw new Error("boom");\n}\nf()', 4, /boom/],
    ['1;\nthrow "text"', 2, /text/],
    ['1;\nawait sc.textFile("missing.txt").count();\n2', 2, /missing/],
    ['await sc.range(0, 2)\n  .map((x) => {\n    throw new Error("boom");\n  })\n  .collect()', 3, /boom/],
    ['await sc.range(0, 2)\n  .map((x) => x * typo)\n  .collect()', 2, /`typo`/],
    ['const rdd = sc.range(0, 2);\nawait rdd.map(() => rdd.count()).collect()', 2, /broadcast/],
  ])('fails with its line: %s', async (source, line, message) => {
    expect(await getRejection(source, options())).toMatchObject({
      line,
      message: expect.stringMatching(message),
    });
  });
});

test('JavaScript is not parsed as TypeScript', async () => {
  expect(await getValue('const a = 1, b = 2; a < b > (0)', { language: 'javascript' })).toBe(true);
  expect((await getRejection('1', { language: 'scala' as any })).code).toBe('BAD_ARGUMENT');
});

describe('output', () => {
  test('contains the lines of the driver and of tasks, with their origin', async () => {
    const printedLines: unknown[] = [];
    const source = `console.log('a', 1); const { log } = console;
      await sc.range(0, 2, 1, 2).foreach(console.log); await sc.range(5, 6, 1, 1).foreach((x) => log(x))`;
    const { output } = await runSource(source, {
      onOutput: (line, detail) => printedLines.push([line, detail]),
    });
    expect(output).toEqual(['a 1', '0', '1', '5']);
    expect(printedLines.slice(0, 3)).toEqual([
      ['a 1', { args: ['a', 1] }],
      ['0', { partition: 0 }],
      ['1', { partition: 1 }],
    ]);
  });

  test('is attached to an error', async () => {
    expect((await getRejection('console.log("a\\nb"); null.x')).output).toEqual(['a', 'b']);
  });

  test('is bounded', async () => {
    const { output } = await runSource('for (let i = 0; i < 100_005; i++) console.log(i)');
    expect([output.length, output.at(-1)]).toEqual([100_001, '… 5 more lines were not kept']);
  });
});

test("a program's own context shares the host's files, and stops independently", async () => {
  await sc.fs.write('program/shared.txt', 'a\nb');
  const source = `import { SparkContext } from 'kindling-rdd';
    const sc = new SparkContext({ defaultParallelism: 3 });
    const facts = [sc instanceof SparkContext, SparkContext.getOrCreate() === sc, sc.defaultParallelism];
    facts.push(await sc.textFile('program/shared.txt').count());
    await sc.stop();
    [...facts, await SparkContext.getOrCreate().range(0, 5).count()]`;
  expect(await getValue(source)).toEqual([true, true, 3, 2, 5]);
  expect(await sc.range(0, 3).count()).toBe(3);
});

describe('aborting', () => {
  test('rejects a program that never settles, with its output', async () => {
    const controller = new AbortController();
    const rejection = getRejection('console.log("up"); await new Promise(() => {})', {
      signal: controller.signal,
      onOutput: () => queueMicrotask(() => controller.abort()),
    });
    expect(await rejection).toMatchObject({ name: 'AbortError', output: ['up'] });
  });

  test('runs nothing if the signal is already aborted', async () => {
    expect((await getRejection('console.log(1)', { signal: AbortSignal.abort() })).output).toEqual([]);
  });

  test("cancels only the program's jobs, and leaves a scope usable", async () => {
    const scope = new ProgramScope();
    const controller = new AbortController();
    const hostJob = sc.range(0, 100).count();
    const source =
      'const rdd = sc.range(0, 1, 1, 1), job = rdd.foreach(() => { for (;;); }); console.log(); await job';
    const onOutput = () => queueMicrotask(() => controller.abort());
    const rejection = getRejection(source, { scope, signal: controller.signal, onOutput });
    expect((await rejection).name).toBe('AbortError');
    expect(await hostJob).toBe(100);
    expect(await getValue('[await job.catch((e) => e.code), await rdd.count()]', { scope })).toEqual([
      'JOB_CANCELLED',
      1,
    ]);
  });
});

describe('a scope', () => {
  test('retains variables, functions and classes, which can be reassigned and serialized', async () => {
    const scope = new ProgramScope();
    await runSource(
      'const k = 2; function scale(x) { return new Box(x * k).v + later } class Box { constructor(v) { this.v = v } }',
      { scope },
    );
    await runSource('let later = 0; const rdd = sc.range(1, 3).map(scale)', { scope });
    expect(await getValue('rdd.collect()', { scope })).toEqual([2, 4]);
    expect(await getValue('const k = k * 5; later = 1; rdd.collect()', { scope })).toEqual([11, 21]);
    expect(await getValue('typeof k', { scope: new ProgramScope() })).toBe('undefined');
    expect('k' in globalThis).toBe(false);
  });

  test('prints to the current run', async () => {
    const scope = new ProgramScope();
    await runSource('const say = (x) => console.log(x), rdd = sc.range(0, 1)', { scope });
    expect((await runSource('say("a"); await rdd.foreach(say)', { scope })).output).toEqual(['a', '0']);
  });

  test('retains the declarations before an error', async () => {
    const scope = new ProgramScope();
    await getRejection('const a = 1; null.x', { scope });
    expect(await getValue('a', { scope })).toBe(1);
  });
});
