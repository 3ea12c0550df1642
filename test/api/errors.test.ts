import { expect, test } from 'vitest';
import * as kindling from '../../src/index.ts';
import { runProgram } from '../../src/program/index.ts';
import { createTestContext } from '../test-context.ts';

async function getProgramError(source, sc = createTestContext()) {
  await sc.fs.write('data/sample.txt', 'to be');
  await sc.fs.write('other.csv', '');
  return runProgram(source, { sc }).then(
    () => expect.unreachable(),
    (error) => error,
  );
}

test.for([
  ['sc.parallelize([1], 0)', 'BAD_ARGUMENT', /numSlices to be an integer of at least 1, but got 0/],
  ['sc.range(4).repartition(2.5)', 'BAD_ARGUMENT', /repartition needs numPartitions.*2\.5/],
  ["sc.range(4).distinct('2')", 'BAD_ARGUMENT', /but got '2'/],
  ['sc.range(4).repartition(1e6)', 'LIMIT_EXCEEDED', /1000000 partitions/],
  ['sc.range(4).map(3)', 'BAD_ARGUMENT', /map needs a function, but got a number/],
  ['sc.parallelize({ a: 1 })', 'BAD_ARGUMENT', /Object\.entries/],
  ['sc.parallelize(Promise.resolve([1]))', 'BAD_ARGUMENT', /await is missing/],
  ['sc.range(4).union([1])', 'BAD_ARGUMENT', /an RDD.*sc\.parallelize/],
  ['sc.range(4).sortBy((a, b) => a - b)', 'BAD_ARGUMENT', /no comparator/],
  ['sc.range(4).sample(0.1)', 'BAD_ARGUMENT', /withReplacement to be true or false/],
  ['sc.range(4).histogram([2, 1])', 'BAD_ARGUMENT', /ascending/],
  ["sc.range(4).cache().persist('DISK_ONLY')", 'BAD_ARGUMENT', /unpersist/],
  ["sc.textFile('a', 1, { encoding: 'ebcdic' })", 'BAD_ARGUMENT', /'ebcdic'/],
  ["sc.textFile('s3://bucket/a').count()", 'BAD_ARGUMENT', /fs\.write/],
  ['sc.range(0).first()', 'EMPTY_RDD', /first needs at least one record/],
  ['sc.range(4).reduceByKey(Math.max).count()', 'NOT_A_PAIR', /reduceByKey failed.*a number: \d.*keyBy/],
  ["sc.parallelize(['ab']).keys().count()", 'NOT_A_PAIR', /'ab'/],
  ['sc.parallelize([[1, 2, 3]]).groupByKey().count()', 'NOT_A_PAIR', /\[1, 2, 3\]/],
  ['sc.range(4).flatMap((x) => x).count()', 'NOT_ITERABLE', /use map;/],
  ['sc.range(4).mapPartitions(() => 1).count()', 'NOT_ITERABLE', /Return an array/],
  ["sc.parallelize(['1']).sum()", 'NOT_A_NUMBER', /map\(Number\)/],
  ["sc.parallelize([1, 'a']).sortBy((x) => x).count()", 'NOT_COMPARABLE', /sortBy failed/],
  ["sc.parallelize([1, 'a']).max()", 'NOT_COMPARABLE', /max failed/],
  ['sc.parallelize([{}, {}]).top(1)', 'NOT_COMPARABLE', /top failed.*object/],
  ['sc.range(4).map(() => () => 1).collect()', 'NOT_DATA', /function/],
  ['sc.range(4).zip(sc.range(6)).count()', 'UNEQUAL_ZIP', /zipWithIndex/],
  ['sc.range(4).map(async (x) => x)', 'ASYNC_FUNCTION', /map.*async/s],
  ['sc.range(4).map(() => sc.range(1)).count()', 'DRIVER_ONLY', /join.*broadcast/],
  ["sc.textFile('data/smaple.txt').count()", 'PATH_NOT_FOUND', /nearest is 'data\/sample\.txt'/],
  ["sc.fs.readText('data')", 'NOT_A_FILE', /'data\/sample\.txt'/],
  ['sc.stop().then(() => sc.range(1).count())', 'CONTEXT_STOPPED', /Make a new one/],
])('%s', async ([source, code, message]: any) => {
  const error = await getProgramError(`await ${source}`);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  expect(error).toBeInstanceOf(Reflect.get(kindling, error.name));
  expect(error).toBeInstanceOf(kindling.KindlingError);
});

test.for([
  ['local[2]', /no master URL/],
  [{ worker: 2 }, /one of workers.*'worker'/],
  [{ workers: 0 }, /workers.*got 0/],
  [{ memoryBytes: -1 }, /memoryBytes/],
])('new SparkContext(%j) throws', ([options, message]: any) => {
  expect(() => new kindling.SparkContext(options)).toThrow(message);
});

test("a user function's error has its operator, partition and line, and the context stays usable", async () => {
  const sc = createTestContext();
  const source = `await sc.range(0, 4, 1, 2)
    .map((x) => {
      if (x === 3) throw new RangeError('too large');
      return [x, x];
    })
    .groupByKey()
    .count();`;
  const error = await getProgramError(source, sc);
  expect(error).toMatchObject({ code: 'USER_FUNCTION_FAILED', operator: 'map', partition: 1, line: 3 });
  expect(error.message).toContain('map failed in partition 1 at line 3: RangeError: too large');
  expect(error.cause).toMatchObject({ name: 'RangeError', message: 'too large' });
  expect(await sc.range(4).sum()).toBe(6);
});

test.for([
  ['NOT_A_PAIR', 'sc.range(4)\n  .groupByKey()\n  .filter(Boolean)'],
  ['NOT_ITERABLE', 'sc.range(4)\n  .flatMap((x) => x)\n  .sortBy(Number)'],
  ['PATH_NOT_FOUND', "sc\n  .textFile('missing')\n  .filter(Boolean)"],
  ['BAD_ARGUMENT', 'sc.range(4)\n  .zip(sc.range(0, 4, 1, 3))\n  .filter(Boolean)'],
])('%s reports the line of its operator and not of the action', async ([code, rdd]) => {
  expect(await getProgramError(`const rdd = ${rdd};\nawait rdd.count();`)).toMatchObject({ code, line: 2 });
});

test('of two file inputs, an error reports the line of the one that failed', async () => {
  const source = `await sc.fs.write('bad.txt', Uint8Array.of(97, 0xff));
    const first = sc.textFile('data/sample.txt');
    const second = sc.textFile('bad.txt');
    await first.union(second).count();`;
  expect(await getProgramError(source)).toMatchObject({ code: 'BAD_ENCODING', line: 3 });
});

test.for(['collect()', 'take(2)'])(
  '%s fails even if mapPartitions catches the error from upstream',
  async (action) => {
    const error = await getProgramError(`await sc.range(0, 5, 1, 1)
    .map((x) => { if (x === 1) throw new Error('no ones'); return x; })
    .mapPartitions(function* (records) { try { for (const x of records) yield x; } catch { yield 99; } })
    .${action}`);
    expect(error.message).toContain('no ones');
  },
);

test.each([
  ['reduceByKey((a, b) => a + b)', 'reduceByKey((a, b) => a + b)'],
  ['groupByKey().mapValues(() => 1)', 'groupByKey()'],
  ['mapValues((value) => value)', 'mapValues((value) => value)'],
  ['sortByKey()', 'sortByKey()'],
  ['partitionBy(3)', 'partitionBy(2)'],
])('the second of two calls of %s is the line of its error', async (firstCall, secondCall) => {
  const source = `const first = sc.parallelize([['a', 1], ['b', 2]]).${firstCall};
    const second = first.values().${secondCall};
    await second.collect();`;
  await expect(runProgram(source, { sc: createTestContext() })).rejects.toMatchObject({
    code: 'NOT_A_PAIR',
    line: 2,
  });
});
