// The sweep's narrow operators. ../sweep.js explains a row.
import { sampleHalf, list, sum, sumBy, sumChecksums, sumListChecksums, sumValueChecksums } from './loops.js';

export const NARROW = {
  map: [({ items, total }) => total(items), sumChecksums],
  filter: [
    ({ items, getChecksum }) => items.filter((x) => getChecksum(x) % 2 === 0).count(),
    ({ n, item, getChecksum }) => sum(n, (i) => +(getChecksum(item(i)) % 2 === 0)),
  ],
  flatMap: [
    ({ pairs, total }) => total(pairs.flatMap((pair) => pair)),
    ({ n, pair, getChecksum }) => sum(n, (i) => sumBy(pair(i), getChecksum)),
  ],
  mapPartitions: [
    ({ items, total }) =>
      total(
        items.mapPartitions(function* (part) {
          for (const x of part) yield x;
        }),
      ),
    sumChecksums,
  ],
  mapPartitionsWithIndex: [
    ({ items, total }) => total(items.mapPartitionsWithIndex((_, part) => [...part])),
    sumListChecksums,
  ],
  glom: [({ items, total }) => total(items.glom().flatMap((part) => part)), sumListChecksums],
  keyBy: [({ items, getChecksum }) => items.keyBy(getChecksum).keys().sum(), sumChecksums],
  sample: [
    async ({ items, n }) => Math.round(((await items.sample(false, 0.5, 1).count()) / n) * 4),
    sampleHalf,
  ],
  randomSplit: [
    async ({ items, n }) => Math.round(((await items.randomSplit([1, 1], 1)[0].count()) / n) * 4),
    sampleHalf,
  ],
  sampleByKey: [
    async ({ items, n, getChecksum }) =>
      Math.round(
        ((await items
          .keyBy((x) => getChecksum(x) % 2)
          .sampleByKey(
            false,
            new Map([
              [0, 0.5],
              [1, 0.5],
            ]),
            1,
          )
          .count()) /
          n) *
          4,
      ),
    sampleHalf,
  ],
  union: [({ items, total }) => total(items.union(items)), (d) => sumChecksums(d) + sumChecksums(d)],
  cartesian: [
    ({ sc, n, make, getChecksum }) =>
      sc
        .range(0, n / 1000, 1, 2)
        .map(make)
        .cartesian(sc.range(0, 1000, 1, 2).map(make))
        .map(([a, b]) => getChecksum(a) * getChecksum(b))
        .sum(),
    ({ n, make, getChecksum }) => {
      const right = list(1000, make);
      return sumBy(list(n / 1000, make), (a) => sumBy(right, (b) => getChecksum(a) * getChecksum(b)));
    },
  ],
  zip: [
    ({ items, getChecksum }) =>
      items
        .zip(items)
        .map(([a, b]) => getChecksum(a) + getChecksum(b))
        .sum(),
    (d) => sumChecksums(d) + sumChecksums(d),
  ],
  zipPartitions: [
    ({ items, total }) => total(items.zipPartitions(items, (a, b) => [...a, ...b])),
    (d) => sumListChecksums(d) + sumListChecksums(d),
  ],
  zipWithIndex: [
    ({ items, getChecksum }) =>
      items
        .zipWithIndex()
        .map(([x, i]) => getChecksum(x) * (i % 7))
        .sum(),
    ({ n, item, getChecksum }) => sum(n, (i) => getChecksum(item(i)) * (i % 7)),
  ],
  zipWithUniqueId: [({ items, total }) => total(items.zipWithUniqueId().keys()), sumChecksums],
  coalesce: [({ items, total }) => total(items.coalesce(2)), sumChecksums],
  mapValues: [({ pairs, getChecksum }) => pairs.mapValues(getChecksum).values().sum(), sumValueChecksums],
  flatMapValues: [({ pairs, total }) => total(pairs.flatMapValues((x) => [x]).values()), sumValueChecksums],
};
