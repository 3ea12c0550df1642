import { afterAll, describe, expect, test } from 'vitest';
import { SparkContext } from '../../src/index.ts';
import { runProgram } from '../../src/program/index.ts';

const sc = new SparkContext({ workers: 1 });
afterAll(() => sc.stop());

describe.each(['typescript', 'javascript'] as const)('in %s', (language) => {
  const getError = (source: string) => runProgram(source, { sc, language }).catch((error) => error);

  test.each([
    ['Python', 'rdd = sc.parallelize([1]).map(lambda x: x + 1)'],
    ['Python', '# Count the words\nsc.range(3).count()'],
    ['Python', 'import os'],
    ['Python', 'def double(x):\n    return 2 * x'],
    ['Python', 'numbers = sc.parallelize([1, 2])\nprint(numbers.collect())'],
    ['Scala', 'val counts = sc.textFile("a").map(w => (w, 1))'],
    ['Scala', 'import org.apache.spark.SparkContext\nobject Main {}'],
    ['Scala', 'sc.parallelize(1 to 10).reduce(_ + _)'],
    ['Java', 'JavaRDD<String> lines = sc.textFile("a");'],
    ['Java', 'import java.util.*;\npublic class Main {}'],
  ])('%s is recognised: %s', async (name, source) => {
    expect((await getError(source)).message).toContain(`looks like ${name}`);
  });

  test.each(['const = "lambda x: x" // val a = 1', 'const lambda = 1, o = { lambda: 2 }; missing'])(
    'no language is suggested for %s',
    async (source) => expect((await getError(source)).message).not.toContain('looks like'),
  );

  test.each([
    ['[1].map((n) => n \u2013 1)', /U\+2013\) is an en dash/],
    ['const a = \u22121', /U\+2212.*minus sign/],
    ['console.log("\u2014", \u201ca\u201d)', /U\+201C.*quote/],
    ["console.log('a\u2019)", /U\+2019.*quote/],
    ['const a\u200b = 1', /U\+200B.*zero-width/],
    ['({ total: 1 }).total\u200d', /U\+200D.*zero-width/],
  ])('the character in %s is named with its line', async (source, message) => {
    expect(await getError(`1;\n${source}`)).toMatchObject({
      line: 2,
      message: expect.stringMatching(message),
    });
  });

  test('no-break spaces, and any character in a string, are valid', async () => {
    const { value } = await runProgram('const\u00a0a =\u202f"\u2013\u200d"; a', { sc, language });
    expect(value).toBe('\u2013\u200d');
  });
});
