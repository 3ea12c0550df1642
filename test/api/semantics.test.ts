import { describe, expect, test } from 'vitest';
import { runProgram } from '../../src/program/index.ts';
import { createTestContext } from '../test-context.ts';

const runSource = (source) => runProgram(source, { sc: createTestContext() });
const evaluateSource = async (source) => (await runSource(source)).value;

describe('equality and order', () => {
  const records = [
    [1, 'a'],
    [1, 'a'],
    { a: 1, b: 2 },
    { b: 2, a: 1 },
    NaN,
    NaN,
    0,
    -0,
    1,
    '1',
    null,
    undefined,
  ];

  test('records and keys are equal by value', async () => {
    const sc = createTestContext();
    const rdd = sc.parallelize(records, 5);
    const subset = sc.parallelize([[1, 'a'], { a: 1, b: 2 }, NaN, -0, 1]);
    expect(await rdd.distinct().count()).toBe(8);
    expect(await rdd.intersection(subset).count()).toBe(5);
    expect(new Set(await rdd.subtract(subset).collect())).toEqual(new Set(['1', null, undefined]));
    const counts = await rdd.countByValue();
    expect([{ b: 2, a: 1 }, [1, 'a'], NaN, 0, '1'].map((key) => counts.get(key))).toEqual([2, 2, 2, 2, 1]);
  });

  test("an action's Map looks up by value in a task too", async () => {
    const source = `
      const map = await sc.parallelize([[[1, 2], 'x']]).collectAsMap();
      const shared = sc.broadcast(map);
      await sc.range(1).map(() => [map.get([1, 2]), shared.value.get([1, 2])]).first();`;
    expect(await evaluateSource(source)).toEqual(['x', 'x']);
  });

  test.for([
    [[null, -Infinity, 1n, 1.5, 2n, Infinity, NaN]],
    [[undefined, '', 'B', 'a', '🔥', '\uffff']],
    [[new Date(-1), new Date(5)]],
    [[false, true]],
    [[[], [1], [1, 'a'], [2], [10]]],
  ])('%o is in natural order', async ([ordered]: any) => {
    const rdd = createTestContext().parallelize(ordered.toReversed(), 3);
    expect(await rdd.sortBy((x) => x).collect()).toEqual(ordered);
    expect(await rdd.takeOrdered(9)).toEqual(ordered);
    expect(await rdd.top(9)).toEqual(ordered.toReversed());
    expect([await rdd.min(), await rdd.max()]).toEqual([ordered[0], ordered.at(-1)]);
  });

  test('sorts are stable in both directions', async () => {
    const rdd = createTestContext().range(0, 6, 1, 3);
    expect(await rdd.sortBy((x) => x % 2).collect()).toEqual([0, 2, 4, 1, 3, 5]);
    expect(await rdd.sortBy((x) => x % 2, false).collect()).toEqual([1, 3, 5, 0, 2, 4]);
    expect(await rdd.top(4, (x) => x % 2)).toEqual([1, 3, 5, 0]);
  });

  test('groupBy after a sort may use keys of another type', async () => {
    const sorted = createTestContext().range(6).keyBy(String).sortByKey();
    expect(await sorted.groupBy(([, x]) => x % 2).count()).toBe(2);
  });
});

test('a user function gets no more arguments than Spark passes', async () => {
  const rdd = createTestContext().parallelize(['10', '10', '10', '7'], 2);
  expect(await rdd.map(parseInt).collect()).toEqual([10, 10, 10, 7]);
  expect(await rdd.map(Number).reduce(Math.max)).toBe(10);
  expect(await rdd.map(Number).treeReduce(Math.min)).toBe(7);
  expect(await rdd.map(Number).fold(0, Math.max)).toBe(10);
  expect(
    await rdd
      .keyBy((...args) => args.length)
      .keys()
      .first(),
  ).toBe(1);
});

test('a default seed is drawn once', async () => {
  const sample = createTestContext().range(500).sample(false, 0.5);
  expect(await sample.collect()).toEqual(await sample.collect());
});

describe('a function that mutates', () => {
  const mutateRecord = (record) => record[1].push('mutated');

  test.for([
    ['a source', (rdd) => rdd],
    ['a cache', (rdd) => rdd.map((record) => record).cache()],
    ['a checkpoint', (rdd) => rdd.map((record) => record).checkpoint()],
    ['a shuffle', (rdd) => rdd.partitionBy(2)],
  ])('does not change %s', async ([, materialize]: any) => {
    const data = [['k', []]];
    const rdd = materialize(createTestContext().parallelize(data));
    data[0][1].push('late');
    await rdd.foreach(mutateRecord);
    await rdd.foreach(mutateRecord);
    (await rdd.collect()).forEach(mutateRecord);
    expect(await rdd.collect()).toEqual([['k', []]]);
  });

  test('does not change another use of the zero', async () => {
    const rdd = createTestContext().range(0, 6, 1, 6);
    const zero = [];
    const push = (list, x) => (list.push(x), list);
    const merge = (a, b) => (a.push(...b), a);
    expect(await rdd.aggregate(zero, push, merge)).toEqual([0, 1, 2, 3, 4, 5]);
    expect((await rdd.treeAggregate(zero, push, merge)).sort()).toEqual([0, 1, 2, 3, 4, 5]);
    const byParity = rdd
      .coalesce(2)
      .keyBy((x) => x % 2)
      .aggregateByKey(zero, push, merge);
    expect(await byParity.values().collect()).toEqual([
      [0, 2, 4],
      [1, 3, 5],
    ]);
    expect(zero).toEqual([]);
  });
});

test("a job's lines print in partition order, between the driver's", async () => {
  const { output } = await runSource(`
    console.log('before');
    await sc.range(0, 6, 1, 3).foreach((x) => {
      if (x === 0) for (const end = Date.now() + 150; Date.now() < end; );
      console.log(x);
    });
    console.log('after');`);
  expect(output).toEqual(['before', '0', '1', '2', '3', '4', '5', 'after']);
});

test('TaskContext reports the partition, stage and attempt', async () => {
  const [tasks, stageId, inDriver] = await evaluateSource(`
    let stageId;
    sc.subscribe((event) => event.type === 'stageStart' && (stageId = event.stageId));
    const tasks = await sc.range(0, 2, 1, 2).repartition(3).mapPartitions(() => {
      const task = TaskContext.get();
      return [[task.partitionId(), task.stageId(), task.attemptNumber()]];
    }).collect();
    [tasks, stageId, TaskContext.get()];`);
  expect(tasks).toEqual([0, 1, 2].map((partition) => [partition, stageId, 0]));
  expect(inDriver).toBeNull();
});

test('taking the first record of a partition does not close its iterator', async () => {
  const rdd = createTestContext().range(0, 3, 1, 1);
  const split = (records) => {
    const [head] = records;
    return [[head, records.toArray()]];
  };
  expect(await rdd.mapPartitions(split).collect()).toEqual([[0, [1, 2]]]);
});

test.for([
  ['maps', 5000, (rdd) => rdd.map((x) => x + 1), 10_001],
  ['flatMaps', 2000, (rdd) => rdd.flatMap((x) => [x + 1]), 4001],
  ['unions', 1000, (rdd) => rdd.union(rdd.context.range(1, 2, 1, 1)), 1001],
  ['mapPartitions', 300, (rdd) => rdd.mapPartitions((xs) => xs.map((x) => x + 1)), 601],
  ['shuffles', 200, (rdd) => rdd.repartition(1), 1],
])('a lineage of many %s runs', async ([, rounds, step, sum]: any) => {
  let rdd = createTestContext().range(2);
  for (let i = 0; i < rounds; i++) rdd = step(rdd);
  expect(await rdd.sum()).toBe(sum);
  expect((await rdd.toDebugString()).split('\n').length).toBeGreaterThan(rounds);
});
