import { expect, test } from 'vitest';
import guarantees from '../../docs/guarantees.md?raw';
import type { SparkContext } from '../../src/index.ts';
import { LIMITS } from '../../src/plan/limits.ts';
import { createTestContext } from '../test-context.ts';
import { getRejection } from './probes.ts';

/** Records of 1 MiB each, all with the same key. */
const createLargePairs = (sc: SparkContext, count = 1e6) =>
  sc.range(0, count, 1, 1).map(() => ['hot', new Uint8Array(2 ** 20)]);

/** Pairs that already have a partitioner, so that a limit is reached without a shuffle. */
const createPartitionedLargePairs = (sc: SparkContext) =>
  sc
    .parallelize([['hot', 0]], 1)
    .partitionBy(1)
    .flatMapValues(function* () {
      for (let i = 0; i < 270; i++) yield new Uint8Array(2 ** 20);
    });

function applyRepeatedly(rdd: any, roundCount: number, step: (rdd: any) => any) {
  for (let round = 0; round < roundCount; round++) rdd = step(rdd);
  return rdd;
}

const LIMIT_CASES: Record<string, [run: (sc: SparkContext) => Promise<unknown>, message: RegExp]> = {
  'a result from one task': [(sc) => createLargePairs(sc).collect(), /384 MiB.*take\(n\).*saveAsTextFile/],
  'a result from many tasks': [
    (sc) =>
      sc
        .range(0, 1e5, 1, 1e4)
        .map(() => new Uint8Array(2 ** 20))
        .collect(),
    /384 MiB.*take\(n\).*saveAsTextFile/,
  ],
  'a group in groupByKey': [
    (sc) => createPartitionedLargePairs(sc).groupByKey().count(),
    /'hot'.*256 MiB.*reduceByKey/,
  ],
  'a combined value': [
    (sc) =>
      createLargePairs(sc)
        .aggregateByKey(
          [] as unknown[],
          (all, value) => (all.push(value), all),
          (a, b) => a.concat(b),
        )
        .count(),
    /'hot'.*256 MiB.*summary/,
  ],
  'a key on both sides of a join': [
    (sc) => createPartitionedLargePairs(sc).join(createPartitionedLargePairs(sc)).count(),
    /'hot'.*256 MiB.*spread that key/,
  ],
  'a glommed partition': [(sc) => createLargePairs(sc).glom().count(), /256 MiB.*more partitions/],
  'a line': [
    async (sc) => {
      await sc.fs.write('long.txt', new Blob(Array(101).fill(new Blob(['x'.repeat(2 ** 20)]))));
      await expect(sc.fs.readText('long.txt')).rejects.toThrow(/100 MiB.*textFile/);
      return sc.textFile('long.txt').count();
    },
    /long\.txt.*100 MiB.*line breaks/,
  ],
  'a partition count': [async (sc) => sc.range(9).repartition(1e9), /limit is 100000.*fewer/],
  "a shuffle's block count": [
    (sc) => sc.range(0, 9, 1, 1e5).repartition(1e5).count(),
    /2500000000.*coalesce/,
  ],
  "a record's depth": [
    (sc) =>
      sc
        .range(1)
        .map(() => Array.from({ length: 5000 }).reduce((inner) => [inner], []))
        .collect(),
    /1000 levels.*Flatten/,
  ],
  "a stage's depth": [
    (sc) => applyRepeatedly(sc.range(2), 2000, (rdd) => rdd.map((x) => x).cache()).count(),
    /200.*checkpoint/,
  ],
  'a chain of mapPartitions': [
    (sc) => applyRepeatedly(sc.range(2), 2000, (rdd) => rdd.mapPartitions((records) => records)).count(),
    /200.*checkpoint/,
  ],
  'a lineage that doubles each round': [
    (sc) => applyRepeatedly(sc.range(2), 60, (rdd) => rdd.zip(rdd).keys()).count(),
    /250000 inputs.*cache\(\)/,
  ],
};

test.each(Object.entries(LIMIT_CASES))(
  '%s over its limit fails with LIMIT_EXCEEDED and advice',
  async (_, [run, message]) => {
    const sc = createTestContext();
    expect(await getRejection(run(sc))).toMatchObject({
      code: 'LIMIT_EXCEEDED',
      message: expect.stringMatching(message),
    });
    expect(await sc.range(4).sum()).toBe(6);
  },
);

test('a stage may nest as deep as its limit', async () => {
  const sc = createTestContext();
  const base = sc.range(2);
  expect(await applyRepeatedly(base, LIMITS.stageDepth, (rdd) => rdd.map((x) => x + 1).cache()).sum()).toBe(
    401,
  );
  expect(await applyRepeatedly(base, LIMITS.stageDepth, (rdd) => rdd.zip(base).keys()).sum()).toBe(1);
  const pairs = base.keyBy((x) => x).partitionBy(2);
  const joined = applyRepeatedly(pairs, LIMITS.stageDepth, (rdd) =>
    rdd.join(pairs).mapValues(([a, b]) => a + b),
  );
  expect(await joined.values().sum()).toBe(201);
  const grouped = applyRepeatedly(pairs, LIMITS.stageDepth, (rdd) =>
    rdd.groupByKey().mapValues(([value]) => value),
  );
  expect(await grouped.values().sum()).toBe(1);
});

test.each<[string, (rdd: any) => Promise<unknown>]>([
  ['collect', (rdd) => rdd.collect()],
  ['distinct', (rdd) => rdd.distinct().count()],
  ['cache', (rdd) => rdd.cache().count()],
  ['saveAsTextFile', (rdd) => rdd.saveAsTextFile('out')],
])('%s rejects a cyclic record with NOT_DATA', async (_, run) => {
  const cyclic = createTestContext()
    .range(1)
    .map(() => {
      const node: any = {};
      return Object.assign(node, { left: node, right: node });
    });
  expect(await getRejection(run(cyclic))).toMatchObject({
    code: 'NOT_DATA',
    message: expect.stringMatching(/cyclic.*\.left/),
  });
});

test('the printed output of a job is limited, and the job completes', async () => {
  const printed: string[] = [];
  const sc = createTestContext().fork({ print: (line) => printed.push(line) });
  await sc.range(2 * LIMITS.printedLines).foreach(console.log);
  expect(printed.filter((line) => /^\d+$/.test(line))).toHaveLength(LIMITS.printedLines);
  expect(printed.some((line) => line.includes('printed too much'))).toBe(true);
});

test.each(Object.entries(LIMITS))('the manual states the limit %s', (_, value) => {
  expect(guarantees).toContain(
    value % 2 ** 20 === 0 ? `${value / 2 ** 20} MiB` : ` ${value.toLocaleString('en')} `,
  );
});
