/**
 * Runs random pipelines. Each step's result is checked against a plain-array model of that step, and the last must
 * be identical, order included, for any worker count, memory budget and worker termination.
 */
import * as fc from 'fast-check';
import { expect, inject, test } from 'vitest';
import { OPTIMIZATIONS } from '../../src/plan/optimizations.ts';
import { createTestContext, recordEvents } from '../test-context.ts';
import { anyRecord, getPropertyOptions, createSortableKeys, TINY_WORKING_SIZES } from './arbitraries.ts';
import { serializeExactly, groupPairs, serializeByValue, modelCompare } from './model.ts';

/** Neither associative nor commutative, so that any change in the order of merging shows. */
const nestValues = (a, b) => [a, b];
const getValues = (pairs, key) =>
  pairs.filter(([other]) => serializeByValue(other) === serializeByValue(key)).map(([, value]) => value);
const isKeyAbsent = (pairs, key) => getValues(pairs, key).length === 0;
const joinInner = (left, right) =>
  left.flatMap(([key, v]) => getValues(right, key).map((w) => [key, [v, w]]));
const getLeftOnlyRows = (left, right) =>
  left.filter(([key]) => isKeyAbsent(right, key)).map(([key, v]) => [key, [v, null]]);
const getRightOnlyRows = (left, right) =>
  right.filter(([key]) => isKeyAbsent(left, key)).map(([key, w]) => [key, [null, w]]);
const createCombineModel = (start) => (parts) =>
  groupPairs(
    parts.flatMap((part) =>
      groupPairs(part).map(([key, [first, ...rest]]) => [key, rest.reduce(nestValues, start(first))]),
    ),
  ).map(([key, partials]) => [key, partials.reduce(nestValues)]);
const distinct = (records) => [
  ...new Map(records.map((record) => [serializeByValue(record), record])).values(),
];
const isIn = (records) => (record) =>
  records.some((other) => serializeByValue(other) === serializeByValue(record));

/** Every step maps pairs to pairs. A model receives the input's partitions and the other RDD's records. */
const ORDERED_STEPS = {
  swap: [(rdd) => rdd.map(([k, v]) => [v, k]), (parts) => parts.flat().map(([k, v]) => [v, k])],
  filter: [
    (rdd) => rdd.filter(([, v]) => typeof v !== 'string'),
    (parts) => parts.flat().filter(([, v]) => typeof v !== 'string'),
  ],
  mapValues: [(rdd) => rdd.mapValues((v) => ({ v })), (parts) => parts.flat().map(([k, v]) => [k, { v }])],
  flatMapValues: [
    (rdd) =>
      rdd.flatMapValues(function* (v) {
        yield v;
        yield typeof v;
      }),
    (parts) =>
      parts.flat().flatMap(([k, v]) => [
        [k, v],
        [k, typeof v],
      ]),
  ],
  mapPartitions: [
    (rdd) => rdd.mapPartitions((records) => records.drop(1)),
    (parts) => parts.flatMap((part) => part.slice(1)),
  ],
  zipWithIndex: [(rdd) => rdd.keys().zipWithIndex(), (parts) => parts.flat().map(([k], i) => [k, i])],
  zip: [(rdd) => rdd.values().zip(rdd.keys()), (parts) => parts.flat().map(([k, v]) => [v, k])],
  coalesce: [(rdd, n) => rdd.coalesce(n), (parts) => parts.flat()],
  cache: [(rdd) => rdd.filter(() => true).cache(), (parts) => parts.flat()],
  checkpoint: [(rdd) => rdd.filter(() => true).checkpoint(), (parts) => parts.flat()],
  sortBy: [
    (rdd, n) => rdd.sortBy(([k, v]) => [typeof k, typeof v], false, n),
    (parts) =>
      parts.flat().sort(([k, v], [l, w]) => modelCompare([typeof l, typeof w], [typeof k, typeof v])),
  ],
};

const UNORDERED_STEPS = {
  reduceByKey: [(rdd, n) => rdd.reduceByKey(nestValues, n), createCombineModel((first) => first)],
  foldByKey: [(rdd, n) => rdd.foldByKey([], nestValues, n), createCombineModel((first) => [[], first])],
  groupByKey: [(rdd, n) => rdd.groupByKey(n), (parts) => groupPairs(parts.flat())],
  distinct: [(rdd, n) => rdd.distinct(n), (parts) => distinct(parts.flat())],
  repartition: [(rdd, n) => rdd.repartition(n), (parts) => parts.flat()],
  partitionBy: [(rdd, n) => rdd.partitionBy(n), (parts) => parts.flat()],
  union: [(rdd, _, other) => rdd.union(other), (parts, other) => [...parts.flat(), ...other]],
  join: [(rdd, n, other) => rdd.join(other, n), (parts, other) => joinInner(parts.flat(), other)],
  leftOuterJoin: [
    (rdd, _, other) => rdd.leftOuterJoin(other),
    (parts, other) => [joinInner, getLeftOnlyRows].flatMap((rows) => rows(parts.flat(), other)),
  ],
  fullOuterJoin: [
    (rdd, n, other) => rdd.fullOuterJoin(other, n),
    (parts, other) =>
      [joinInner, getLeftOnlyRows, getRightOnlyRows].flatMap((rows) => rows(parts.flat(), other)),
  ],
  cogroup: [
    (rdd, n, other) => rdd.cogroup(other, n),
    (parts, other) =>
      groupPairs([...parts.flat(), ...other]).map(([key]) => [
        key,
        [getValues(parts.flat(), key), getValues(other, key)],
      ]),
  ],
  subtractByKey: [
    (rdd, _, other) => rdd.subtractByKey(other),
    (parts, other) => parts.flat().filter(([key]) => isKeyAbsent(other, key)),
  ],
  subtract: [
    (rdd, _, other) => rdd.subtract(other),
    (parts, other) => parts.flat().filter((record) => !isIn(other)(record)),
  ],
  intersection: [
    (rdd, _, other) => rdd.intersection(other),
    (parts, other) => distinct(parts.flat()).filter(isIn(other)),
  ],
};

const STEPS = { ...ORDERED_STEPS, ...UNORDERED_STEPS };
const partitions = fc.integer({ min: 1, max: 4 });
const createIndexPairs = (maxLength) => fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength, size: 'max' });
const pipelines = fc.record({
  pool: fc.array(anyRecord, { minLength: 1, maxLength: 40, size: 'max' }),
  left: createIndexPairs(60),
  right: createIndexPairs(25),
  slices: partitions,
  steps: fc.array(fc.tuple(fc.constantFrom(...Object.keys(STEPS)), partitions), {
    minLength: 1,
    maxLength: 4,
  }),
  killTaskIndex: fc.nat(8),
});

const pickPairs = (pool, createIndexPairs) =>
  createIndexPairs.map((indexes) => indexes.map((index) => pool[index % pool.length]));

/** The source RDD and the result of each step. */
function buildRdds(sc, { pool, left, right, slices, steps }) {
  const other = sc.parallelize(pickPairs(pool, right), 2);
  const rdds = [sc.parallelize(pickPairs(pool, left), slices)];
  for (const [name, partitionCount] of steps) rdds.push(STEPS[name][0](rdds.at(-1), partitionCount, other));
  return rdds;
}

/** Returns the partitions of each RDD. */
async function checkAgainstModel(sc, pipeline) {
  const results = await Promise.all(buildRdds(sc, pipeline).map((rdd) => rdd.glom().collect()));
  const others = pickPairs(pipeline.pool, pipeline.right);
  for (const [index, [name]] of pipeline.steps.entries()) {
    const serializeRecords = (records) =>
      name in ORDERED_STEPS ? records.map(serializeExactly) : records.map(serializeByValue).sort();
    expect(serializeRecords(results[index + 1].flat()), name).toEqual(
      serializeRecords(STEPS[name][1](results[index], others)),
    );
  }
  return results;
}

test.skipIf(inject('disabledOptimizations')).for(OPTIMIZATIONS)(
  'random pipelines match the model with %s disabled',
  { timeout: 3_600_000 },
  async (name) => {
    const sc = createTestContext({
      workers: 1,
      workingSizes: TINY_WORKING_SIZES,
      disabledOptimizations: [name],
    });
    const property = fc.asyncProperty(pipelines, async (pipeline) => {
      await checkAgainstModel(sc, pipeline);
    });
    await fc.assert(property, { ...getPropertyOptions(6), endOnFailure: true });
  },
);

test.for([
  ['tiny', TINY_WORKING_SIZES, 30],
  ['default', {}, 12],
] as const)(
  'random pipelines match the model with %s working sets',
  { timeout: 3_600_000 },
  async ([, workingSizes, runCount]) => {
    const reference = createTestContext({ workers: 1, workingSizes });
    const spilling = createTestContext({ workers: 3, workingSizes, memoryBytes: 1 });
    const crashing = createTestContext({ workers: 2, workingSizes, memoryBytes: 4000 });
    const [spillEvents, crashEvents] = [spilling, crashing].map(recordEvents);
    let tasksUntilKill = -1;
    crashing.subscribe((event) => {
      if (event.type === 'taskStart' && tasksUntilKill-- === 0) void crashing.killExecutor(event.workerId);
    });

    const property = fc.asyncProperty(pipelines, async (pipeline) => {
      const results = await checkAgainstModel(reference, pipeline);
      tasksUntilKill = pipeline.killTaskIndex;
      for (const sc of [spilling, crashing])
        expect(serializeExactly(await buildRdds(sc, pipeline).at(-1).glom().collect())).toBe(
          serializeExactly(results.at(-1)),
        );
    });
    await fc.assert(property, { ...getPropertyOptions(runCount), endOnFailure: true });
    expect(spillEvents('spill').length).toBeGreaterThan(0);
    expect(crashEvents('taskEnd').filter(({ status }) => status === 'lost').length).toBeGreaterThan(0);
  },
);

test('sortByKey, top and takeOrdered agree with a stable sort', { timeout: 3_600_000 }, async () => {
  const contexts = [
    createTestContext(),
    createTestContext({ workingSizes: TINY_WORKING_SIZES, memoryBytes: 2000 }),
  ];
  const property = fc.asyncProperty(
    createSortableKeys({ maxLength: 300, size: 'max' }),
    partitions,
    fc.boolean(),
    fc.nat(9),
    async (keys, n, ascending, count) => {
      const pairs = keys.map((key, i) => [key, i]);
      const expected = pairs
        .toSorted(([a], [b]) => (ascending ? 1 : -1) * modelCompare(a, b))
        .map(([, i]) => i);
      for (const sc of contexts) {
        const rdd: any = sc.parallelize(pairs, 3);
        expect(await rdd.sortByKey(ascending, n).values().collect()).toEqual(expected);
        const topPairs = await rdd[ascending ? 'takeOrdered' : 'top'](count, ([key]) => key);
        expect(topPairs.map(([, i]) => i)).toEqual(expected.slice(0, count));
      }
    },
  );
  await fc.assert(property, getPropertyOptions(25));
});
