import { expect, test } from 'vitest';
import { runProgram } from '../../src/program/index.ts';
import { createTestContext, recordEvents } from '../test-context.ts';

function createTracedContext() {
  const sc = createTestContext({ trace: true });
  const events = recordEvents(sc);
  /** The trace of a partition that has the highest record count. */
  const getTrace = (id, partition) =>
    events('partitionTrace')
      .filter((trace) => trace.rddId === id && trace.partition === partition)
      .sort((a, b) => b.count - a.count)[0];
  const getPreviewText = ({ rddId, partition, index }) => getTrace(rddId, partition)?.preview[index]?.text;
  /** Runs an RDD, and formats each previewed record as "record < origin origin". */
  const describeProvenance = async (rdd) => {
    await rdd.count();
    return Array.from({ length: await rdd.getNumPartitions() }, (_, partition) => getTrace(rdd.id, partition))
      .flatMap(({ preview }) => preview)
      .map(({ text, from }) => `${text} < ${from.map(getPreviewText).join(' ')}`.replaceAll("'", ''));
  };
  return { sc, events, flowOf: describeProvenance, traceOf: getTrace };
}

const toUpperCase = (letter) => letter.toUpperCase();
const total = (letters) => [[...letters].join('')];

test.for([
  ['map', (rdd) => rdd.map(toUpperCase), ['A < a', 'B < b', 'C < c']],
  ['filter', (rdd) => rdd.filter((x) => x !== 'b'), ['a < a', 'c < c']],
  ['flatMap', (rdd) => rdd.flatMap((x) => (x === 'b' ? [] : [x, 1])), ['a < a', '1 < a', 'c < c', '1 < c']],
  ['mapPartitions, whole', (rdd) => rdd.mapPartitions(total), ['a < a', 'bc < b c']],
  [
    'mapPartitions, lazy',
    (rdd) => rdd.mapPartitions((xs) => xs.map((x) => x + x)),
    ['aa < a', 'bb < b', 'cc < c'],
  ],
  ['glom', (rdd) => rdd.glom(), ['[a] < a', '[b, c] < b c']],
  ['coalesce', (rdd) => rdd.coalesce(1), ['a < a', 'b < b', 'c < c']],
  ['union', (rdd) => rdd.map(toUpperCase).union(rdd), ['A < A', 'B < B', 'C < C', 'a < a', 'b < b', 'c < c']],
  ['zip', (rdd) => rdd.map(toUpperCase).zip(rdd), ['[A, a] < A a', '[B, b] < B b', '[C, c] < C c']],
  [
    'zipPartitions',
    (rdd) => rdd.zipPartitions(rdd.map(toUpperCase), (a, b) => [[...a, ...b].join('')]),
    ['aA < a A', 'bcBC < b c B C'],
  ],
  ['a cache', (rdd) => rdd.map(toUpperCase).cache().map(String), ['A < A', 'B < B', 'C < C']],
  ['repartition', (rdd) => rdd.repartition(1), ['a < a', 'b < b', 'c < c']],
  ['sortBy', (rdd) => rdd.sortBy(String, false), ['c < c', 'b < b', 'a < a']],
  ['groupBy', (rdd) => rdd.groupBy((x) => x === 'b', 1), ['[false, [a, c]] < a c', '[true, [b]] < b']],
  [
    'reduceByKey',
    (rdd) => rdd.keyBy((x) => +(x === 'b')).reduceByKey((a, b) => a + b),
    ['[0, ac] < [0, a] [0, c]', '[1, b] < [1, b]'],
  ],
  [
    'join',
    (rdd) => rdd.zipWithIndex().join(rdd.context.parallelize([['c', true]])),
    ['[c, [2, true]] < [c, 2] [c, true]'],
  ],
])('origins of %s', async ([, build, flow]: any) => {
  const { sc, flowOf: describeProvenance } = createTracedContext();
  expect(await describeProvenance(build(sc.parallelize('abc', 2)))).toEqual(flow);
});

test.for([
  ['two RDDs', (rdd) => rdd.cartesian(rdd.context.parallelize('vwxyz'))],
  ['an RDD and itself', (rdd) => rdd.cartesian(rdd)],
  ['an RDD and its parent', (rdd) => rdd.map(toUpperCase).cartesian(rdd)],
  ['an RDD and its child', (rdd) => rdd.cartesian(rdd.map(toUpperCase))],
])('origins of the cartesian product of %s', async ([, build]: any) => {
  const { sc, flowOf: describeProvenance } = createTracedContext();
  const product = build(sc.parallelize('abc', 2));
  const flow = await describeProvenance(product);
  expect(flow).toEqual((await product.collect()).map(([a, b]) => `[${a}, ${b}] < ${a} ${b}`));
});

test('origins are correct when one task computes several partitions, or one partition twice', async () => {
  const { sc, traceOf: getTrace } = createTracedContext();
  const source = sc.parallelize('abc', 2);
  const [totals, capitals] = [source.mapPartitions(total), source.map(toUpperCase)];
  await totals.coalesce(1).count();
  await capitals.zip(source).count();
  const createRecordRef = (index) => ({ rddId: source.id, partition: 1, index });
  expect(getTrace(totals.id, 1).preview).toEqual([
    { text: "'bc'", from: [createRecordRef(0), createRecordRef(1)] },
  ]);
  expect(getTrace(capitals.id, 1).preview.map(({ from }) => from)).toEqual([
    [createRecordRef(0)],
    [createRecordRef(1)],
  ]);
});

test('origins include partitions that an earlier action computed', async () => {
  const { sc, flowOf: describeProvenance, events } = createTracedContext();
  const cached = sc.parallelize('abc', 1).cache();
  const grouped = cached.groupBy(() => 0);
  await cached.count();
  expect(await describeProvenance(cached.map(toUpperCase))).toEqual(['A < a', 'B < b', 'C < c']);
  expect(await describeProvenance(grouped)).toEqual(['[0, [a, b, c]] < a b c']);
  expect(events('partitionTrace').filter(({ rddId }) => rddId === cached.id)).toHaveLength(1);
});

test('a take in between does not lose the origins of a reused shuffle', async () => {
  const { sc, events } = createTracedContext();
  const source = sc.parallelize('abc', 1);
  const grouped = source.groupBy(() => 0);
  await grouped.count();
  await source.take(1);
  await grouped.count();
  expect(
    events('partitionTrace')
      .at(-1)
      .preview[0].from.map(({ index }) => index),
  ).toEqual([0, 1, 2]);
});

test('hasMoreSources is exact for a key that recurs once, late in a large partition', async () => {
  const { sc, traceOf: getTrace } = createTracedContext();
  const keys = sc.range(0, 200_000, 1, 1).map((n) => (n < 3 ? n : n === 199_999 ? 1 : 2));
  const distinct = keys.distinct();
  await distinct.count();
  const { preview } = getTrace(distinct.id, 0);
  expect(preview.map(({ hasMoreSources }) => hasMoreSources)).toEqual([undefined, true, true]);
  expect(preview[2].from.map(({ index }) => index)).toEqual([2, 3, 4, 5, 6, 7]);
});

test('an equal record in an earlier partition, outside its preview, is not taken for a previewed one', async () => {
  const { sc, traceOf: getTrace } = createTracedContext();
  const numbers = sc.range(0, 100_000, 1, 2).map((n) => (n === 49_999 || n === 50_000 ? -1 : n));
  const sorted = numbers.sortBy((n) => n);
  await sorted.count();
  expect(getTrace(sorted.id, 0).preview.slice(0, 2)).toEqual([
    { text: '-1', from: [], hasMoreSources: true },
    { text: '-1', from: [{ rddId: numbers.id, partition: 1, index: 0 }] },
  ]);
});

test('counts are exact and previews are bounded', async () => {
  const { sc, traceOf: getTrace } = createTracedContext();
  const long = sc
    .range(0, 10_000, 1, 2)
    .filter((x) => x % 5 === 0)
    .map((x) => String(x).repeat(1000));
  await long.count();
  const { count, numPartitions, preview } = getTrace(long.id, 1);
  expect([count, numPartitions, preview.length]).toEqual([1000, 2, 8]);
  expect(preview[1].from).toEqual([{ rddId: long.id - 1, partition: 1, index: 1 }]);
  expect(preview[1].text.length).toBeLessThan(130);
});

test('tracing changes neither results nor the calls of user functions', async () => {
  const source = `
    const calls = sc.accumulator(0);
    const seen = (x) => (calls.add(1), x);
    const pairs = sc.range(40).map(seen).flatMap(function* (x) { yield seen([x % 7, x]); }).cache();
    const sums = pairs.mapPartitions((xs) => xs.map(seen)).reduceByKey((a, b) => seen(a + b));
    [await sums.join(pairs).sortBy((row) => seen(row[1][1])).take(3), await sums.collect(), calls.value];`;
  const [on, off] = [true, false].map((trace) => runProgram(source, { sc: createTestContext({ trace }) }));
  expect(await on).toEqual(await off);
});

test('rddCreate has the parents and the line of each RDD', async () => {
  const { sc, events } = createTracedContext();
  await runProgram('const a = sc.range(2);\nawait a\n  .map(String)\n  .union(a)\n  .count();', { sc });
  expect(events('rddCreate')).toMatchObject([
    { rddId: 0, operator: 'range', parents: [], line: 1 },
    { rddId: 1, operator: 'map', parents: [0], line: 3 },
    { rddId: 2, operator: 'union', parents: [1, 0], line: 4 },
  ]);
});

test.for([
  ['map', (pairs) => pairs.map(String), ['oneToOne'], 'map'],
  ['keys', (pairs) => pairs.keys(), ['oneToOne'], 'map'],
  ['zipWithIndex', (pairs) => pairs.zipWithIndex(), ['oneToOne'], 'map'],
  ['sample', (pairs) => pairs.sample(false, 0.5), ['oneToOne'], 'filter'],
  ['sample with replacement', (pairs) => pairs.sample(true, 2), ['oneToOne'], 'flatMap'],
  ['glom', (pairs) => pairs.glom(), ['oneToOne'], undefined],
  ['coalesce', (pairs) => pairs.coalesce(1), ['coalesced'], undefined],
  ['coalesce with a shuffle', (pairs) => pairs.coalesce(1, true), ['shuffle'], undefined],
  ['cartesian', (pairs) => pairs.cartesian(pairs), ['cartesian', 'cartesian'], undefined],
  ['union', (pairs, hashed) => pairs.union(hashed), ['range', 'range'], undefined],
  ['a co-partitioned union', (_, hashed) => hashed.union(hashed), ['oneToOne', 'oneToOne'], undefined],
  [
    'a union with no partitions',
    (pairs) => pairs.union(pairs.context.emptyRDD()),
    ['range', 'range'],
    undefined,
  ],
  ['reduceByKey', (pairs) => pairs.reduceByKey(Math.max), ['shuffle'], undefined],
  ['a partitioned reduceByKey', (_, hashed) => hashed.reduceByKey(Math.max), ['oneToOne'], undefined],
  ['join', (pairs, hashed) => hashed.join(pairs), ['oneToOne', 'shuffle'], 'match'],
  ['subtract', (pairs, hashed) => hashed.subtract(pairs), ['shuffle', 'shuffle'], 'match'],
])(
  'rddCreate has the dependencies and record mapping of %s',
  async ([, build, dependencies, recordMapping]: any) => {
    const { sc, events } = createTracedContext();
    const pairs = sc.range(4).keyBy(String);
    const { id } = build(pairs, pairs.partitionBy(2));
    await expect.poll(() => events('rddCreate').at(-1)?.rddId).toBe(id);
    const event = events('rddCreate').at(-1)!;
    expect(event).toMatchObject({ dependencies, recordMapping });
    expect(event.shuffled).toEqual(event.parents.filter((_, i) => dependencies[i] === 'shuffle'));
  },
);

test('without the trace option there are no rddCreate or partitionTrace events', async () => {
  const sc = createTestContext();
  const events = recordEvents(sc);
  await sc.range(4).distinct().count();
  expect([...events('rddCreate'), ...events('partitionTrace')]).toEqual([]);
});

test('a cache that one task both fills and reads again is traced and read from the shuffle once', async () => {
  const sc = createTestContext({ trace: true });
  const events = recordEvents(sc);
  const pairs = sc.range(6).keyBy((x) => x % 2);
  const groups = pairs.groupByKey(1).cache();
  await groups.join(groups).count();
  expect(
    events('partitionTrace')
      .filter(({ rddId }) => rddId === groups.id)
      .map(({ count }) => count),
  ).toEqual([2]);
  const total = (metric) => events('taskEnd').reduce((sum, { metrics }) => sum + metrics![metric], 0);
  expect(total('shuffleReadBytes')).toBe(total('shuffleWriteBytes'));
});

test('previews call no getter, toString, toJSON or iterator of a record', async () => {
  const sc = createTestContext({ trace: true });
  const getEvents = recordEvents(sc);
  const callCounts = sc
    .range(0, 1, 1, 1)
    .flatMap(() => {
      const calls: string[] = [];
      const addSpies = (target: object) => {
        for (const key of [
          '0',
          'name',
          'message',
          'size',
          'getTime',
          'toString',
          'toJSON',
          'constructor',
          Symbol.iterator,
        ])
          Object.defineProperty(target, key, { enumerable: true, get: () => void calls.push(String(key)) });
        return { target, calls };
      };
      return [{}, [0, 0], new Map(), new Set(), new Date(0), new Error(), () => 0, new (class {})()].map(
        addSpies,
      );
    })
    .map(({ calls }) => calls.length);
  expect(await callCounts.collect()).toEqual(Array(8).fill(0));
  expect(JSON.stringify(getEvents('partitionTrace'))).toContain('name: [Getter]');
});
