// Behaviour that WebKit implements differently from Chromium and Firefox, and that must be the same in all three.
import { expect, onTestFinished, test } from 'vitest';
import { KindlingError } from '../../src/index.ts';
import { deserializeError, serializeError } from '../../src/plan/serialized-error.ts';
import { runProgram } from '../../src/program/index.ts';
import { type OutputEntry, Runner } from '../../src/program/runner/index.ts';
import { createTestContext, recordEvents } from '../test-context.ts';

const getProgramError = (source: string, sc = createTestContext(), signal?: AbortSignal) =>
  runProgram(source, { sc, signal }).then(
    () => expect.unreachable(),
    (error) => error,
  );

test('a partition can be closed early, whatever its source', async () => {
  const sc = createTestContext();
  const numbers = sc.parallelize([1, 2, 3, 4], 1);
  for (const rdd of [numbers, numbers.sortBy((x) => x), numbers.map((x) => x).persist('DISK_ONLY')]) {
    expect([await rdd.first(), await rdd.take(2)]).toEqual([1, [1, 2]]);
  }
});

test("closing a helper of a partition's iterator neither throws nor closes the partition", async () => {
  const result = createTestContext()
    .parallelize([1, 2, 3], 1)
    .mapPartitions((records) => {
      const [first] = records.flatMap((x) => [x * 10, x * 100]);
      return [first, ...records];
    });
  expect(await result.collect()).toEqual([10, 2, 3]);
});

test.for<[string, string, number]>([
  ['a TypeError in a function', 'function f() {\n\n  null.x;\n}\nf();', 3],
  ['a SyntaxError of JSON.parse', '\nif (true) {\n  JSON.parse("{");\n}', 3],
  ['a SyntaxError of eval', '\nif (true) {\n  (0, eval)("(");\n}', 3],
  ['a DOMException', '\nif (true) {\n  atob("*");\n}', 3],
  [
    'a bad argument in an async function',
    'async function main() {\n  await 1;\n  sc.range(2)\n    .repartition(0);\n}\nawait main();',
    4,
  ],
  [
    'a task',
    'await sc.range(2)\n  .map((x) => x)\n  .map((x) => {\n\n    throw new Error("no");\n  })\n  .count();',
    5,
  ],
  [
    'a helper of a task',
    'const get = (x) => {\n  return x.a.b;\n};\nawait sc.range(2).map((x) => get(x) + 1).count();',
    2,
  ],
  ['an operator', 'await sc.range(2)\n  .map((x) => x)\n  .reduceByKey((a, b) => a)\n  .count();', 3],
  [
    'a call that has a fast path',
    'await sc.parallelize([{}], 1).map((row) =>\n  row.text.split(",")).count();',
    2,
  ],
  ['an array pattern', 'await sc.parallelize([{}], 1).map(\n  ([a, b]) => a + b).count();', 2],
  ['invalid syntax', '\n\nconst = 1;', 3],
])('the line of %s is correct, also after serialization', async ([, source, line]) => {
  const error = await getProgramError(source);
  expect([error.line, serializeError(error).fields.line]).toEqual([line, line]);
});

test('an error with no line in the program has no `line`', async () => {
  const abortError = await getProgramError('1', createTestContext(), AbortSignal.abort());
  for (const error of [
    abortError,
    new KindlingError('CODE', 'text'),
    deserializeError(serializeError(new TypeError('text'))),
  ])
    expect(error).not.toHaveProperty('line');
});

test.runIf(!('dispose' in Symbol))('a syntax error that only the browser detects has no `line`', async () => {
  const source = '\nsc.range(1).map(() => {\n  using resource = null;\n});';
  const error = await getProgramError(source);
  expect(error).toBeInstanceOf(SyntaxError);
  expect(error).not.toHaveProperty('line');
});

test.for(['setTimeout(() => null.x)', 'void Promise.resolve().then(() => null.x)'])(
  "the uncaught error of %s is not shown with a line of the driver's script",
  async (source) => {
    const runner = new Runner(createTestContext());
    onTestFinished(() => runner.dispose());
    const entries: OutputEntry[] = [];
    await runner.run(source, { onOutput: (batch) => entries.push(...batch) });
    expect(entries).toContainEqual({ kind: 'error', text: expect.stringContaining('TypeError') });
  },
);

test('each RDD of a chain in a function has its own line', async () => {
  const sc = createTestContext({ trace: true });
  const getEvents = recordEvents(sc);
  await runProgram(
    'function main() {\n  const rdd = sc.range(2)\n    .map((x) => x)\n    .filter((x) => x);\n}\nmain();',
    { sc },
  );
  await expect.poll(() => getEvents('rddCreate').map(({ line }) => line)).toEqual([2, 3, 4]);
});

test.runIf(!('Suspending' in WebAssembly))(
  'without JSPI, Python fails with the versions that have it',
  async () => {
    await expect(runProgram('1', { sc: createTestContext(), language: 'python' })).rejects.toMatchObject({
      code: 'PYTHON_UNAVAILABLE',
      message: expect.stringMatching(/JSPI.*Safari 27/),
    });
  },
);
