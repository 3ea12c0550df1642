import { afterAll, expect, test } from 'vitest';
import { SparkContext } from '../../src/index.ts';
import { runProgram } from '../../src/program/index.ts';

const sc = new SparkContext({ workers: 1 });
afterAll(() => sc.stop());

const getOutput = async (source: string) => (await runProgram(source, { sc })).output.join('\n');

test.each<[string, string | RegExp]>([
  [
    'console.log("%s|%d|%i|%f|%o|%O|%j|%c%%", "a", "1.5", 2.9, "3x", "s", [1], { a: 1 }, "css")',
    'a|1.5|2|3|\'s\'|[1]|{"a":1}|%',
  ],
  [
    'console.info("%s %s", 1n); console.warn("%d", 1, "b"); console.error("100%% %s")',
    '1n %s\n1 b\n100%% %s',
  ],
  [
    'console.count(); console.count("a"); console.count(); console.countReset(); console.count()',
    'default: 1\na: 1\ndefault: 2\ndefault: 1',
  ],
  [
    'console.group("g"); console.log("a\\nb"); console.group(); console.debug(1); console.groupEnd(); console.groupEnd(); console.log(2)',
    'g\n  a\n  b\n    1\n2',
  ],
  [
    'console.assert(true, "a"); console.assert(0); console.assert(false, "%d left", 2)',
    'Assertion failed\nAssertion failed: 2 left',
  ],
  [
    'console.dir("a", { depth: 1 }); console.trace("t"); console.clear(); console.table(1)',
    "'a'\nTrace: t\n1",
  ],
  [
    'console.time("t"); console.timeLog("t", 1); console.timeEnd("t"); console.timeEnd("t")',
    /^t: [\d.]+ ms 1\nt: [\d.]+ ms\nNo timer t$/,
  ],
  [
    'console.table([{ a: "x" }, 5])',
    `┌─────────┬─────┬────────┐
│ (index) │ a   │ Values │
├─────────┼─────┼────────┤
│ 0       │ 'x' │        │
│ 1       │     │ 5      │
└─────────┴─────┴────────┘`,
  ],
  ['console.table(new Map([["k", 1]]))', /│ \(iteration index\) │ Key │ Values │\n.*\n│ 0 +│ 'k' │ 1 +│/],
  ['console.table({ r: { a: 1, b: 2 } }, ["b"])', /│ r +│ 2 │/],
])('%s prints the same in the driver and in a task', async (statements, expected) => {
  for (const source of [statements, `await sc.range(0, 1, 1, 1).foreach(() => { ${statements} })`]) {
    expect(await getOutput(source)).toEqual(
      typeof expected === 'string' ? expected : expect.stringMatching(expected),
    );
  }
});

test('each task has its own counters and groups', async () => {
  const source =
    'const { count } = console; await sc.range(0, 2, 1, 2).foreach(() => { count(); console.group() })';
  expect(await getOutput(source)).toBe('default: 1\ndefault: 1');
});
