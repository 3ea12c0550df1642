// The loops that the sweep's plain side is made of. Each case has a tab of its own, so they stay monomorphic.
import { append } from '../pipelines.js';

export function sum(count, term) {
  let total = 0;
  for (let i = 0; i < count; i++) total += term(i);
  return total;
}

export function sumBy(records, term) {
  let total = 0;
  for (const record of records) total += term(record);
  return total;
}

export function list(count, make) {
  const records = [];
  for (let i = 0; i < count; i++) records.push(make(i));
  return records;
}

/** The values of `count` pairs, in a `Map` by key. */
export function groups(count, pair, getId) {
  const byKey = new Map();
  for (let i = 0; i < count; i++) {
    const [key, value] = pair(i);
    append(byKey, getId(key), value);
  }
  return byKey;
}

/** The values of each key, merged by `merge`, which gets `undefined` at first. */
export function merged({ n, pair, getId }, merge) {
  const byKey = new Map();
  for (let i = 0; i < n; i++) {
    const [key, value] = pair(i);
    const id = getId(key);
    byKey.set(id, merge(byKey.get(id), value));
  }
  return byKey;
}

export function createIdSet(count, item, getId) {
  const ids = new Set();
  for (let i = 0; i < count; i++) ids.add(getId(item(i)));
  return ids;
}

/** The first `count` records in the order of `compare`, without sorting them all. */
export function takeSmallest({ n, item }, count, compare) {
  const best = [];
  for (let i = 0; i < n; i++) {
    const record = item(i);
    if (best.length === count && compare(record, best[count - 1]) >= 0) continue;
    best[Math.min(best.length, count - 1)] = record;
    best.sort(compare);
  }
  return best;
}

export function variance({ n, item }, lostDegrees = 0) {
  const mean = sum(n, item) / n;
  return sum(n, (i) => (item(i) - mean) ** 2) / (n - lostDegrees);
}

/** Deals the pairs into four arrays by key, as a shuffle does. */
export function partitionPairs({ n, pair, getChecksum }) {
  const parts = [[], [], [], []];
  for (let i = 0; i < n; i++) {
    const record = pair(i);
    parts[getChecksum(record[0]) % 4].push(record);
  }
  return parts;
}

// Whole answers, where several operators give the same one.
export const sumChecksums = ({ n, item, getChecksum }) => sum(n, (i) => getChecksum(item(i)));
export const sumListChecksums = ({ n, item, getChecksum }) => sumBy(list(n, item), getChecksum);
export const sumValueChecksums = ({ n, pair, getChecksum }) => sum(n, (i) => getChecksum(pair(i)[1]));
export const findMaxChecksum = ({ n, item, getChecksum, pickMax }) => {
  let best = item(0);
  for (let i = 1; i < n; i++) best = pickMax(best, item(i));
  return getChecksum(best);
};
export const sumMaxChecksumsByKey = (d) =>
  sumBy(merged(d, (a, b) => (a === undefined ? b : d.pickMax(a, b))).values(), d.getChecksum);
export const sumChecksumsByKey = (d) =>
  sumBy(merged(d, (total = 0, x) => total + d.getChecksum(x)).values(), (total) => total % 1000);
export const countKeys = (d) => merged(d, (count = 0) => count + 1).size;
export const sampleHalf = ({ n, item, getChecksum }) =>
  Math.round((sum(n, (i) => +(Math.random() < 0.5 && getChecksum(item(i)) >= 0)) / n) * 4);
export const halfOfTheKeys = ({ keys, other, getId }) => createIdSet(keys, (i) => other(i)[0], getId);
export const countUnmatched = (d) => {
  const right = halfOfTheKeys(d);
  return sum(d.n, (i) => +!right.has(d.getId(d.item(i))));
};
/** A hash join. Unmatched rows count 1 on the sides that are kept. */
export const joined =
  (keepLeft, keepRight) =>
  ({ n, keys, pair, other, getId, getChecksum }) => {
    const right = groups(keys, other, getId);
    const matched = new Set();
    const total = sum(n, (i) => {
      const [key, value] = pair(i);
      const matches = right.get(getId(key));
      if (!matches) return +keepLeft;
      if (keepRight) matched.add(matches);
      return sumBy(matches, (match) => getChecksum(value) + getChecksum(match));
    });
    return total + (keepRight ? right.size - matched.size : 0);
  };
export const cogrouped = ({ n, keys, pair, other, getId }) => {
  const right = groups(keys, other, getId);
  return sumBy(groups(n, pair, getId), ([id, values]) => values.length * (right.get(id)?.length ?? 0));
};
export const sumRankedChecksums = (records, getChecksum) =>
  sum(records.length, (rank) => getChecksum(records[rank]) * (rank % 7));
export const sumRepeatedReads = ({ n, item, getChecksum }) => {
  const records = list(n, item);
  return sum(10, () => sumBy(records, getChecksum));
};
