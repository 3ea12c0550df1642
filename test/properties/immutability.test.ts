/** A function that reuses or mutates an object produces the same result as one that allocates a new object. */
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { closure } from '../../src/index.ts';
import { createTestContext } from '../test-context.ts';
import { getPropertyOptions } from './arbitraries.ts';
import { serializeExactly } from './model.ts';

/** Each kind of object holds one number. `write` mutates it and returns it. */
const KINDS = {
  object: { create: () => ({ n: 0 }), read: (x) => x.n, write: (x, n) => ((x.n = n), x) },
  pair: { create: () => [0, 'a'], read: (x) => x[0], write: (x, n) => ((x[0] = n), x) },
  longArray: { create: () => Array(70).fill(0), read: (x) => x[9], write: (x, n) => ((x[9] = n), x) },
  date: { create: () => new Date(0), read: (x) => x.getTime(), write: (x, n) => (x.setTime(n), x) },
  map: { create: () => new Map(), read: (x) => x.get('n'), write: (x, n) => x.set('n', n) },
  set: { create: () => new Set(), read: (x) => [...x][0], write: (x, n) => (x.clear(), x.add(n)) },
  typedArray: { create: () => new Float64Array(1), read: (x) => x[0], write: (x, n) => ((x[0] = n), x) },
  nested: {
    create: () => [{ list: [0] }],
    read: (x) => x[0].list[0],
    write: (x, n) => ((x[0].list[0] = n), x),
  },
};
type Kind = (typeof KINDS)['object'];

/** Each produces `[key, value]` from numbers. All but `allocating` reuse one pair, key and value. */
const PRODUCERS = {
  allocating: (numbers, { create, write }: Kind, keyCount) =>
    numbers.map(
      closure({ create, write, keyCount }, ({ create, write, keyCount }) => (i: number) => [
        write(create(), i % keyCount),
        write(create(), i),
      ]),
    ),
  generator: (numbers, { create, write }: Kind, keyCount) =>
    numbers.mapPartitions(
      closure(
        { create, write, keyCount },
        ({ create, write, keyCount }) =>
          function* (records) {
            const pair = [create(), create()];
            for (const i of records) yield (write(pair[0], i % keyCount), write(pair[1], i), pair);
          },
      ),
    ),
  captured: (numbers, { create, write }: Kind, keyCount) =>
    numbers.map(
      closure(
        { pair: [create(), create()], write, keyCount },
        ({ pair, write, keyCount }) =>
          (i: number) => (write(pair[0], i % keyCount), write(pair[1], i), pair),
      ),
    ),
};

const bindKind = ({ read, write }: Kind, factory) => closure({ read, write }, factory) as any;

const CONSUMERS: Record<string, (pairs: any, kind: Kind) => Promise<unknown>> = {
  reduceByKey: (pairs, kind) =>
    pairs
      .reduceByKey(
        bindKind(
          kind,
          ({ read, write }) =>
            (a, b) =>
              write(a, read(a) + read(b)),
        ),
      )
      .collect(),
  aggregateByKey: (pairs) =>
    pairs
      .aggregateByKey(
        [],
        (list, x) => (list.push(x), list),
        (a, b) => a.concat(b),
      )
      .collect(),
  groupByKey: (pairs) => pairs.groupByKey().collect(),
  distinct: (pairs) => pairs.keys().distinct().collect(),
  countByKey: (pairs) => pairs.countByKey(),
  countByValue: (pairs) => pairs.countByValue(),
  join: (pairs) => pairs.fullOuterJoin(pairs.reduceByKey((a) => a)).collect(),
  subtractByKey: (pairs) => pairs.subtractByKey(pairs.sample(false, 0.05, 1)).collect(),
  sortBy: (pairs, kind) =>
    pairs
      .values()
      .sortBy(
        bindKind(
          kind,
          ({ read }) =>
            (x) =>
              -read(x),
        ),
      )
      .collect(),
  takeOrdered: (pairs, kind) =>
    pairs.values().takeOrdered(
      3,
      bindKind(
        kind,
        ({ read }) =>
          (x) =>
            read(x),
      ),
    ),
  min: (pairs, kind) =>
    pairs.values().min(
      bindKind(
        kind,
        ({ read }) =>
          (x) =>
            read(x),
      ),
    ),
  reduce: (pairs) => pairs.reduce((a) => a),
  aggregate: (pairs) =>
    pairs.aggregate(
      [],
      (list, x) => (list.push(x), list),
      (a, b) => a.concat(b),
    ),
  glom: (pairs) => pairs.glom().collect(),
  mapPartitions: (pairs) => pairs.mapPartitions((records) => [...records]).collect(),
  cartesian: (pairs) => pairs.cartesian(pairs).take(50),
  zip: (pairs) =>
    pairs
      .zip(pairs.mapValues(() => 0))
      .glom()
      .collect(),
  cache: (pairs) => pairs.cache().collect(),
  sample: (pairs) => pairs.sample(true, 2, 1).glom().collect(),
};

test.for(Object.keys(CONSUMERS))('%s retains no object that a function reuses', async (name) => {
  const sc = createTestContext({
    workingSizes: { tableKeys: 16, blockBytes: 512, schemaWarmupRecordCount: 8, sortBytes: 4096 },
  });
  const property = fc.asyncProperty(
    fc.constantFrom(...Object.keys(KINDS)),
    fc.constantFrom('generator', 'captured'),
    fc.constantFrom([6, 2], [40, 7], [600, 90]),
    async (kindName, producer, [recordCount, keyCount]) => {
      const kind = KINDS[kindName];
      const getResult = async (produce) =>
        serializeExactly(await CONSUMERS[name](produce(sc.range(recordCount), kind, keyCount), kind));
      expect(await getResult(PRODUCERS[producer])).toBe(await getResult(PRODUCERS.allocating));
    },
  );
  await fc.assert(property, { ...getPropertyOptions(4), seed: getPropertyOptions(0).seed + name.length });
});

test('a function that mutates its input changes no other record that has the same object', async () => {
  const sc = createTestContext();
  const one = sc.parallelize([[{ n: 0 }, { n: 0 }]], 1) as any;
  const three = one.flatMap((pair) => [pair, pair, pair]);
  const counters = {
    flatMap: three.values(),
    joinLeft: one.join(three).map(([, [left]]) => left),
    joinRight: three.join(one).map(([, [, right]]) => right),
    joinKey: one.join(three).keys(),
    unmatchedKey: one
      .filter(() => false)
      .rightOuterJoin(three)
      .keys(),
    cartesian: one.values().cartesian(three).keys(),
    flatMapValues: one.flatMapValues(() => [1, 2, 3]).keys(),
    sample: one.values().sample(true, 20, 1),
  };
  for (const [name, rdd] of Object.entries(counters))
    for (const increment of [(x) => ++x.n, (x) => (x.n += 1), (x) => Object.assign(x, { n: x.n + 1 }).n])
      expect(await rdd.map(increment).take(3), name).toEqual([1, 1, 1]);
  expect(
    await one
      .values()
      .keyBy((x) => x)
      .mapValues((x) => ++x.n)
      .collect(),
  ).toEqual([[{ n: 0 }, 1]]);
});

test('combiners do not share a captured zero value or result object', async () => {
  const pairs = createTestContext()
    .range(0, 6, 1, 1)
    .keyBy((i) => i % 2);
  const create = closure(
    { zero: [0] },
    ({ zero }) =>
      (i: number) => ((zero[0] = i), zero),
  );
  const merge = closure(
    { result: [0] },
    ({ result }) =>
      (a: number[], i: number) => ((result[0] = a[0] + i), result),
  );
  expect(
    await pairs
      .combineByKey(create, merge, (a) => a)
      .values()
      .collect(),
  ).toEqual([[6], [9]]);
});

test('an aggregate is not copied in full for each record', async () => {
  const addRecord = closure({ seenSets: new Set() }, ({ seenSets }) => ({ members }: any, i: number) => ({
    members: members.add(i),
    setCount: seenSets.add(members).size,
  }));
  const total = await createTestContext()
    .range(0, 100, 1, 1)
    .aggregate({ members: new Set(), setCount: 0 }, addRecord, (_, b) => b);
  expect([total.members.size, total.setCount]).toEqual([100, 1]);
});

test('partitionFunc cannot change a key', async () => {
  const pairs = createTestContext()
    .range(1)
    .keyBy(() => [1, 2]);
  expect(
    await pairs
      .partitionBy(2, (key) => key.pop()!)
      .keys()
      .collect(),
  ).toEqual([[1, 2]]);
});

test('class instances and cyclic objects may pass between steps', async () => {
  const records = createTestContext()
    .range(0, 2, 1, 1)
    .flatMap((i) => {
      const cyclic: any = { port: `${i}` };
      cyclic.self = cyclic;
      return [cyclic, new URL(`http://localhost:${i + 2}`)];
    });
  expect(
    await records
      .glom()
      .map((list) => list.map(({ port }) => port).join())
      .first(),
  ).toBe('0,2,1,3');
});
