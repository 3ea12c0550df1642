// The sweep's actions. ../sweep.js explains a row.
import {
  countKeys,
  findMaxChecksum,
  sumMaxChecksumsByKey,
  createIdSet,
  list,
  merged,
  sumRepeatedReads,
  sum,
  variance,
  sumChecksums,
  sumListChecksums,
} from './loops.js';

export const ACTIONS = {
  parallelize: [
    ({ sc, n, item, total }) =>
      total(
        sc.parallelize(
          Array.from({ length: n }, (_, i) => item(i)),
          4,
        ),
      ),
    sumListChecksums,
  ],
  collect: [
    async ({ items, getChecksum }) => (await items.collect()).reduce((t, x) => t + getChecksum(x), 0),
    sumListChecksums,
  ],
  toLocalIterator: [
    async ({ items, getChecksum }) => {
      let t = 0;
      for await (const x of items.toLocalIterator()) t += getChecksum(x);
      return t;
    },
    sumListChecksums,
  ],
  count: [({ items }) => items.count(), ({ n, item }) => sum(n, (i) => +(item(i) !== null))],
  first: [({ items }) => items.first(), ({ item }) => item(0)],
  isEmpty: [({ items }) => items.isEmpty(), ({ n }) => n === 0],
  take: [async ({ items, n }) => (await items.take(n / 2)).at(-1), ({ n, item }) => list(n / 2, item).at(-1)],
  takeSample: [
    async ({ items }) => (await items.takeSample(true, 100, 1)).length,
    ({ n, item }) => {
      const all = list(n, item);
      return list(100, () => all[Math.floor(Math.random() * n)]).length;
    },
  ],
  reduce: [
    async ({ items, pickMax, getChecksum }) => getChecksum(await items.reduce(pickMax)),
    findMaxChecksum,
  ],
  treeReduce: [
    async ({ items, pickMax, getChecksum }) => getChecksum(await items.treeReduce(pickMax)),
    findMaxChecksum,
  ],
  fold: [
    async ({ items, item, pickMax, getChecksum }) => getChecksum(await items.fold(item(0), pickMax)),
    findMaxChecksum,
  ],
  aggregate: [
    ({ items, getChecksum }) =>
      items.aggregate(
        0,
        (t, x) => t + getChecksum(x),
        (a, b) => a + b,
      ),
    sumChecksums,
  ],
  treeAggregate: [
    ({ items, getChecksum }) =>
      items.treeAggregate(
        0,
        (t, x) => t + getChecksum(x),
        (a, b) => a + b,
      ),
    sumChecksums,
  ],
  foreach: [
    async ({ sc, items, getChecksum }) => {
      const t = sc.accumulator(0);
      await items.foreach((x) => t.add(getChecksum(x)));
      return t.value;
    },
    sumChecksums,
  ],
  foreachPartition: [
    async ({ sc, items, getChecksum }) => {
      const t = sc.accumulator(0);
      await items.foreachPartition((part) => {
        for (const x of part) t.add(getChecksum(x));
      });
      return t.value;
    },
    sumChecksums,
  ],
  countByValue: [async ({ items }) => (await items.countByValue()).size, countKeys],
  countApproxDistinct: [
    async ({ items, keys }) => Math.round((await items.countApproxDistinct()) / keys),
    ({ n, keys, item, getId }) => createIdSet(n, item, getId).size / keys,
  ],
  countByKey: [async ({ pairs }) => (await pairs.countByKey()).size, countKeys],
  collectAsMap: [async ({ pairs }) => (await pairs.collectAsMap()).size, (d) => merged(d, (_, x) => x).size],
  reduceByKeyLocally: [
    async ({ pairs, pickMax, getChecksum }) =>
      [...(await pairs.reduceByKeyLocally(pickMax)).values()].reduce((t, x) => t + getChecksum(x), 0),
    sumMaxChecksumsByKey,
  ],
  lookup: [
    async ({ pairs, make }) => (await pairs.lookup(make(7))).length,
    ({ n, pair, make, getId }) => {
      const id = getId(make(7));
      return sum(n, (i) => +(getId(pair(i)[0]) === id));
    },
  ],
  cache: [
    async ({ items, total }) => {
      items.cache();
      let t = 0;
      for (let i = 0; i < 10; i++) t += await total(items);
      await items.unpersist();
      return t;
    },
    sumRepeatedReads,
  ],
};

export const NUMBERS = {
  sum: [({ items }) => items.sum(), ({ n, item }) => sum(n, item)],
  mean: [
    async ({ items }) => (await items.mean()).toPrecision(9),
    ({ n, item }) => (sum(n, item) / n).toPrecision(9),
  ],
  variance: [async ({ items }) => (await items.variance()).toPrecision(7), (d) => variance(d).toPrecision(7)],
  sampleVariance: [
    async ({ items }) => (await items.sampleVariance()).toPrecision(7),
    (d) => variance(d, 1).toPrecision(7),
  ],
  stdev: [
    async ({ items }) => (await items.stdev()).toPrecision(7),
    (d) => Math.sqrt(variance(d)).toPrecision(7),
  ],
  sampleStdev: [
    async ({ items }) => (await items.sampleStdev()).toPrecision(7),
    (d) => Math.sqrt(variance(d, 1)).toPrecision(7),
  ],
  stats: [
    async ({ items }) => (await items.stats()).variance.toPrecision(7),
    (d) => variance(d).toPrecision(7),
  ],
  histogram: [
    async ({ items, keys }) => (await items.histogram([0, keys / 2, keys]))[1],
    ({ n, keys, item }) => {
      const counts = [0, 0];
      for (let i = 0; i < n; i++) counts[+(item(i) >= keys / 2)]++;
      return counts;
    },
  ],
};
