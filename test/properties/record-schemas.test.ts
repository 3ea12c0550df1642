/** A loop that is specialized for a record schema or a column type must detect every record that does not match it. */
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTestContext } from '../test-context.ts';
import { anyNumber, anyRecord, anyString, getPropertyOptions } from './arbitraries.ts';
import { serializeExactly, groupPairs, serializeByValue } from './model.ts';

const small = fc.integer({ min: 0, max: 6 });
const createNullPrototypeObject = (fields) => Object.assign(Object.create(null), fields);

/** Each entry is the typical value of a sequence, and values that narrowly mismatch its schema. */
const FAMILIES: [fc.Arbitrary<unknown>, fc.Arbitrary<unknown>][] = [
  [small, anyNumber],
  [fc.integer(), fc.constantFrom(-0, 0.5, 2 ** 31, '1', null, 1n)],
  [fc.double(), anyString],
  [
    fc.tuple(small, anyString),
    fc.constantFrom([1], [1, 'a', 2], [-0, ''], 'ab', { 0: 1, 1: 'a', length: 2 }),
  ],
  [
    fc.record({ a: small, b: fc.tuple(anyNumber, fc.boolean()) }, { noNullPrototype: true }),
    fc.constantFrom(
      { b: [1, true], a: 1 },
      { a: 1 },
      { a: 1, b: [1, true], c: 1 },
      createNullPrototypeObject({ a: 1, b: [1, true] }),
    ),
  ],
  [fc.constantFrom({ 0: 1 }, { 0: 2 }), fc.constantFrom([1], Uint8Array.of(1), 'a')],
  [fc.constant({}), fc.constantFrom(new Map(), new Date(0), [], createNullPrototypeObject({}))],
];

const createColumn = (length: number) =>
  fc.constantFrom(...FAMILIES).chain(([typical, mismatching]) => {
    const value = fc.oneof({ arbitrary: typical, weight: 40 }, mismatching, anyRecord);
    return fc.array(value, { minLength: length, maxLength: length });
  });
const pairLists = fc
  .tuple(createColumn(90), createColumn(90))
  .map(([keys, values]) => keys.map((key, i) => [key, values[i]]));
const SMALL_BLOCKS = { schemaWarmupRecordCount: 3, blockBytes: 400 };

test(
  'records round-trip exactly through a cache and each kind of shuffle',
  { timeout: 3_600_000 },
  async () => {
    const sc = createTestContext({ workingSizes: SMALL_BLOCKS });
    const property = fc.asyncProperty(pairLists, async (pairs) => {
      // The filter makes a loop write them, where blocks would otherwise be passed through.
      const rdd: any = sc.parallelize(pairs, 1).filter(() => true);
      const serializeRecords = (records) => records.map(serializeExactly);
      expect(serializeRecords(await rdd.values().cache().collect())).toEqual(
        serializeRecords(pairs.map(([, value]) => value)),
      );
      expect(serializeRecords(await rdd.partitionBy(1).collect())).toEqual(serializeRecords(pairs));
      expect(serializeRecords(await rdd.repartition(2).collect()).sort()).toEqual(
        serializeRecords(pairs).sort(),
      );
      expect(serializeRecords(await rdd.groupByKey(2).collect()).sort()).toEqual(
        serializeRecords(groupPairs(pairs)).sort(),
      );
      const last = groupPairs(pairs).map(([key, values]) => [key, values.at(-1)]);
      const reduced = rdd.reduceByKey((_, b) => b, 2);
      expect(serializeRecords(await reduced.collect()).sort()).toEqual(serializeRecords(last).sort());
      const lastValueByKey = new Map(last.map(([key, value]) => [serializeByValue(key), value]));
      expect(serializeRecords(await rdd.join(reduced).values().collect()).sort()).toEqual(
        serializeRecords(
          pairs.map(([key, value]) => [value, lastValueByKey.get(serializeByValue(key))]),
        ).sort(),
      );
    });
    await fc.assert(property, getPropertyOptions(60));
  },
);

test.for([
  [
    'an instance with the same fields',
    (i) =>
      i < 900
        ? { x: i }
        : new (class Point {
            x = i;
          })(),
    /Point/,
  ],
  ['a subclass of Array', (i) => (i < 900 ? [i] : class Row extends Array {}.of(i)), /Row/],
] as const)('%s is rejected after a schema has been inferred', async ([, createRecord, expectedMessage]) => {
  await expect(
    createTestContext()
      .range(0, 1000, 1, 1)
      .map(createRecord as any)
      .repartition(2)
      .count(),
  ).rejects.toThrow(expectedMessage);
});

test('a RegExp match keeps its properties after an array schema has been inferred', async () => {
  const records = createTestContext()
    .range(0, 1000, 1, 1)
    .map((i) => (i < 999 ? ['b'] : /b/.exec('ab')));
  expect(((await records.repartition(1).collect()).at(-1) as RegExpExecArray).index).toBe(1);
});

test('totals are correct as their type widens from integer to double to string', async () => {
  const values = [1, 2 ** 31 - 2, 1, 0.5, 'a', 1];
  const pairs = values.flatMap((value) => Array.from({ length: 300 }, (_, key) => [key, value]));
  const sc = createTestContext();
  for (let count = 1; count <= values.length; count++) {
    const total = values.slice(0, count).reduce((a: any, b) => a + b);
    const totals: any = sc.parallelize(pairs.slice(0, count * 300), 1);
    const distinct = totals
      .reduceByKey((a, b) => a + b)
      .values()
      .countByValue();
    expect([...(await distinct)]).toEqual([[total, 300]]);
    expect(await sc.parallelize<any>(values.slice(0, count), 1).reduce((a, b) => a + b)).toBe(total);
  }
});
