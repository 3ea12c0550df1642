import { expect, test } from 'vitest';
import { runProgram } from '../../src/program/index.ts';
import { internChunks } from '../../src/languages/python/chunk-pool.ts';
import { Runner } from '../../src/program/runner/index.ts';
import { createTestContext } from '../test-context.ts';

/** Records the jobs that a context's drivers submit. */
function recordJobs(sc) {
  const jobs: any[] = [];
  const runJob = sc.engine.runJob.bind(sc.engine);
  sc.engine.runJob = (job, callbacks) => (jobs.push(job), runJob(job, callbacks));
  return jobs;
}

test.each([
  ['shuffles', '.reduceByKey((a, b) => a + b + table[0]).map((pair) => pair)'],
  ['caches', '.cache()'],
])('an action does not serialize the functions behind completed %s', async (_name, roundEnd) => {
  const sc = createTestContext();
  const jobs = recordJobs(sc);
  const source = `
    const table = [0, 1];
    let pairs = sc.parallelize([['a', 0], ['b', 10]]);
    for (let round = 0; round < 12; round++) {
      pairs = pairs.map(([key, value]) => [key, value + table[1]])${roundEnd};
      await pairs.count();
    }
    await pairs.values().sum();`;
  expect((await runProgram(source, { sc })).value).toBe(34);
  expect(jobs[11].functions.byId.size).toBe(jobs[2].functions.byId.size);
});

test.each([
  ['captured', '([key, value]) => [key, value + table[round].step]'],
  [
    'given to closure()',
    'closure({ table, round }, ({ table, round }) => ([key, value]) => [key, value + table[round].step])',
  ],
])('a table that is %s in every round is serialized once', async (_name, mapper) => {
  const sc = createTestContext();
  const jobs = recordJobs(sc);
  const source = `
    const table = Array.from({ length: 1000 }, () => ({ step: 1 }));
    let pairs = sc.parallelize([['a', 0], ['b', 10]]);
    for (let round = 0; round < 30; round++) {
      pairs = pairs.map(${mapper});
      if (round % 10 === 0) pairs = pairs.reduceByKey((a, b) => a + b);
    }
    await pairs.values().sum();`;
  expect((await runProgram(source, { sc })).value).toBe(70);
  const graphs = new Set<any>(jobs[0].functions.byId.values().map(({ payload }) => payload));
  expect(graphs.values().reduce((total, { nodes }) => total + nodes.length, 0)).toBeLessThan(1200);
});

test('the functions of one task share their variables, and each task starts from the values of the driver', async () => {
  const source = `
    const seen = new Set();
    let keptCount = 0;
    await sc.parallelize([1, 1, 2, 1, 2, 2], 2)
      .filter((x) => !seen.has(x))
      .map((x) => (seen.add(x), keptCount++, x))
      .map((x) => [x, keptCount])
      .collect();`;
  const { value } = await runProgram(source, { sc: createTestContext({ workers: 1 }) });
  expect(value).toEqual([
    [1, 1],
    [2, 2],
    [1, 1],
    [2, 2],
  ]);
});

const LOST_CACHE = `
  const table = [0, 1];
  const offset = sc.broadcast(100);
  const calls = sc.accumulator(0);
  const cached = sc.range(0, 4).map((x) => (calls.add(1), x + table[1] + offset.value)).cache();
  await cached.count();
  await sc.killExecutor(0);
  await sc.killExecutor(1);`;

test('omitted functions are serialized when a lost cache is computed again', async () => {
  const sc = createTestContext();
  const source = `${LOST_CACHE} [await cached.collect(), calls.value];`;
  const expected = [[101, 102, 103, 104], 8];
  expect((await runProgram(source, { sc })).value).toEqual(expected);
  const runner = new Runner(sc);
  expect((await runner.run(source, { returnsResult: true })).value).toEqual(expected);

  const unserializable = `${LOST_CACHE} table.push(new WeakMap()); await cached.collect();`;
  expect((await runner.run(unserializable)).error).toMatchObject({ name: 'ClosureError' });
  await runner.dispose();
});

test('pickles that contain the same large value at different offsets share its chunks', () => {
  let state = 1;
  const table = Uint8Array.from({ length: 4e6 }, () => (state = Math.imul(state, 48271) + 1) >>> 24);
  const pickles = [0, 1, 7, 300].map((offset) => {
    const pickle = new Uint8Array(offset + table.length);
    pickle.set(table, offset);
    return pickle;
  });
  const chunkLists = pickles.map(internChunks);
  const distinctBytes = new Set(chunkLists.flat()).values().reduce((total, { length }) => total + length, 0);
  expect(distinctBytes).toBeLessThan(1.25 * table.length);
  let position = 0;
  for (const chunk of chunkLists[3])
    expect(chunk.every((byte) => byte === pickles[3][position++])).toBe(true);
  expect(position).toBe(pickles[3].length);
});

test('computing a lost cache again does not serialize the functions behind its intact shuffle', async () => {
  const source = `
    const state = { modulus: 2 };
    const cached = sc.parallelize([1, 2], 1).map((x) => [x % state.modulus, 1])
      .reduceByKey((a, b) => a + b).mapValues((count) => count + 1).cache();
    await cached.count();
    state.result = cached;
    await sc.killExecutor(0);
    await cached.values().sum();`;
  expect((await runProgram(source, { sc: createTestContext({ workers: 1 }) })).value).toBe(4);
});

test('records do not share an object that another function assigns to a captured variable', async () => {
  const source = `
    let header = null;
    await sc.parallelize(['#', 'x', 'y'], 1)
      .filter((line) => { if (line === '#') header = { count: 0 }; return line !== '#'; })
      .map((line) => { const parts = []; parts.push(line); return [line, header]; })
      .mapValues((value) => ++value.count).values().collect();`;
  expect((await runProgram(source, { sc: createTestContext() })).value).toEqual([1, 1]);
});
