import { afterAll, beforeAll, expect, test } from 'vitest';
import { SparkContext } from '../../src/index.ts';
import { findInputFiles } from '../../src/playground/share/find-input-files.ts';
import { EDITOR_SUPPORT as pythonSupport } from '../../src/languages/python/editor/index.ts';
import { EDITOR_SUPPORT as typescriptSupport } from '../../src/languages/typescript/editor/index.ts';

const sc = new SparkContext({ store: `inputs-${crypto.randomUUID()}` });
const NOT_RUN = { inputPaths: [], outputPaths: [], isComplete: false };

beforeAll(async () => {
  for (const path of ['a.txt', 'b.txt', 'logs/1.log', 'logs/2.csv', 'out/part-00000'])
    await sc.fs.write(path, 'x');
});
afterAll(() => sc.stop());

test.each([
  ["/'/.test(x); sc.textFile('./a.txt') // sc.textFile('b.txt')", ['a.txt']],
  ["console.log('b.txt'); sc\n  .wholeTextFiles(`logs`)", ['logs/1.log', 'logs/2.csv']],
  ["sc.textFile('logs/*.log,a.txt')", ['a.txt', 'logs/1.log']],
  ["sc.objectFile<number>('out')", ['out/part-00000']],
  ["await sc.fs.list('logs')", ['logs/1.log', 'logs/2.csv']],
  ["const path = 'b.txt', other = 'https://host/[', root = '/'; await sc.fs.readBlob(path)", ['b.txt']],
  ['sc.textFile(`logs/${day}.log`)', ['logs/1.log']],
  [
    "await sc.fs.exists('out'); await sc.textFile('a.txt').saveAsTextFile('out'); sc.textFile('out/part-*')",
    ['a.txt'],
  ],
  ["await sc.fs.write('a.txt', (await sc.fs.readText('a.txt')) + 1)", ['a.txt']],
])('the inputs of the unrun program %j are %j', async (source, expected) => {
  expect(await findInputFiles(sc, source, typescriptSupport, NOT_RUN)).toEqual(expected);
});

test.each([
  ['with open("a.txt") as f, open("b.txt", "w") as g: pass', ['a.txt']],
  ['Path("b.txt").read_text()', ['b.txt']],
  ['sc.textFile(f"logs/{day}.csv")  # "a.txt"', ['logs/2.csv']],
  ['sc.textFile(name=r"a.txt")', ['a.txt']],
])('the inputs of the unrun Python program %j are %j', async (source, expected) => {
  expect(await findInputFiles(sc, source, pythonSupport, NOT_RUN)).toEqual(expected);
});

test("an earlier run's inputs apply to an edited program only if it computes a path", async () => {
  const recorded = { ...NOT_RUN, inputPaths: ['b.txt'] };
  expect(await findInputFiles(sc, 'sc.textFile(getPath())', typescriptSupport, recorded)).toEqual(['b.txt']);
  expect(await findInputFiles(sc, "sc.textFile('a.txt')", typescriptSupport, recorded)).toEqual(['a.txt']);
});
