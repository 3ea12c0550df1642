/** Enough records to reach the buckets, the direct index and the range grid at their default sizes. */
import { expect, test } from 'vitest';
import { encodeRecords } from '../../src/data/codec.ts';
import { closure } from '../../src/index.ts';
import { createPartitionFunction } from '../../src/plan/partitioner.ts';
import * as fc from 'fast-check';
import { createTestContext } from '../test-context.ts';
import { anyNumber, getPropertyOptions, createSortableKeys } from './arbitraries.ts';
import { serializeExactly, modelCompare } from './model.ts';

const KEYS = {
  'small integers': (n) => n,
  'integers of all sizes': (n) => (n % 3 === 0 ? n : n % 3 === 1 ? -n : n * 99_991),
  strings: (n) => `key-${n}`,
  tuples: (n) => [n % 7, `${n}`],
  'keys of every form': (n) =>
    [`ключ-${n}`, `${n}`.padEnd(300), [n, -0], { n }, n + 0.5, [n, null], n][n % 7],
};

test.for(Object.keys(KEYS))('wide operators keep each value, in order, over %s', async (kind) => {
  const [records, distinct] = [240_000, 60_000];
  const createKey = KEYS[kind];
  const sc = createTestContext();
  const left = sc
    .range(0, records, 1, 3)
    .map(
      closure({ keyOf: createKey, distinct }, ({ keyOf: createKey, distinct }) => (i) => [
        createKey(i % distinct),
        i,
      ]),
    );
  const right = sc
    .range(0, distinct, 1, 3)
    .map(closure({ keyOf: createKey }, ({ keyOf: createKey }) => (n) => [createKey(n), n]));
  const isInOrder = closure(
    { distinct },
    ({ distinct }) =>
      ([, [values, n]]) =>
        String(values) === String([0, 1, 2, 3].map((round) => n + round * distinct)),
  );

  const grouped = left.groupByKey().join(right);
  const combined = left
    .mapValues(String)
    .reduceByKey((a, b) => `${a},${b}`)
    .join(right);
  const cogrouped = left.cogroup(right).mapValues(([values, [n]]) => [values, n]);
  for (const rows of [grouped, combined, cogrouped]) {
    expect([...(await (rows as any).map(isInOrder).countByValue())]).toEqual([[true, distinct]]);
  }
  const offsets = await left
    .join(right)
    .map(([, [i, n]]) => i - n)
    .countByValue();
  expect([...offsets].sort(([a], [b]) => a - b)).toEqual(
    [0, 1, 2, 3].map((round) => [round * distinct, distinct]),
  );
});

test('a range partitioner counts the bounds below a key', async () => {
  const property = fc.property(fc.array(anyNumber), fc.array(anyNumber), (unsorted, others) => {
    const bounds = unsorted.toSorted(modelCompare);
    const getPartition = createPartitionFunction(
      { kind: 'range', partitions: bounds.length + 1, bounds: encodeRecords(bounds), ascending: true },
      () => String,
    );
    for (const key of [...others, ...bounds, null]) {
      expect(getPartition(key)).toBe(bounds.filter((bound) => modelCompare(bound, key) < 0).length);
    }
  });
  await fc.assert(property, getPropertyOptions(500));
});

test.for([
  ['spread numbers', (i) => (i * 7919) % 50_021],
  ['mostly one number', (i) => (i % 5 === 0 ? i % 1000 : 500)],
  ['strings', (i) => `key-${(i * 7919) % 50_021}`],
] as const)('a sort in range buckets is stable in both directions over %s', async ([, createKey]) => {
  const pairs = Array.from({ length: 120_000 }, (_, i) => [createKey(i), i] as [unknown, number]);
  const rdd = createTestContext().parallelize(pairs, 3);
  for (const ascending of [true, false]) {
    const expected = pairs.toSorted(([a], [b]) => (ascending ? 1 : -1) * modelCompare(a, b));
    const sorted = rdd.sortByKey(ascending);
    expect((await sorted.values().collect()).join()).toBe(expected.map(([, i]) => i).join());
    expect(await sorted.lookup(createKey(5))).toEqual(
      pairs.filter(([key]) => key === createKey(5)).map(([, i]) => i),
    );
  }
});

test.for([2, 3, 4])(
  'a sort into %i partitions keeps every record when a frequent key is a bound',
  async (count) => {
    const keys = createTestContext()
      .range(0, 400_000, 1, 2)
      .map((i) => (i % 100 < 45 ? i : i % 100 < 90 ? 1e6 : 2e6 + i));
    const expected = Int32Array.from(await keys.collect()).sort();
    for (const ascending of [true, false]) {
      const sorted = await keys.sortBy((key) => key, ascending, count).collect();
      const expectedKeys = ascending ? expected : expected.toReversed();
      expect([sorted.length, sorted.findIndex((key, i) => key !== expectedKeys[i])]).toEqual([
        expectedKeys.length,
        -1,
      ]);
    }
  },
);

test('sorting records by themselves is the same as sorting them by a copy', async () => {
  const sc = createTestContext();
  const property = fc.asyncProperty(
    createSortableKeys({ maxLength: 80, size: 'max' }),
    fc.boolean(),
    async (keys, ascending) => {
      const rdd = sc.parallelize(keys, 3);
      const [own, copied] = [(x) => x, (x) => [x][0]].map((key) =>
        rdd.sortBy(key, ascending).zipWithIndex().glom(),
      );
      expect(serializeExactly(await own.collect())).toBe(serializeExactly(await copied.collect()));
    },
  );
  await fc.assert(property, getPropertyOptions(40));
});

test('a group that exceeds tableBytes at the last bucket level is built if it is within the group limit', async () => {
  const sc = createTestContext({ workingSizes: { tableBytes: 100, blockBytes: 50 } });
  const sizes = sc
    .range(500)
    .keyBy(() => 'one')
    .groupByKey()
    .mapValues((values) => values.length);
  expect(await sizes.collect()).toEqual([['one', 500]]);
});
