import { expect, test } from 'vitest';
import { type Optimization, OPTIMIZATIONS } from '../../src/plan/optimizations.ts';
import { runProgram } from '../../src/program/index.ts';
import { createTestContext, recordEvents } from '../test-context.ts';

const PAIRS = 'sc.range(0, 3000).map((n) => [(n * 7) % 1009, n])';
const TEXT_KEYS = 'sc.range(0, 3000).map((n) => [`key ${n % 1009}`, n])';
const WORDS = "sc.textFile('words.txt').flatMap((line) => line.split(' '))";

/** For each optimization, an RDD to which it applies. */
const RDD_SOURCES: Record<Optimization, string> = {
  identitySortKey: `${PAIRS}.sortBy((pair) => pair, false).zipWithIndex()`,
  functionInlining: WORDS,
  tupleCombiners: `${PAIRS}.mapValues((n) => [n, 1]).reduceByKey((a, b) => [a[0] + b[0], a[1] + b[1]])`,
  shortKeyCache: `${WORDS}.distinct()`,
  splitRewrite: "sc.textFile('words.txt').map((line) => line.split(' ').sort())",
  partialDistinct:
    'sc.range(0, 90000, 1, 1).map((n) => [n % 70000]).distinct().filter(([n]) => n % 99 === 0)',
  hashBuckets: `${TEXT_KEYS}.groupByKey()`,
  rangeBuckets:
    'sc.range(0, 40000).sortBy((n) => (n * 7) % 1009).zipWithIndex().filter(([n]) => n % 99 === 0)',
  rangeGrid: `${PAIRS}.sortByKey().zipWithIndex()`,
  recordSchemas: `${PAIRS}.partitionBy(2)`,
  numericColumns: `${PAIRS}.groupByKey()`,
  directIndex: `${PAIRS}.join(${PAIRS})`,
  encodedKeys: `${TEXT_KEYS}.reduceByKey((a, b) => a - b)`,
  radixSort: `${TEXT_KEYS}.sortByKey(false).zipWithIndex()`,
  blockForwarding: 'sc.parallelize([1, 2, 3])',
  compiledObjectReaders:
    'sc.parallelize(Array.from({ length: 500 }, (_, id) => ({ id }))).map(({ id }) => id)',
  textCache: WORDS,
  memoryReuse: `${PAIRS}.groupByKey()`,
};

async function runWithDisabled(source: string, disabledOptimizations: readonly Optimization[]) {
  const sc = createTestContext({ workers: 1, disabledOptimizations, workingSizes: { blockBytes: 8192 } });
  const getEvents = recordEvents(sc);
  await sc.fs.write('words.txt', 'to be or\nnot to be\n'.repeat(50));
  const { value } = await runProgram(`await ${source}.collect()`, { sc });
  return {
    records: (value as unknown[]).map((record) => JSON.stringify(record)).sort(),
    applied: [...new Set(getEvents('taskEnd').flatMap((event) => event.appliedOptimizations))],
  };
}

test.for(OPTIMIZATIONS)('%s is applied, can be disabled, and changes no record', async (name) => {
  const source = RDD_SOURCES[name];
  const allEnabled = await runWithDisabled(source, []);
  const oneDisabled = await runWithDisabled(source, [name]);
  const allDisabled = await runWithDisabled(source, OPTIMIZATIONS);

  expect(allEnabled.applied).toContain(name);
  expect(oneDisabled.applied).not.toContain(name);
  expect(allDisabled.applied).toEqual([]);
  expect(allDisabled.records.length).toBeGreaterThan(0);
  expect(allEnabled.records).toEqual(allDisabled.records);
  expect(oneDisabled.records).toEqual(allDisabled.records);
});
