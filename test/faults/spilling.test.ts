import { createStore, delMany } from 'idb-keyval';
import { expect, test } from 'vitest';
import { closure, type SparkContext, StorageLevel } from '../../src/index.ts';
import { createTestContext, recordEvents } from '../test-context.ts';
import { pollValue, getRejection, SPILLING, takeStartedTasks, trackSpillKeys } from './probes.ts';

const createPairs = (sc: SparkContext) =>
  sc.range(20_000).map((i) => [(i * 7919) % 5003, i / 7] as [number, number]);

const WIDE_OPERATORS: Record<string, (rdd: any) => any> = {
  reduceByKey: (rdd) => rdd.reduceByKey((a, b) => a + b),
  groupByKey: (rdd) => rdd.groupByKey(),
  sortByKey: (rdd) => rdd.sortByKey(),
  join: (rdd) => rdd.join(rdd.filter(([, value]) => value < 1500)),
  cogroup: (rdd) => rdd.cogroup(rdd),
  distinct: (rdd) => rdd.keys().distinct(),
  mapPartitions: (rdd) => rdd.sortByKey().mapPartitions((records) => records.map(([key]) => key)),
};

test.each(Object.entries(WIDE_OPERATORS))(
  '%s spills to IndexedDB, and returns the same result as in memory',
  async (_, applyOperator) => {
    const inMemory = trackSpillKeys(() => createTestContext({ workingSizes: SPILLING.workingSizes }));
    const spilling = trackSpillKeys(() => createTestContext(SPILLING));
    const rdds = [inMemory, spilling].map(({ sc }) => applyOperator(createPairs(sc)));
    const [expected, spilled] = await Promise.all(rdds.map((rdd) => rdd.collect()));
    expect(expected.length).toBeGreaterThan(5000);
    expect(JSON.stringify(spilled)).toBe(JSON.stringify(expected));
    expect(await inMemory.spillKeys()).toEqual([]);
    expect(await spilling.spillKeys()).not.toEqual([]);

    expect(await rdds[1].count()).toBe(expected.length);
    await spilling.sc.stop();
    expect(await spilling.spillKeys()).toEqual([]);
  },
);

test.each([
  [StorageLevel.MEMORY_ONLY, 1e6, { computed: 1, onDisk: false }],
  [StorageLevel.MEMORY_ONLY, 1, { computed: 2, onDisk: false }],
  [StorageLevel.MEMORY_AND_DISK, 1e6, { computed: 1, onDisk: false }],
  [StorageLevel.MEMORY_AND_DISK, 1, { computed: 1, onDisk: true }],
  [StorageLevel.DISK_ONLY, 1e6, { computed: 1, onDisk: true }],
])('%s with a budget of %d bytes: %o', async (level, memoryBytes, { computed, onDisk }) => {
  const { sc, spillKeys } = trackSpillKeys(() => createTestContext({ ...SPILLING, memoryBytes }));
  const events = recordEvents(sc);
  const calls = sc.accumulator(0);
  const counting = closure(
    { calls },
    ({ calls }) =>
      (x: number) => (calls.add(1), x),
  );
  const rdd = sc.range(50_000).map(counting).persist(level);
  expect([await rdd.count(), await rdd.sum()]).toEqual([50_000, 1_249_975_000]);
  expect(calls.value).toBe(50_000 * computed);
  expect((await spillKeys()).length > 0).toBe(onDisk);

  rdd.unpersist();
  await pollValue(spillKeys).toEqual([]);
  expect(events('memory').at(-1)).toMatchObject({ memoryBytes: 0, diskBytes: 0 });
});

test('shuffles, caches and the parts of a save together stay within the budget', async () => {
  const sc = createTestContext({ ...SPILLING, memoryBytes: 200_000 });
  const events = recordEvents(sc);
  await sc.range(0, 100_000, 1, 16).saveAsTextFile('out');
  expect(events('spill')).not.toEqual([]);
  expect(events('memory').at(-1)).toMatchObject({ memoryBytes: 0, diskBytes: 0 });

  expect(await sc.range(0, 100_000, 1, 16).cache().repartition(4).cache().count()).toBe(100_000);
  const peak = Math.max(...events('memory').map(({ memoryBytes }) => memoryBytes));
  expect(peak).toBeGreaterThan(100_000);
  expect(peak).toBeLessThanOrEqual(200_000);
});

test('a failed job leaves no spill of its own', async () => {
  const { sc, spillKeys } = trackSpillKeys(() => createTestContext(SPILLING));
  const events = recordEvents(sc);
  const failing = sc.range(0, 100_000, 1, 1).map((x) => (x < 99_999 ? x : JSON.parse('{')));
  expect((await getRejection(failing.repartition(2).count())).code).toBe('USER_FUNCTION_FAILED');
  expect(events('spill')).not.toEqual([]);
  await pollValue(spillKeys).toEqual([]);
});

test("two contexts on one store share files, and do not remove each other's spill", async () => {
  const store = `shared-${Math.random()}`;
  const first = trackSpillKeys(() => createTestContext({ ...SPILLING, store }));
  const events = recordEvents(first.sc);
  await first.sc.fs.write('a.txt', 'b\na\nb');
  const words = first.sc.textFile('a.txt').distinct(1);
  await words.count();
  const before = await first.spillKeys();

  const second = createTestContext({ ...SPILLING, store });
  expect(await second.textFile('a.txt').distinct().count()).toBe(2);
  await second.stop();
  expect(await first.spillKeys()).toEqual(before);
  events.clear();
  expect(await words.collect()).toEqual(['b', 'a']);
  expect(takeStartedTasks(events)).toEqual([[0]]);
});

test('the result is correct after spill keys are deleted externally', async () => {
  const { sc, spillKeys } = trackSpillKeys(() => createTestContext(SPILLING));
  const shuffled = sc.range(1000).repartition(2);
  await shuffled.count();
  await delMany(await spillKeys(), createStore('kindling/spill', 'entries'));
  expect(await shuffled.sum()).toBe(499_500);
});
