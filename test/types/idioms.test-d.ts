/** Checked by `tsc` and never run: what people write compiles with no cast and no annotation. */
import { closure, type RDD, SparkContext, StorageLevel } from 'kindling-rdd';
import { expectTypeOf } from 'vitest';

const sc = new SparkContext();
await sc.fs.write('data/sample.txt', 'to be or not to be');
const counts = await sc
  .textFile('data/sample.txt')
  .flatMap((line) => line.split(' '))
  .map((word) => [word, 1])
  .reduceByKey((a, b) => a + b)
  .collect();
expectTypeOf(counts).toEqualTypeOf<[string, number][]>();

/** The record type of an RDD, to compare. */
declare function recordOf<T>(rdd: RDD<T>): T;

const words = sc.textFile('words');
const numbers = sc.range(9);
const scores = sc.parallelize([
  ['ann', 1],
  ['bo', 2],
]);
const towns = sc.parallelize([['ann', 'Oslo']]);
const flags = words.map((word) => [word, word === '']);

// Pairs infer as tuples wherever they are made.
expectTypeOf(recordOf(scores)).toEqualTypeOf<[string, number]>();
expectTypeOf(recordOf(flags)).toEqualTypeOf<[string, boolean]>();
expectTypeOf(recordOf(sc.parallelize(new Map([['a', 1]])))).toEqualTypeOf<[string, number]>();
expectTypeOf(recordOf(sc.parallelize(Object.entries({ a: 1 })))).toEqualTypeOf<[string, number]>();
expectTypeOf(recordOf(scores.map(([name, score]) => [score, name]))).toEqualTypeOf<[number, string]>();
expectTypeOf(recordOf(words.keyBy((word) => [word, word.length]))).toEqualTypeOf<
  [[string, number], string]
>();
expectTypeOf(recordOf(words.flatMap((word) => [[word, 1]]))).toEqualTypeOf<[string, number]>();
expectTypeOf(recordOf(words.flatMap((word) => (word ? [[word, 1]] : [])))).toEqualTypeOf<[string, number]>();
const ones = words.flatMap((line) => line.split(' ').map((word) => [word, 1]));
expectTypeOf(recordOf(ones)).toEqualTypeOf<[string, number]>();
const lazyOnes = words.mapPartitions((all) => all.map((word) => [word, 1]));
expectTypeOf(recordOf(lazyOnes)).toEqualTypeOf<[string, number]>();
expectTypeOf(
  recordOf(
    words.mapPartitions(function* (all) {
      for (const word of all) yield [word, 1];
    }),
  ),
).toEqualTypeOf<[string, number]>();
expectTypeOf(recordOf(words.map((line) => line.split(',')))).toEqualTypeOf<string[]>();
expectTypeOf(recordOf(words.map((word) => ({ word, n: 1 })))).toEqualTypeOf<{ word: string; n: number }>();

// Built-ins and narrowing.
expectTypeOf(recordOf(words.map(Number))).toEqualTypeOf<number>();
expectTypeOf(recordOf(words.map(parseInt))).toEqualTypeOf<number>();
expectTypeOf(await numbers.reduce(Math.max)).toEqualTypeOf<number>();
expectTypeOf(recordOf(sc.parallelize([1, null]).filter((x) => x !== null))).toEqualTypeOf<number>();
expectTypeOf(recordOf(numbers.union(words).persist(StorageLevel.DISK_ONLY))).toEqualTypeOf<number | string>();
expectTypeOf(recordOf(sc.emptyRDD().union(numbers))).toEqualTypeOf<number>();

// Sum and count by key.
const sumAndCount = scores.mapValues((score) => [score, 1]).reduceByKey((a, b) => [a[0] + b[0], a[1] + b[1]]);
expectTypeOf(recordOf(sumAndCount)).toEqualTypeOf<[string, [number, number]]>();
expectTypeOf(recordOf(sumAndCount.mapValues(([sum, n]) => sum / n))).toEqualTypeOf<[string, number]>();
const nested = words.map((word) => [word, [word, 1]]).reduceByKey(([a, m], [b, n]) => [a + b, m + n]);
expectTypeOf(recordOf(nested)).toEqualTypeOf<[string, [string, number]]>();
const lists = scores.mapValues((score) => [score]).reduceByKey((a, b) => a.concat(b));
expectTypeOf(recordOf(lists)).toEqualTypeOf<[string, number[]]>();
expectTypeOf(recordOf(scores.foldByKey(0, (a, b) => a + b))).toEqualTypeOf<[string, number]>();
expectTypeOf(recordOf(scores.groupByKey())).toEqualTypeOf<[string, number[]]>();
expectTypeOf(await scores.countByKey()).toEqualTypeOf<Map<string, number>>();
expectTypeOf(await towns.lookup('ann')).toEqualTypeOf<string[]>();
expectTypeOf(await scores.values().sum()).toEqualTypeOf<number>();

// Joins.
expectTypeOf(recordOf(scores.join(towns))).toEqualTypeOf<[string, [number, string]]>();
expectTypeOf(recordOf(scores.leftOuterJoin(towns))).toEqualTypeOf<[string, [number, string | null]]>();
expectTypeOf(recordOf(scores.rightOuterJoin(towns))).toEqualTypeOf<[string, [number | null, string]]>();
expectTypeOf(recordOf(scores.fullOuterJoin(towns))).toEqualTypeOf<[string, [number | null, string | null]]>();
expectTypeOf(recordOf(scores.cogroup(towns))).toEqualTypeOf<[string, [number[], string[]]]>();
expectTypeOf(recordOf(scores.groupWith(towns, flags))).toEqualTypeOf<
  [string, [number[], string[], boolean[]]]
>();
expectTypeOf(recordOf(scores.join(sc.parallelize([['ann', true]])))).toEqualTypeOf<
  [string, [number, boolean]]
>();

// Folds into another type.
const [sum, count] = await numbers.aggregate(
  [0, 0],
  ([s, n], x) => [s + x, n + 1],
  (a, b) => [a[0] + b[0], a[1] + b[1]],
);
expectTypeOf(sum / count).toEqualTypeOf<number>();
expectTypeOf(
  await words.aggregate(
    0,
    (n, word) => n + word.length,
    (a, b) => a + b,
  ),
).toEqualTypeOf<number>();
const sets = towns.aggregateByKey(
  new Set<string>(),
  (seen, town) => seen.add(town),
  (a, b) => a.union(b),
);
expectTypeOf(recordOf(sets)).toEqualTypeOf<[string, Set<string>]>();
const means = scores.combineByKey(
  (v) => [v, 1],
  ([s, n], v) => [s + v, n + 1],
  (a, b) => [a[0] + b[0], a[1] + b[1]],
);
expectTypeOf(recordOf(means)).toEqualTypeOf<[string, [number, number]]>();
const gathered = scores.combineByKey(
  (v) => [v],
  (vs, v) => [...vs, v],
  (a, b) => [...a, ...b],
);
expectTypeOf(recordOf(gathered)).toEqualTypeOf<[string, number[]]>();

// Shared variables and closure().
const factor = 3;
expectTypeOf(
  recordOf(
    numbers.map(
      closure(
        { factor },
        ({ factor }) =>
          (x) =>
            x * factor,
      ),
    ),
  ),
).toEqualTypeOf<number>();
expectTypeOf(
  recordOf(words.map(closure({ factor }, ({ factor }) => (word) => [word, factor]))),
).toEqualTypeOf<[string, number]>();
expectTypeOf(sc.broadcast(new Set(['a'])).value).toEqualTypeOf<Set<string>>();
expectTypeOf(sc.accumulator(0).value).toEqualTypeOf<number>();

// Generic helpers.
export const countRecords = <T>(rdd: RDD<T>): RDD<[T, number]> =>
  rdd.map((x) => [x, 1]).reduceByKey((a, b) => a + b);
export const swapPairs = <K, V>(rdd: RDD<[K, V]>): RDD<[V, K]> => rdd.map(([key, value]) => [value, key]);
export const keepLastValue = <K, V>(rdd: RDD<[K, V]>): RDD<[K, V]> => rdd.reduceByKey((_, b) => b);
export const joinPairs = <K, V, W>(a: RDD<[K, V]>, b: RDD<[K, W]>): RDD<[K, [V, W]]> => a.join(b);
export const parallelizeItems = <T>(items: T[]): RDD<T> => sc.parallelize(items);
export const mapRecords = <T, U>(rdd: RDD<T>, f: (x: T) => U): RDD<U> => rdd.map(f);
export const parsed: RDD<unknown> = words.map((line): unknown => JSON.parse(line));

// A loop may assign to the variable that it started from.
let ranks = towns.mapValues(() => 1);
ranks = ranks
  .join(scores)
  .map(([name, [rank, score]]) => [name, rank / score])
  .reduceByKey((a, b) => a + b);
expectTypeOf(recordOf(ranks)).toEqualTypeOf<[string, number]>();
