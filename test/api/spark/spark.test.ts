import { afterAll, beforeAll, expect, test } from 'vitest';
import { KindlingError, SparkContext } from '../../../src/index.ts';
import { runProgram } from '../../../src/program/index.ts';
import answers from './answers.json';
import { files, prelude, questions } from './questions.js';

const sc = new SparkContext({ workers: 2, store: `test-${Math.random()}` });
beforeAll(() => Promise.all(Object.entries(files).map(([path, text]) => sc.fs.write(path, text))));
afterAll(() => sc.stop());

/** The answer as `record.js` writes it. */
async function evaluateQuestion(question) {
  try {
    const { value } = await runProgram(`${prelude.typescript}\nawait ${question}`, { sc });
    const replaceNonFinite = (_, part) =>
      typeof part === 'number' && !Number.isFinite(part) ? String(part) : part;
    return JSON.parse(JSON.stringify(value, replaceNonFinite));
  } catch (error) {
    if (error instanceof KindlingError) return 'throws';
    throw error;
  }
}

/** Kindling's results where they differ from Spark's. `docs/coming-from-spark.md` gives the reasons. */
const DIFFERENCES = {
  ...Object.fromEntries([1, 2, 3, 4, 9].map((n) => [`layout(sc.wholeTextFiles('gap', ${n}))`, [1, false]])),
  "sc.textFile('tree/*/*').count()": 3,
  "sc.textFile('tree/*/0.txt').count()": 3,
  "sc.textFile('nest/_notes').count()": 2,
  "sc.textFile('nest/_logs').count()": 4,
  'layout(pairs(6, 2).sortByKey().union(pairs(6, 2).sortByKey()))': [4, false],
};

test.for(questions.map(([question]) => question))('%s', async (question) => {
  expect(await evaluateQuestion(question)).toEqual(DIFFERENCES[question] ?? answers[question]);
});
