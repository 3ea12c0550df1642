// The sweep's shuffles and sorts. ../sweep.js explains a row.
import {
  cogrouped,
  countUnmatched,
  partitionPairs,
  groups,
  halfOfTheKeys,
  sumMaxChecksumsByKey,
  createIdSet,
  joined,
  takeSmallest,
  list,
  sumBy,
  sumListChecksums,
  sumRankedChecksums,
  sumChecksumsByKey,
} from './loops.js';

export const WIDE = {
  distinct: [
    ({ items }) => items.distinct().count(),
    ({ n, item, getId }) => createIdSet(n, item, getId).size,
  ],
  groupBy: [
    ({ items, getChecksum }) =>
      items
        .groupBy(getChecksum)
        .map(([, xs]) => xs.length % 1000)
        .sum(),
    ({ n, item, getChecksum }) =>
      sumBy(Map.groupBy(list(n, item), getChecksum).values(), (xs) => xs.length % 1000),
  ],
  repartition: [({ items, total }) => total(items.repartition(8)), sumListChecksums],
  partitionBy: [
    ({ pairs, total }) => total(pairs.partitionBy(4).values()),
    (d) => sumBy(partitionPairs(d), (part) => sumBy(part, ([, x]) => d.getChecksum(x))),
  ],
  intersection: [
    ({ items, others }) => items.intersection(others.keys()).count(),
    (d) => createIdSet(d.n, d.item, d.getId).intersection(halfOfTheKeys(d)).size,
  ],
  subtract: [({ items, others }) => items.subtract(others.keys()).count(), countUnmatched],
  subtractByKey: [({ pairs, others }) => pairs.subtractByKey(others).count(), countUnmatched],
  reduceByKey: [
    ({ pairs, pickMax, total }) => total(pairs.reduceByKey(pickMax).values()),
    sumMaxChecksumsByKey,
  ],
  foldByKey: [
    ({ pairs, getChecksum }) =>
      pairs
        .mapValues(getChecksum)
        .foldByKey(0, (a, b) => a + b)
        .map(([, t]) => t % 1000)
        .sum(),
    sumChecksumsByKey,
  ],
  aggregateByKey: [
    ({ pairs, getChecksum }) =>
      pairs
        .aggregateByKey(
          0,
          (t, x) => t + getChecksum(x),
          (a, b) => a + b,
        )
        .map(([, t]) => t % 1000)
        .sum(),
    sumChecksumsByKey,
  ],
  combineByKey: [
    ({ pairs, getChecksum }) =>
      pairs
        .combineByKey(
          getChecksum,
          (t, x) => t + getChecksum(x),
          (a, b) => a + b,
        )
        .map(([, t]) => t % 1000)
        .sum(),
    sumChecksumsByKey,
  ],
  groupByKey: [
    ({ pairs, getChecksum }) =>
      pairs
        .groupByKey()
        .map(([, xs]) => xs.length + getChecksum(xs[0]))
        .sum(),
    ({ n, pair, getId, getChecksum }) =>
      sumBy(groups(n, pair, getId).values(), (xs) => xs.length + getChecksum(xs[0])),
  ],
  join: [
    ({ pairs, others, getChecksum }) =>
      pairs
        .join(others)
        .map(([, [a, b]]) => getChecksum(a) + getChecksum(b))
        .sum(),
    joined(false, false),
  ],
  leftOuterJoin: [
    ({ pairs, others, getChecksum }) =>
      pairs
        .leftOuterJoin(others)
        .map(([, [a, b]]) => (b === null ? 1 : getChecksum(a) + getChecksum(b)))
        .sum(),
    joined(true, false),
  ],
  rightOuterJoin: [
    ({ pairs, others, getChecksum }) =>
      pairs
        .rightOuterJoin(others)
        .map(([, [a, b]]) => (a === null ? 1 : getChecksum(a) + getChecksum(b)))
        .sum(),
    joined(false, true),
  ],
  fullOuterJoin: [
    ({ pairs, others, getChecksum }) =>
      pairs
        .fullOuterJoin(others)
        .map(([, [a, b]]) => (a === null || b === null ? 1 : getChecksum(a) + getChecksum(b)))
        .sum(),
    joined(true, true),
  ],
  cogroup: [
    ({ pairs, others }) =>
      pairs
        .cogroup(others)
        .map(([, [as, bs]]) => as.length * bs.length)
        .sum(),
    cogrouped,
  ],
  groupWith: [
    ({ pairs, others }) =>
      pairs
        .groupWith(others)
        .map(([, [as, bs]]) => as.length * bs.length)
        .sum(),
    cogrouped,
  ],
};

export const ORDERED = {
  sortBy: [
    ({ items, getChecksum }) =>
      items
        .sortBy((x) => x)
        .zipWithIndex()
        .map(([x, rank]) => getChecksum(x) * (rank % 7))
        .sum(),
    ({ n, item, compare, getChecksum }) => sumRankedChecksums(list(n, item).sort(compare), getChecksum),
  ],
  sortByKey: [
    ({ pairs, getChecksum }) =>
      pairs
        .sortByKey()
        .zipWithIndex()
        .map(([[, x], rank]) => getChecksum(x) * (rank % 7))
        .sum(),
    ({ n, pair, compare, getChecksum }) =>
      sumRankedChecksums(
        list(n, pair).sort((a, b) => compare(a[0], b[0])),
        ([, x]) => getChecksum(x),
      ),
  ],
  repartitionAndSortWithinPartitions: [
    ({ pairs, total }) => total(pairs.repartitionAndSortWithinPartitions(4).values()),
    (d) =>
      sumBy(partitionPairs(d), (part) =>
        sumBy(
          part.sort((a, b) => d.compare(a[0], b[0])),
          ([, x]) => d.getChecksum(x),
        ),
      ),
  ],
  takeOrdered: [({ items }) => items.takeOrdered(100), (d) => takeSmallest(d, 100, d.compare)],
  top: [({ items }) => items.top(100), (d) => takeSmallest(d, 100, (a, b) => d.compare(b, a))],
  min: [({ items }) => items.min(), (d) => takeSmallest(d, 1, d.compare)[0]],
  max: [({ items }) => items.max(), (d) => takeSmallest(d, 1, (a, b) => d.compare(b, a))[0]],
};
