import { type Handle, TO_HANDLE } from '../closure/handle.ts';
import type { JoinType } from '../plan/steps.ts';
import type { SparkContext } from './context.ts';
import * as debugString from './actions/debug-string.ts';
import * as aggregateActions from './actions/aggregate.ts';
import * as statistics from './actions/statistics.ts';
import type { Stats } from './actions/statistics.ts';
import * as pairs from './actions/pairs.ts';
import * as takeActions from './actions/take.ts';
import { collectWithSteps } from './core/action.ts';
import { createArgumentError, requireNonEmptyString } from './core/arguments.ts';
import type { Lineage } from './core/lineage.ts';
import { createDriverOnlyError } from './driver-only.ts';
import { saveRdd } from './files/save.ts';
import * as byKey from './operators/by-key.ts';
import * as narrow from './operators/narrow.ts';
import * as sampling from './operators/sampling.ts';
import * as sets from './operators/sets.ts';
import * as sorting from './operators/sorting.ts';
import { StorageLevel } from './storage-level.ts';
import type {
  Growable,
  Inferred,
  Merged,
  Pair,
  PartitionerInfo,
  PartitionFunc,
  PartitionIterator,
} from './types.ts';

/** @internal */
export let getLineage: (operator: string, rdd: unknown) => Lineage;

/**
 * An immutable collection of records, split into partitions. Transformations only describe a new RDD; an action runs
 * the work and returns a promise.
 */
export class RDD<out T> {
  readonly #context: SparkContext;
  readonly #lineage: Lineage;

  static {
    getLineage = (operator, rdd) => {
      if (rdd instanceof RDD) return rdd.#lineage;
      throw createArgumentError(
        operator,
        'its RDD argument',
        'an RDD',
        rdd,
        'Create one from an array with sc.parallelize.',
      );
    };
  }

  /** @internal */
  constructor(context: SparkContext, lineage: Lineage) {
    this.#context = context;
    this.#lineage = lineage;
  }

  // Section: About

  /**
   * A number that is unique among the RDDs of its context.
   *
   * @example
   * sc.range(3).id !== sc.range(3).id; // => true
   */
  get id(): number {
    return this.#lineage.id;
  }

  /**
   * The name given by `setName`. An RDD read from files is named after their path.
   *
   * @example
   * sc.textFile('a.txt').name; // => 'a.txt'
   */
  get name(): string | undefined {
    return this.#lineage.name;
  }

  /**
   * Names this RDD, for `toDebugString`.
   *
   * @example
   * sc.range(3).setName('ids').name; // => 'ids'
   */
  setName(name: string): this {
    this.#lineage.name = requireNonEmptyString('setName', 'name', name);
    return this;
  }

  /**
   * The context that created this RDD.
   *
   * @example
   * sc.range(3).context === sc; // => true
   */
  get context(): SparkContext {
    return this.#context;
  }

  /**
   * The partitioner that assigns keys to partitions, or `null` if there is none.
   *
   * @example
   * sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).partitionBy(3).partitioner;
   * // => { kind: 'hash', numPartitions: 3 }
   */
  get partitioner(): PartitionerInfo | null {
    const { partitioner } = this.#lineage.node;
    if (!partitioner) return null;
    return {
      kind: partitioner.kind,
      numPartitions: Number.isNaN(partitioner.partitions) ? undefined : partitioner.partitions,
    };
  }

  /**
   * The number of partitions.
   *
   * @example
   * await sc.range(0, 9, 1, 3).getNumPartitions(); // => 3
   */
  getNumPartitions(): Promise<number> {
    return debugString.getNumPartitions(this.#lineage);
  }

  /**
   * The lineage as text: this RDD first, with a new branch at each shuffle.
   *
   * @example
   * console.log(await sc.range(9).distinct().toDebugString());
   */
  toDebugString(): Promise<string> {
    return debugString.toDebugString(this.#lineage);
  }

  // Section: Narrow transformations

  /**
   * Applies `f` to each record.
   *
   * @example
   * await sc.parallelize([1, 2, 3]).map((x) => x * x).collect(); // => [1, 4, 9]
   */
  map<U extends Inferred>(f: (record: T) => U, preservesPartitioning = false): RDD<U> {
    return this.#createRdd(narrow.createPerRecordRdd(this.#lineage, 'map', f, preservesPartitioning));
  }

  /**
   * Keeps the records for which `f` is truthy.
   *
   * @example
   * await sc.range(6).filter((x) => x % 2 === 0).collect(); // => [0, 2, 4]
   */
  filter<S extends T>(f: (record: T) => record is S): RDD<S>;
  filter(f: (record: T) => unknown): RDD<T>;
  filter(f: (record: T) => unknown): RDD<T> {
    return this.#createRdd(narrow.createPerRecordRdd(this.#lineage, 'filter', f, true));
  }

  /**
   * Applies `f` to each record and flattens the results. `f` returns an iterable or is a generator.
   *
   * @example
   * await sc.parallelize(['to be', 'or']).flatMap((line) => line.split(' ')).collect();
   * // => ['to', 'be', 'or']
   */
  flatMap<U extends Inferred>(f: (record: T) => Iterable<U>, preservesPartitioning = false): RDD<U> {
    return this.#createRdd(narrow.createPerRecordRdd(this.#lineage, 'flatMap', f, preservesPartitioning));
  }

  /**
   * Calls `f` once for each partition, with an iterator over its records.
   *
   * @example
   * await sc.range(0, 4, 1, 2).mapPartitions((xs) => [xs.reduce((a, b) => a + b, 0)]).collect();
   * // => [1, 5]
   */
  mapPartitions<U extends Inferred>(
    f: (records: PartitionIterator<T>) => Iterable<U>,
    preservesPartitioning = false,
  ): RDD<U> {
    return this.#createRdd(narrow.mapPartitions(this.#lineage, f, false, preservesPartitioning));
  }

  /**
   * Like `mapPartitions`, and also passes `f` the partition's index.
   *
   * @example
   * const rows = sc.parallelize(['header', 'a', 'b'], 1);
   * await rows.mapPartitionsWithIndex((i, xs) => (i === 0 ? xs.drop(1) : xs)).collect(); // => ['a', 'b']
   */
  mapPartitionsWithIndex<U extends Inferred>(
    f: (index: number, records: PartitionIterator<T>) => Iterable<U>,
    preservesPartitioning = false,
  ): RDD<U> {
    return this.#createRdd(narrow.mapPartitions(this.#lineage, f, true, preservesPartitioning));
  }

  /**
   * Converts each partition to one array of its records.
   *
   * @example
   * await sc.range(0, 5, 1, 2).glom().collect(); // => [[0, 1], [2, 3, 4]]
   */
  glom(): RDD<T[]> {
    return this.#createRdd(narrow.glom(this.#lineage));
  }

  /**
   * Converts each record to the pair `[f(record), record]`.
   *
   * @example
   * await sc.parallelize(['oak']).keyBy((word) => word.length).collect(); // => [[3, 'oak']]
   */
  keyBy<K extends Inferred>(f: (record: T) => K): RDD<[K, T]> {
    return this.#createRdd(narrow.createPerRecordRdd(this.#lineage, 'keyBy', f, false));
  }

  /**
   * Keeps each record with probability `fraction`, or with replacement, that many times on average.
   *
   * @example
   * await sc.range(100).sample(false, 0.1, 42).collect();
   */
  sample(withReplacement: boolean, fraction: number, seed?: number): RDD<T> {
    return this.#createRdd(sampling.sample(this.#lineage, withReplacement, fraction, seed));
  }

  /**
   * Splits the records randomly into one RDD for each weight.
   *
   * @example
   * const [train, test] = sc.range(100).randomSplit([0.8, 0.2], 42);
   * (await train.count()) + (await test.count()); // => 100
   */
  randomSplit(weights: readonly number[], seed?: number): RDD<T>[] {
    return sampling.randomSplit(this.#lineage, weights, seed).map((part) => this.#createRdd(part));
  }

  /**
   * The records of both RDDs, duplicates included.
   *
   * @example
   * await sc.parallelize([1, 2]).union(sc.parallelize([2, 3])).collect(); // => [1, 2, 2, 3]
   */
  union<U = T>(other: RDD<U>): RDD<T | U> {
    return this.#createRdd(narrow.union(this.#lineage.driver, [this.#lineage, getLineage('union', other)]));
  }

  /**
   * Pairs every record with every record of `other`.
   *
   * @example
   * await sc.range(2).cartesian(sc.parallelize(['x'])).collect(); // => [[0, 'x'], [1, 'x']]
   */
  cartesian<U>(other: RDD<U>): RDD<[T, U]> {
    return this.#createRdd(narrow.cartesian(this.#lineage, getLineage('cartesian', other)));
  }

  /**
   * Pairs records by position. Both RDDs need the same partition count and partition sizes.
   *
   * @example
   * await sc.range(2).zip(sc.parallelize(['a', 'b'])).collect(); // => [[0, 'a'], [1, 'b']]
   */
  zip<U>(other: RDD<U>): RDD<[T, U]> {
    return this.#createRdd(narrow.zip(this.#lineage, getLineage('zip', other)));
  }

  /**
   * Calls `f` with an iterator over each RDD's partition of the same index.
   *
   * @example
   * await sc.range(2).zipPartitions(sc.range(5, 7), (xs, ys) => [...xs, ...ys]).collect();
   * // => [0, 5, 1, 6]
   */
  zipPartitions<U, R extends Inferred>(
    other: RDD<U>,
    f: (left: PartitionIterator<T>, right: PartitionIterator<U>) => Iterable<R>,
    preservesPartitioning = false,
  ): RDD<R> {
    return this.#createRdd(
      narrow.zipPartitions(this.#lineage, getLineage('zipPartitions', other), f, preservesPartitioning),
    );
  }

  /**
   * Pairs each record with its index. The first action runs an extra job to count the partitions.
   *
   * @example
   * await sc.parallelize(['a', 'b']).zipWithIndex().collect(); // => [['a', 0], ['b', 1]]
   */
  zipWithIndex(): RDD<[T, number]> {
    return this.#createRdd(narrow.zipWithIndex(this.#lineage));
  }

  /**
   * Pairs each record with a unique number, with no extra job. The numbers may have gaps.
   *
   * @example
   * await sc.parallelize(['a', 'b', 'c'], 2).zipWithUniqueId().collect();
   * // => [['a', 0], ['b', 1], ['c', 3]]
   */
  zipWithUniqueId(): RDD<[T, number]> {
    return this.#createRdd(narrow.zipWithUniqueId(this.#lineage));
  }

  /**
   * Merges adjacent partitions. The partition count can grow only if `shuffle` is true.
   *
   * @example
   * await sc.range(0, 4, 1, 4).coalesce(2).glom().collect(); // => [[0, 1], [2, 3]]
   */
  coalesce(numPartitions: number, shuffle = false): RDD<T> {
    return this.#createRdd(narrow.coalesce(this.#lineage, 'coalesce', numPartitions, shuffle));
  }

  // Section: Wide transformations

  /**
   * Shuffles the records evenly over `numPartitions`.
   *
   * @example
   * await sc.range(0, 6, 1, 1).repartition(3).glom().map((xs) => xs.length).collect(); // => [2, 2, 2]
   */
  repartition(numPartitions: number): RDD<T> {
    return this.#createRdd(narrow.coalesce(this.#lineage, 'repartition', numPartitions, true));
  }

  /**
   * Drops records that are equal by value to another.
   *
   * @example
   * await sc.parallelize([1, 1, 2], 1).distinct().collect(); // => [1, 2]
   */
  distinct(numPartitions?: number): RDD<T> {
    return this.#createRdd(sets.distinct(this.#lineage, numPartitions));
  }

  /**
   * Groups the records by `f(record)`.
   *
   * @example
   * await sc.range(4).groupBy((x) => x % 2).collect(); // => [[0, [0, 2]], [1, [1, 3]]]
   */
  groupBy<K extends Inferred>(
    f: (record: T) => K,
    numPartitions?: number,
    partitionFunc?: PartitionFunc<K>,
  ): RDD<[K, T[]]> {
    return this.#createRdd(byKey.groupBy(this.#lineage, f, { numPartitions, partitionFunc }));
  }

  /**
   * Sorts stably by `f(record)`, in natural order. For several keys, return an array.
   *
   * @example
   * await sc.parallelize(['pine', 'oak']).sortBy((word) => word.length).collect(); // => ['oak', 'pine']
   */
  sortBy(f: (record: T) => unknown, ascending = true, numPartitions?: number): RDD<T> {
    return this.#createRdd(sorting.sortBy(this.#lineage, f, ascending, numPartitions));
  }

  /**
   * The distinct records that are in both RDDs.
   *
   * @example
   * await sc.parallelize([1, 2, 2]).intersection(sc.parallelize([2, 3])).collect(); // => [2]
   */
  intersection(other: RDD<T>, numPartitions?: number): RDD<T> {
    return this.#createRdd(
      sets.intersection(this.#lineage, getLineage('intersection', other), numPartitions),
    );
  }

  /**
   * The records that are not in `other`, duplicates included.
   *
   * @example
   * await sc.parallelize([1, 1, 2]).subtract(sc.parallelize([2])).collect(); // => [1, 1]
   */
  subtract(other: RDD<T>, numPartitions?: number): RDD<T> {
    return this.#createRdd(sets.subtract(this.#lineage, getLineage('subtract', other), numPartitions));
  }

  // Section: Pairs

  /**
   * The key of each pair.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).keys().collect(); // => ['a', 'b', 'a']
   */
  keys<P extends Pair>(this: RDD<P>): RDD<P[0]> {
    return this.#createRdd(narrow.projectPairs(this.#lineage, 'keys'));
  }

  /**
   * The value of each pair.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).values().collect(); // => [1, 2, 3]
   */
  values<P extends Pair>(this: RDD<P>): RDD<P[1]> {
    return this.#createRdd(narrow.projectPairs(this.#lineage, 'values'));
  }

  /**
   * Maps each value, and keeps the keys and the partitioner.
   *
   * @example
   * await sc.parallelize([['a', 1]]).mapValues((v) => v * 10).collect(); // => [['a', 10]]
   */
  mapValues<P extends Pair, U extends Inferred>(this: RDD<P>, f: (value: P[1]) => U): RDD<[P[0], U]> {
    return this.#createRdd(narrow.createPerRecordRdd(this.#lineage, 'mapValues', f, true));
  }

  /**
   * Applies `f` to each value and flattens the results under the same key.
   *
   * @example
   * await sc.parallelize([['a', 'x y']]).flatMapValues((v) => v.split(' ')).collect();
   * // => [['a', 'x'], ['a', 'y']]
   */
  flatMapValues<P extends Pair, U extends Inferred>(
    this: RDD<P>,
    f: (value: P[1]) => Iterable<U>,
  ): RDD<[P[0], U]> {
    return this.#createRdd(narrow.createPerRecordRdd(this.#lineage, 'flatMapValues', f, true));
  }

  /**
   * Like `sample`, with a fraction for each key.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).sampleByKey(false, new Map([['a', 0], ['b', 1]])).collect();
   * // => [['b', 2]]
   */
  sampleByKey<P extends Pair>(
    this: RDD<P>,
    withReplacement: boolean,
    fractions: ReadonlyMap<P[0], number>,
    seed?: number,
  ): RDD<P> {
    return this.#createRdd(sampling.sampleByKey(this.#lineage, withReplacement, fractions, seed));
  }

  /**
   * Merges the values of each key with an associative `f`, within each partition before the shuffle.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).reduceByKey((a, b) => a + b).collect();
   * // => [['a', 4], ['b', 2]]
   */
  reduceByKey<K, E>(
    this: RDD<readonly [K, [E]]>,
    f: (a: E[], b: E[]) => E[],
    numPartitions?: number,
    partitionFunc?: PartitionFunc<K>,
  ): RDD<[K, E[]]>;
  reduceByKey<P extends Pair>(
    this: RDD<P>,
    f: (a: P[1], b: P[1]) => Merged<P[1]>,
    numPartitions?: number,
    partitionFunc?: PartitionFunc<P[0]>,
  ): RDD<[P[0], P[1]]>;
  reduceByKey(f: unknown, numPartitions?: number, partitionFunc?: unknown): RDD<unknown> {
    return this.#createRdd(byKey.reduceByKey(this.#lineage, f, { numPartitions, partitionFunc }));
  }

  /**
   * Like `reduceByKey`, starting from a copy of `zero` for each key in each input partition.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).foldByKey(10, (a, b) => a + b).collect();
   * // => [['a', 14], ['b', 12]]
   */
  foldByKey<P extends Pair>(
    this: RDD<P>,
    zero: P[1],
    f: (a: P[1], b: P[1]) => Merged<P[1]>,
    numPartitions?: number,
    partitionFunc?: PartitionFunc<P[0]>,
  ): RDD<[P[0], P[1]]> {
    return this.#createRdd(
      byKey.aggregateByKey(this.#lineage, 'foldByKey', zero, f, f, { numPartitions, partitionFunc }),
    );
  }

  /**
   * Folds each key's values into another type: `seqOp` adds a value, and `combOp` merges two partitions'
   * totals.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).aggregateByKey('', (text, v) => text + v, (a, b) => a + b).collect();
   * // => [['a', '13'], ['b', '2']]
   */
  aggregateByKey<P extends Pair, U>(
    this: RDD<P>,
    zero: U,
    seqOp: (total: U, value: P[1]) => U,
    combOp: (a: U, b: U) => U,
    numPartitions?: number,
    partitionFunc?: PartitionFunc<P[0]>,
  ): RDD<[P[0], U]> {
    return this.#createRdd(
      byKey.aggregateByKey(this.#lineage, 'aggregateByKey', zero, seqOp, combOp, {
        numPartitions,
        partitionFunc,
      }),
    );
  }

  /**
   * The general form of `reduceByKey`: `createCombiner` starts from a key's first value in a partition.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).combineByKey((v) => [v], (vs, v) => [...vs, v], (a, b) => [...a, ...b]).collect();
   * // => [['a', [1, 3]], ['b', [2]]]
   */
  combineByKey<P extends Pair, C extends Inferred>(
    this: RDD<P>,
    createCombiner: (value: P[1]) => C,
    mergeValue: (combiner: Growable<C>, value: P[1]) => Merged<Growable<C>>,
    mergeCombiners: (a: Growable<C>, b: Growable<C>) => Merged<Growable<C>>,
    numPartitions?: number,
    partitionFunc?: PartitionFunc<P[0]>,
  ): RDD<[P[0], Growable<C>]> {
    return this.#createRdd(
      byKey.combineByKey(this.#lineage, [createCombiner, mergeValue, mergeCombiners], {
        numPartitions,
        partitionFunc,
      }),
    );
  }

  /**
   * Groups the values of each key into an array. Every value is shuffled, so prefer `reduceByKey` for
   * totals.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).groupByKey().collect();
   * // => [['a', [1, 3]], ['b', [2]]]
   */
  groupByKey<P extends Pair>(
    this: RDD<P>,
    numPartitions?: number,
    partitionFunc?: PartitionFunc<P[0]>,
  ): RDD<[P[0], P[1][]]> {
    return this.#createRdd(byKey.groupByKey(this.#lineage, { numPartitions, partitionFunc }));
  }

  /**
   * Sorts stably by key, in natural order. The first action runs an extra job to sample the keys. Few distinct
   * keys give fewer than `numPartitions`.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).sortByKey().collect();
   * // => [['a', 1], ['a', 3], ['b', 2]]
   */
  sortByKey<P extends Pair>(
    this: RDD<P>,
    ascending = true,
    numPartitions?: number,
    keyfunc?: (key: P[0]) => unknown,
  ): RDD<P> {
    return this.#createRdd(sorting.sortByKey(this.#lineage, ascending, numPartitions, keyfunc));
  }

  /**
   * Partitions the pairs by key hash, or by `partitionFunc`. Later operators with the same partitioner need
   * no shuffle.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).partitionBy(2).keys().glom().collect();
   * // => [['b'], ['a', 'a']]
   */
  partitionBy<P extends Pair>(
    this: RDD<P>,
    numPartitions: number,
    partitionFunc?: PartitionFunc<P[0]>,
  ): RDD<P> {
    return this.#createRdd(byKey.partitionBy(this.#lineage, numPartitions, partitionFunc));
  }

  /**
   * `partitionBy`, and then a sort by key within each partition.
   *
   * @example
   * const pairs = sc.parallelize([3, 2, 1, 0]).keyBy((x) => x);
   * await pairs.repartitionAndSortWithinPartitions(2).keys().glom().collect(); // => [[0, 2], [1, 3]]
   */
  repartitionAndSortWithinPartitions<P extends Pair>(
    this: RDD<P>,
    numPartitions?: number,
    partitionFunc?: PartitionFunc<P[0]>,
    ascending = true,
    keyfunc?: (key: P[0]) => unknown,
  ): RDD<P> {
    return this.#createRdd(
      sorting.repartitionAndSort(this.#lineage, { numPartitions, partitionFunc }, ascending, keyfunc),
    );
  }

  /**
   * Pairs each value with each value of `other` that has the same key.
   *
   * @example
   * const left = sc.parallelize([['a', 1], ['b', 2]], 1);
   * const right = sc.parallelize([['a', 'x'], ['c', 'y']], 1);
   * await left.join(right).collect(); // => [['a', [1, 'x']]]
   */
  join<P extends Pair, Q extends readonly [P[0], unknown]>(
    this: RDD<P>,
    other: RDD<Q>,
    numPartitions?: number,
  ): RDD<[P[0], [P[1], Q[1]]]> {
    return this.#join('join', 'inner', other, numPartitions);
  }

  /**
   * Like `join`, and also keeps this RDD's unmatched pairs, with `null` for the right value.
   *
   * @example
   * const left = sc.parallelize([['a', 1], ['b', 2]], 1);
   * const right = sc.parallelize([['a', 'x'], ['c', 'y']], 1);
   * await left.leftOuterJoin(right).collect(); // => [['a', [1, 'x']], ['b', [2, null]]]
   */
  leftOuterJoin<P extends Pair, Q extends readonly [P[0], unknown]>(
    this: RDD<P>,
    other: RDD<Q>,
    numPartitions?: number,
  ): RDD<[P[0], [P[1], Q[1] | null]]> {
    return this.#join('leftOuterJoin', 'leftOuter', other, numPartitions);
  }

  /**
   * Like `join`, and also keeps the unmatched pairs of `other`.
   *
   * @example
   * const left = sc.parallelize([['a', 1], ['b', 2]], 1);
   * const right = sc.parallelize([['a', 'x'], ['c', 'y']], 1);
   * await left.rightOuterJoin(right).collect(); // => [['a', [1, 'x']], ['c', [null, 'y']]]
   */
  rightOuterJoin<P extends Pair, Q extends readonly [P[0], unknown]>(
    this: RDD<P>,
    other: RDD<Q>,
    numPartitions?: number,
  ): RDD<[P[0], [P[1] | null, Q[1]]]> {
    return this.#join('rightOuterJoin', 'rightOuter', other, numPartitions);
  }

  /**
   * Like `join`, and also keeps the unmatched pairs of both sides.
   *
   * @example
   * const left = sc.parallelize([['a', 1], ['b', 2]], 1);
   * const right = sc.parallelize([['a', 'x'], ['c', 'y']], 1);
   * await left.fullOuterJoin(right).collect(); // => [['a', [1, 'x']], ['b', [2, null]], ['c', [null, 'y']]]
   */
  fullOuterJoin<P extends Pair, Q extends readonly [P[0], unknown]>(
    this: RDD<P>,
    other: RDD<Q>,
    numPartitions?: number,
  ): RDD<[P[0], [P[1] | null, Q[1] | null]]> {
    return this.#join('fullOuterJoin', 'fullOuter', other, numPartitions);
  }

  /**
   * For each key in either RDD, the array of its values in each.
   *
   * @example
   * const left = sc.parallelize([['a', 1], ['b', 2]], 1);
   * const right = sc.parallelize([['a', 'x'], ['c', 'y']], 1);
   * await left.cogroup(right).collect(); // => [['a', [[1], ['x']]], ['b', [[2], []]], ['c', [[], ['y']]]]
   */
  cogroup<P extends Pair, Q extends readonly [P[0], unknown]>(
    this: RDD<P>,
    other: RDD<Q>,
    numPartitions?: number,
  ): RDD<[P[0], [P[1][], Q[1][]]]> {
    return this.#createRdd(
      byKey.cogroup([this.#lineage, getLineage('cogroup', other)], 'cogroup', numPartitions),
    );
  }

  /**
   * `cogroup` for any number of RDDs.
   *
   * @example
   * const one = sc.parallelize([['a', 1]]);
   * await one.groupWith(one, one).collect(); // => [['a', [[1], [1], [1]]]]
   */
  groupWith<P extends Pair, Qs extends (readonly [P[0], unknown])[]>(
    this: RDD<P>,
    ...others: { [I in keyof Qs]: RDD<Qs[I]> }
  ): RDD<[P[0], [P[1][], ...{ [I in keyof Qs]: Qs[I][1][] }]]> {
    return this.#createRdd(
      byKey.cogroup([this.#lineage, ...others.map((other) => getLineage('groupWith', other))], 'groupWith'),
    );
  }

  /**
   * The pairs whose key is not in `other`.
   *
   * @example
   * const left = sc.parallelize([['a', 1], ['b', 2]], 1);
   * const right = sc.parallelize([['a', 'x'], ['c', 'y']], 1);
   * await left.subtractByKey(right).collect(); // => [['b', 2]]
   */
  subtractByKey<P extends Pair>(
    this: RDD<P>,
    other: RDD<readonly [P[0], unknown]>,
    numPartitions?: number,
  ): RDD<P> {
    return this.#createRdd(
      sets.subtractByKey(this.#lineage, getLineage('subtractByKey', other), numPartitions),
    );
  }

  // Section: Actions

  /**
   * All records, in partition order. They must fit in the driver's memory.
   *
   * @example
   * await sc.range(3).collect(); // => [0, 1, 2]
   */
  collect(): Promise<T[]> {
    return collectWithSteps(this.#lineage, 'collect', []);
  }

  /**
   * The number of records.
   *
   * @example
   * await sc.range(3).count(); // => 3
   */
  count(): Promise<number> {
    return aggregateActions.count(this.#lineage);
  }

  /**
   * The first record. An empty RDD is an error.
   *
   * @example
   * await sc.range(5, 9).first(); // => 5
   */
  first(): Promise<T> {
    return takeActions.first(this.#lineage);
  }

  /**
   * The first `n` records. It scans one partition, and then as many more as it estimates that it needs.
   *
   * @example
   * await sc.range(1000).take(2); // => [0, 1]
   */
  take(n: number): Promise<T[]> {
    return takeActions.take(this.#lineage, 'take', n);
  }

  /**
   * The `n` smallest records, or those with the smallest `key`, in ascending order.
   *
   * @example
   * await sc.parallelize([5, 1, 3]).takeOrdered(2); // => [1, 3]
   */
  takeOrdered(n: number, key?: (record: T) => unknown): Promise<T[]> {
    return takeActions.takeOrdered(this.#lineage, 'takeOrdered', n, true, key);
  }

  /**
   * The `n` largest records, or those with the largest `key`, in descending order.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).top(1, ([, count]) => count); // => [['a', 3]]
   */
  top(n: number, key?: (record: T) => unknown): Promise<T[]> {
    return takeActions.takeOrdered(this.#lineage, 'top', n, false, key);
  }

  /**
   * The smallest record, or the first with the smallest `key`.
   *
   * @example
   * await sc.parallelize([5, 1, 3]).min(); // => 1
   */
  min(key?: (record: T) => unknown): Promise<T> {
    return takeActions.findMinOrMax(this.#lineage, 'min', key);
  }

  /**
   * The largest record, or the first with the largest `key`.
   *
   * @example
   * await sc.parallelize(['oak', 'birch']).max((word) => word.length); // => 'birch'
   */
  max(key?: (record: T) => unknown): Promise<T> {
    return takeActions.findMinOrMax(this.#lineage, 'max', key);
  }

  /**
   * Exactly `n` records at random, or without replacement all of them if there are fewer.
   *
   * @example
   * (await sc.range(100).takeSample(false, 3)).length; // => 3
   */
  takeSample(withReplacement: boolean, n: number, seed?: number): Promise<T[]> {
    return takeActions.takeSample(this.#lineage, withReplacement, n, seed);
  }

  /**
   * Whether there are no records.
   *
   * @example
   * await sc.range(0).isEmpty(); // => true
   */
  isEmpty(): Promise<boolean> {
    return takeActions.isEmpty(this.#lineage);
  }

  /**
   * Merges all records with an associative `f`: within each partition, and then across them in the driver.
   *
   * @example
   * await sc.range(5).reduce((a, b) => a + b); // => 10
   */
  reduce(f: (a: T, b: T) => Merged<T>): Promise<T> {
    return aggregateActions.reduce(this.#lineage, f);
  }

  /**
   * Like `reduce`, but merges the partitions' results in rounds on the workers.
   *
   * @example
   * await sc.range(0, 100, 1, 20).treeReduce((a, b) => a + b); // => 4950
   */
  treeReduce(f: (a: T, b: T) => Merged<T>, depth = 2): Promise<T> {
    return aggregateActions.treeReduce(this.#lineage, f, depth);
  }

  /**
   * Like `reduce`, starting from `zero` in each partition and once more in the driver.
   *
   * @example
   * await sc.range(0, 5, 1, 2).fold(100, (a, b) => a + b); // => 310
   */
  fold(zero: T, f: (a: T, b: T) => Merged<T>): Promise<T> {
    return aggregateActions.aggregate(this.#lineage, 'fold', zero, f, f);
  }

  /**
   * Folds the records into another type: `seqOp` adds a record, and `combOp` merges two partitions' totals.
   *
   * @example
   * await sc.range(5).aggregate([0, 0], ([sum, n], x) => [sum + x, n + 1], (a, b) => [a[0] + b[0], a[1] + b[1]]);
   * // => [10, 5]
   */
  aggregate<U>(zero: U, seqOp: (total: U, record: T) => U, combOp: (a: U, b: U) => U): Promise<U> {
    return aggregateActions.aggregate(this.#lineage, 'aggregate', zero, seqOp, combOp);
  }

  /**
   * Like `aggregate`, but merges the partitions' totals in rounds on the workers.
   *
   * @example
   * await sc.range(0, 100, 1, 20).treeAggregate(0, (n) => n + 1, (a, b) => a + b); // => 100
   */
  treeAggregate<U>(
    zero: U,
    seqOp: (total: U, record: T) => U,
    combOp: (a: U, b: U) => U,
    depth = 2,
  ): Promise<U> {
    return aggregateActions.treeAggregate(this.#lineage, zero, seqOp, combOp, depth);
  }

  /**
   * Calls `f` on each record in the workers, to print it or to add to an accumulator.
   *
   * @example
   * await sc.range(3).foreach(console.log);
   */
  foreach(f: (record: T) => void): Promise<void> {
    return aggregateActions.foreach(this.#lineage, f);
  }

  /**
   * Calls `f` once for each partition in the workers.
   *
   * @example
   * await sc.range(4).foreachPartition((xs) => console.log([...xs]));
   */
  foreachPartition(f: (records: PartitionIterator<T>) => void): Promise<void> {
    return aggregateActions.foreachPartition(this.#lineage, f);
  }

  /**
   * The count of each distinct record. The map looks keys up by value.
   *
   * @example
   * await sc.parallelize(['a', 'b', 'a'], 1).countByValue(); // => Map { 'a' => 2, 'b' => 1 }
   */
  countByValue(): Promise<Map<T, number>> {
    return pairs.countByValue(this.#lineage);
  }

  /**
   * Estimates the number of distinct records with no shuffle, to within about `relativeSD`.
   *
   * @example
   * await sc.range(1000).map((x) => x % 3).countApproxDistinct(); // => 3
   */
  countApproxDistinct(relativeSD = 0.05): Promise<number> {
    return statistics.countApproxDistinct(this.#lineage, relativeSD);
  }

  /**
   * Reads all records while holding only one partition in the driver.
   *
   * @example
   * for await (const x of sc.range(3).toLocalIterator()) console.log(x);
   */
  toLocalIterator(): AsyncIterableIterator<T> {
    return takeActions.toLocalIterator(this.#lineage);
  }

  // Section: Actions on pairs

  /**
   * The count of pairs for each key.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).countByKey(); // => Map { 'a' => 2, 'b' => 1 }
   */
  countByKey<P extends Pair>(this: RDD<P>): Promise<Map<P[0], number>> {
    return pairs.countByKey(this.#lineage);
  }

  /**
   * The pairs as a map that looks keys up by value. For a duplicate key it has the last value.
   *
   * @example
   * (await sc.parallelize([[[2, 3], 'goal']]).collectAsMap()).get([2, 3]); // => 'goal'
   */
  collectAsMap<P extends Pair>(this: RDD<P>): Promise<Map<P[0], P[1]>> {
    return pairs.collectAsMap(this.#lineage);
  }

  /**
   * Like `reduceByKey`, but merges in the driver with no shuffle, and returns a map.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).reduceByKeyLocally((a, b) => a + b);
   * // => Map { 'a' => 4, 'b' => 2 }
   */
  reduceByKeyLocally<P extends Pair>(
    this: RDD<P>,
    f: (a: P[1], b: P[1]) => Merged<P[1]>,
  ): Promise<Map<P[0], P[1]>> {
    return pairs.reduceByKeyLocally(this.#lineage, f);
  }

  /**
   * The values of `key`. If the RDD has a partitioner, it reads only one partition.
   *
   * @example
   * await sc.parallelize([['a', 1], ['b', 2], ['a', 3]], 1).lookup('a'); // => [1, 3]
   */
  lookup<P extends Pair>(this: RDD<P>, key: P[0]): Promise<P[1][]> {
    return pairs.lookup(this.#lineage, key);
  }

  // Section: Actions on numbers

  /**
   * The sum, which is 0 for no records.
   *
   * @example
   * await sc.range(5).sum(); // => 10
   */
  sum(this: RDD<number>): Promise<number> {
    return statistics.sum(this.#lineage);
  }

  /**
   * The mean, which as in Spark is 0 for no records.
   *
   * @example
   * await sc.parallelize([1, 3, 5], 1).mean(); // => 3
   */
  mean(this: RDD<number>): Promise<number> {
    return statistics.getStatistic(this.#lineage, 'mean');
  }

  /**
   * The population variance, which divides by n.
   *
   * @example
   * await sc.parallelize([1, 3, 5], 1).variance(); // => 2.6666666666666665
   */
  variance(this: RDD<number>): Promise<number> {
    return statistics.getStatistic(this.#lineage, 'variance');
  }

  /**
   * The population standard deviation.
   *
   * @example
   * await sc.parallelize([1, 3, 5], 1).stdev(); // => 1.632993161855452
   */
  stdev(this: RDD<number>): Promise<number> {
    return statistics.getStatistic(this.#lineage, 'stdev');
  }

  /**
   * The sample variance, which divides by n − 1.
   *
   * @example
   * await sc.parallelize([1, 3, 5], 1).sampleVariance(); // => 4
   */
  sampleVariance(this: RDD<number>): Promise<number> {
    return statistics.getStatistic(this.#lineage, 'sampleVariance');
  }

  /**
   * The sample standard deviation.
   *
   * @example
   * await sc.parallelize([1, 3, 5], 1).sampleStdev(); // => 2
   */
  sampleStdev(this: RDD<number>): Promise<number> {
    return statistics.getStatistic(this.#lineage, 'sampleStdev');
  }

  /**
   * The count, sum, mean, minimum, maximum, variances and deviations, from one pass.
   *
   * @example
   * const { count, max } = await sc.range(5).stats();
   * [count, max]; // => [5, 4]
   */
  stats(this: RDD<number>): Promise<Stats> {
    return statistics.stats(this.#lineage, 'stats');
  }

  /**
   * Counts the numbers in each bucket. `buckets` is a count of equal-width buckets, or their edges. Only the last
   * bucket includes its upper edge.
   *
   * @example
   * await sc.range(11).histogram(2); // => [[0, 5, 10], [5, 6]]
   */
  histogram(
    this: RDD<number>,
    buckets: number | readonly number[],
  ): Promise<[edges: number[], counts: number[]]> {
    return statistics.histogram(this.#lineage, buckets);
  }

  // Section: Storage

  /**
   * Stores each partition when it is first computed: in memory, or on disk if the budget is exceeded.
   *
   * @example
   * const squares = sc.range(4).map((x) => x * x).cache();
   * [await squares.count(), await squares.sum()]; // => [4, 14]
   */
  cache(): this {
    return this.persist();
  }

  /**
   * Like `cache`, at the storage level `level`.
   *
   * @example
   * await sc.range(4).persist(StorageLevel.DISK_ONLY).count(); // => 4
   */
  persist(level: StorageLevel = 'MEMORY_AND_DISK'): this {
    if (!Object.hasOwn(StorageLevel, level)) {
      throw createArgumentError(
        'persist',
        'level',
        `one of StorageLevel.${Object.keys(StorageLevel).join(', ')}`,
        level,
      );
    }
    this.#lineage.persist(level === 'NONE' ? undefined : level);
    return this;
  }

  /**
   * Frees the persisted partitions. Later actions recompute them.
   *
   * @example
   * sc.range(4).cache().unpersist().getStorageLevel(); // => 'NONE'
   */
  unpersist(): this {
    return this.persist('NONE');
  }

  /**
   * The level that this RDD is persisted at.
   *
   * @example
   * sc.range(4).cache().getStorageLevel(); // => 'MEMORY_AND_DISK'
   */
  getStorageLevel(): StorageLevel {
    return this.#lineage.persistence.level ?? 'NONE';
  }

  /**
   * At the next action, stores every partition outside the workers and truncates the lineage. It needs no
   * directory.
   *
   * @example
   * const rdd = sc.range(4).checkpoint();
   * await rdd.count();
   * rdd.isCheckpointed(); // => true
   */
  checkpoint(): this {
    this.#lineage.persistence.requestCheckpoint();
    return this;
  }

  /**
   * The same as `checkpoint`.
   *
   * @example
   * await sc.range(4).localCheckpoint().count(); // => 4
   */
  localCheckpoint(): this {
    return this.checkpoint();
  }

  /**
   * Whether a checkpoint has been completed.
   *
   * @example
   * sc.range(4).checkpoint().isCheckpointed(); // => false
   */
  isCheckpointed(): boolean {
    return this.#lineage.persistence.isCheckpointed;
  }

  /**
   * Writes a new directory with one file for each partition and one record a line, as text or else as JSON.
   *
   * @example
   * await sc.parallelize(['a', [1, 2]], 1).saveAsTextFile('out');
   * await sc.fs.readText('out/part-00000'); // => 'a\n[1,2]\n'
   */
  saveAsTextFile(outputDirectory: string): Promise<void> {
    return saveRdd(this.#lineage, 'saveAsTextFile', outputDirectory, 'text');
  }

  /**
   * Writes a new directory that `sc.objectFile` reads back exactly.
   *
   * @example
   * await sc.parallelize([new Set([1n])]).saveAsObjectFile('out');
   * await sc.objectFile('out').collect(); // => [Set { 1n }]
   */
  saveAsObjectFile(outputDirectory: string): Promise<void> {
    return saveRdd(this.#lineage, 'saveAsObjectFile', outputDirectory, 'objects');
  }

  /** @internal */
  toString(): string {
    return debugString.describeRdd(this.#lineage);
  }

  /** @internal */
  [TO_HANDLE](variable: string): Handle {
    throw createDriverOnlyError('an RDD', variable);
  }

  #join<U>(operator: string, joinType: JoinType, other: unknown, numPartitions: number | undefined): RDD<U> {
    return this.#createRdd(
      byKey.join([this.#lineage, getLineage(operator, other)], operator, joinType, numPartitions),
    );
  }

  #createRdd<U>(lineage: Lineage): RDD<U> {
    return new RDD(this.#context, lineage);
  }
}
