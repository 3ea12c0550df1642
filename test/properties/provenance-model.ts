/** A model of provenance for every language. Each input pair has a unique id as its value, which its outputs retain. */
import * as fc from 'fast-check';
import { expect } from 'vitest';
import type { RecordRef } from '../../src/index.ts';
import type { recordEvents } from '../test-context.ts';
import { getPropertyOptions } from './arbitraries.ts';

const PREVIEW_COUNT = 8;
const FIRST_ID = 1000;

type ParentRecord = { ref: RecordRef; record: any };
/** Selects the sources of `record`, which follows `earlierRecords` in its partition. */
type Model = (record: any, parents: ParentRecord[][], earlierRecords: any[]) => ParentRecord[];

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const listIds = (record: unknown) => [record].flat(Infinity).filter((x: any) => x >= FIRST_ID);

const byId: Model = (record, parents) =>
  listIds(record).map((id) => parents.flat().find((parent) => parent.record[1] === id)!);
/** The first id is of the first parent, and the second of the second. */
const byIdPerParent: Model = (record, parents) =>
  listIds(record).map((id, i) => parents[i].find((parent) => parent.record[1] === id)!);
const allEqual: Model = (record, parents) => parents.flat().filter((parent) => isSame(parent.record, record));
const allWithKey: Model = ([key], [parent]) => parent.filter(({ record }) => isSame(record[0], key));
/** Equal records keep their order. */
const nthEqual: Model = (record, [parent], earlierRecords) => [
  allEqual(record, [parent], [])[earlierRecords.filter((earlier) => isSame(earlier, record)).length],
];

interface Operator {
  model: Model;
  /** The expressions of its parents, from the RDDs of pairs `a` and `b`. By default, those two. */
  parents?: string;
  /** Whether `from` may list records outside the previews. */
  isNarrow?: boolean;
  /** An expression of the parents `x` and `y`, and the partition count `n`. */
  typescript: string;
  python: string;
}

const KEYS = 'a.keys(), b.keys()';
const createOperator = (typescript: string, python = typescript, options: Partial<Operator> = {}) => ({
  model: byId,
  typescript,
  python,
  ...options,
});

const OPERATORS: Operator[] = [
  ...['join', 'leftOuterJoin', 'rightOuterJoin', 'fullOuterJoin', 'cogroup', 'subtractByKey'].map((name) =>
    createOperator(`x.${name}(y, n)`),
  ),
  createOperator('x.join(y, n)', undefined, { parents: 'a, a', model: byIdPerParent }),
  createOperator('x.groupByKey(n)'),
  createOperator('x.groupBy(([, id]) => id % 3, n)', 'x.groupBy(lambda pair: pair[1] % 3, n)'),
  createOperator(
    'x.aggregateByKey([], (ids, id) => [...ids, id], (p, q) => [...p, ...q], n)',
    'x.aggregateByKey([], lambda ids, id: [*ids, id], lambda p, q: p + q, n)',
  ),
  createOperator('x.reduceByKey(Math.min, n)', 'x.reduceByKey(min, n)', { model: allWithKey }),
  createOperator('x.reduceByKey((p, q) => p + q, n)', 'x.reduceByKey(lambda p, q: p + q, n)', {
    model: allWithKey,
    parents: 'a.keys().map(pairWithOne), b',
  }),
  createOperator('x.partitionBy(n + 1)'),
  createOperator('x.partitionBy(n, createCycle())', 'x.partitionBy(n, createCycle())'),
  createOperator('x.repartition(n)'),
  createOperator('x.sortByKey(false, n)', 'x.sortByKey(False, n)'),
  createOperator('x.sortBy(([, id]) => id % 4, true, n)', 'x.sortBy(lambda pair: pair[1] % 4, True, n)'),
  createOperator('x.repartitionAndSortWithinPartitions(n)'),
  createOperator(
    'x.repartitionAndSortWithinPartitions(n, undefined, true, (key) => String(key).length)',
    'x.repartitionAndSortWithinPartitions(n, keyfunc=lambda key: len(str(key)))',
  ),
  createOperator('x.sortBy((key) => key, true, n)', 'x.sortBy(lambda key: key, True, n)', {
    parents: KEYS,
    model: nthEqual,
  }),
  createOperator('x.subtract(y, n)', undefined, { parents: KEYS, model: nthEqual }),
  createOperator('x.distinct(n)', undefined, {
    parents: KEYS,
    model: (record, [x]) => allEqual(record, [x], []),
  }),
  createOperator('x.intersection(y)', undefined, { parents: KEYS, model: allEqual }),
  ...[
    createOperator('x.union(y)'),
    createOperator('x.coalesce(1)'),
    createOperator('x.glom()'),
    createOperator('x.cartesian(y)'),
    createOperator('x.cartesian(y)', undefined, { parents: 'a, a', model: byIdPerParent }),
    createOperator('x.zip(y)', undefined, { parents: 'a.mapValues(identity), a', model: byIdPerParent }),
    createOperator('x.filter(([, id]) => id % 7 === 0)', 'x.filter(lambda pair: pair[1] % 7 == 0)'),
    createOperator(
      'x.flatMap((pair) => Array(pair[1] % 3).fill(pair))',
      'x.flatMap(lambda pair: [pair] * (pair[1] % 3))',
    ),
    createOperator('x.mapPartitions((pairs) => pairs)', 'x.mapPartitions(lambda pairs: pairs)'),
  ].map((operator) => ({ ...operator, isNarrow: true })),
];

const anyInput = fc
  .tuple(fc.constantFrom(2, 6, 40), fc.constantFrom(5, 12, 70))
  .chain(([keyCount, maxLength]) =>
    fc.record({
      keys: fc.array(fc.array(fc.nat(keyCount), { maxLength, size: 'max' }), { minLength: 1, maxLength: 3 }),
      suffix: fc.constantFrom('', '', '.cache()', '.partitionBy(n)'),
    }),
  );

/** `keyKind` selects a key type of the language. */
const anyCase = fc.record({
  inputs: fc.tuple(anyInput, anyInput),
  keyKind: fc.nat(3),
  partitionCount: fc.integer({ min: 1, max: 3 }),
});
type Case = typeof anyCase extends fc.Arbitrary<infer Value> ? Value : never;

/** The program's value is JSON: the id and the partitions of the output, and then of each parent. */
function createProgram(
  language: 'typescript' | 'python',
  operator: Operator,
  { inputs, keyKind, partitionCount }: Case,
): string {
  let id = FIRST_ID;
  const [a, b] = inputs.map(({ keys, suffix }) => {
    const pairs = keys.map((partition) => partition.map((key) => [key, id++]));
    return `sc.parallelize(${JSON.stringify(pairs)}, ${pairs.length}).flatMap(createPairs)${suffix}`;
  });
  const parents = operator.parents ?? 'a, b';
  // The strings differ only after their previews are truncated. Python's numbers are equal across types.
  if (language === 'python') {
    const key = ['k', '"k" * 130 + str(k)', '(k % 2, str(k))', '[int, float, Decimal][id % 3](k)'][keyKind];
    return `
import itertools, json
from decimal import Decimal
n = ${partitionCount}
identity = lambda value: value
pairWithOne = lambda key: (key, 1)
createPairs = lambda pairs: [(${key}, id) for k, id in pairs]
def createCycle():
    calls = []
    return lambda key: calls.append(0) or len(calls)
a, b = ${a}, ${b}
x, y = ${parents}
rdds = [${operator.python}, x, y]
json.dumps([[rdd.id(), rdd.glom().collect()] for rdd in rdds], default=lambda v: float(v) if type(v) is Decimal else list(v))`;
  }
  const key = ['k', '"k".repeat(130) + k', '[k % 2, String(k)]', 'k % 2 ? k : k - 0.5'][keyKind];
  return `
    const n = ${partitionCount};
    const identity = (value) => value;
    const pairWithOne = (key) => [key, 1];
    const createPairs = (pairs) => pairs.map(([k, id]) => [${key}, id]);
    const createCycle = (callCount = 0) => () => callCount++ % n;
    const [a, b] = [${a}, ${b}];
    const [x, y] = [${parents}];
    const results = [];
    for (const rdd of [${operator.typescript}, x, y]) results.push([rdd.id, await rdd.glom().collect()]);
    JSON.stringify(results);`;
}

const sortRefs = (refs: RecordRef[]) =>
  refs.map(({ rddId, partition, index }) => `${rddId}/${partition}/${index}`).sort();

/** Compares the traces of the output RDD with the model. `json` is the value of a program from `createProgram`. */
function expectExactProvenance(
  { model, isNarrow }: Operator,
  json: string,
  getEvents: ReturnType<typeof recordEvents>,
  source: string,
): void {
  const [[outputId, partitions], ...parentRdds]: [number, any[][]][] = JSON.parse(json);
  const parents = parentRdds.map(([rddId, parentPartitions]) =>
    parentPartitions.flatMap((records, partition) =>
      records.map((record, index) => ({ ref: { rddId, partition, index }, record })),
    ),
  );
  const expected = partitions.map((records) => ({
    count: records.length,
    preview: records.slice(0, PREVIEW_COUNT).map((record, index) => {
      const sources = model(record, parents, records.slice(0, index)).map(({ ref }) => ref);
      const from = isNarrow
        ? sources.slice(0, PREVIEW_COUNT)
        : sources.filter((ref) => ref.index < PREVIEW_COUNT);
      return { from: sortRefs(from), hasMoreSources: from.length < sources.length };
    }),
  }));
  const traces = getEvents('partitionTrace').filter(({ rddId }) => rddId === outputId);
  const actual = partitions.map((_, index) => {
    const { count, preview } = traces.find(({ partition }) => partition === index)!;
    return {
      count,
      preview: preview.map(({ from, hasMoreSources = false }) => ({ from: sortRefs(from), hasMoreSources })),
    };
  });
  expect(actual, source).toEqual(expected);
}

/** Checks every operator on random inputs. `run` must run a program in the context whose events `getEvents` records. */
export async function assertExactProvenance(
  language: 'typescript' | 'python',
  run: (source: string) => Promise<unknown>,
  getEvents: ReturnType<typeof recordEvents>,
): Promise<void> {
  const { numRuns, seed } = getPropertyOptions(1);
  for (const [index, operator] of OPERATORS.entries()) {
    const property = fc.asyncProperty(anyCase, async (testCase) => {
      getEvents.clear();
      const source = createProgram(language, operator, testCase);
      expectExactProvenance(operator, (await run(source)) as string, getEvents, source);
    });
    await fc.assert(property, { numRuns, seed: seed + index, unbiased: true, endOnFailure: true });
  }
}
