import { expect, onTestFinished, test, vi } from 'vitest';
import { closure } from '../../src/index.ts';
import { createTestContext, recordEvents } from '../test-context.ts';

function createObservedContext() {
  const sc = createTestContext();
  const events = recordEvents(sc);
  /** The number of tasks in each stage that an action ran. */
  const countTasksByStage = async (action) => {
    events.clear();
    await action();
    const started = events('taskStart');
    return events('stageStart').map(
      ({ stageId }) => started.filter((task) => task.stageId === stageId).length,
    );
  };
  const createPairs = (partitions) => sc.range(0, 12, 1, partitions).map((x) => [x % 6, x]);
  return { sc, events, tasksOf: countTasksByStage, pairs: createPairs };
}

test('transformations run nothing', async () => {
  const { sc, events, pairs: createPairs } = createObservedContext();
  createPairs(3).sortByKey().zipWithIndex().join(sc.textFile('missing').keyBy(String)).cache().checkpoint();
  await sc.range(1).count();
  expect(events('jobStart').map(({ action }) => action)).toEqual(['count']);
});

test('narrow steps share one stage, and each shuffle adds one', async () => {
  const { tasksOf: countTasksByStage, pairs: createPairs } = createObservedContext();
  expect(await countTasksByStage(() => createPairs(3).filter(Boolean).values().glom().count())).toEqual([3]);
  expect(
    await countTasksByStage(() => createPairs(3).reduceByKey(Math.max, 4).repartition(5).count()),
  ).toEqual([3, 4, 5]);
});

test('a later action reuses shuffle output', async () => {
  const { events, tasksOf: countTasksByStage, pairs: createPairs } = createObservedContext();
  const largest = createPairs(3).reduceByKey(Math.max, 2);
  expect(await countTasksByStage(() => largest.count())).toEqual([3, 2]);
  expect(await countTasksByStage(() => largest.values().sum())).toEqual([2]);
  expect(events('jobStart')[0].stages).toMatchObject([
    { kind: 'shuffle', name: 'reduceByKey', skipped: true },
    { kind: 'result', name: 'sum', skipped: false },
  ]);
});

test('a cached RDD is computed once, and its tasks run on the workers that cache it', async () => {
  const { sc, events, tasksOf: countTasksByStage } = createObservedContext();
  const calls = sc.accumulator(0);
  const counted = closure(
    { calls },
    ({ calls }) =>
      (x) => (calls.add(1), x),
  );
  const cached = sc.range(0, 12, 1, 6).map(counted).cache();
  const getWorkerByPartition = (type) =>
    Object.fromEntries(events(type).map((event) => [event.partition, event.workerId]));

  expect(await countTasksByStage(() => cached.count())).toEqual([6]);
  const cacheLocations = getWorkerByPartition('cacheAdd');
  expect(await countTasksByStage(() => cached.sum())).toEqual([6]);
  expect(getWorkerByPartition('taskStart')).toEqual(cacheLocations);
  expect(calls.value).toBe(12);

  await cached.unpersist().count();
  expect(events('cacheDrop')).toHaveLength(6);
  expect(calls.value).toBe(24);
});

test('a join shuffles only the sides that lack its partitioner', async () => {
  const { tasksOf: countTasksByStage, pairs: createPairs } = createObservedContext();
  const [left, right] = [createPairs(2).partitionBy(4), createPairs(3).partitionBy(4)];
  await Promise.all([left.count(), right.count()]);
  expect(await countTasksByStage(() => left.join(right.mapValues(String)).groupByKey().count())).toEqual([4]);
  expect(await countTasksByStage(() => left.join(createPairs(3)).count())).toEqual([3, 4]);
  expect(
    await countTasksByStage(() =>
      left
        .map((pair) => pair)
        .join(right)
        .count(),
    ),
  ).toEqual([4, 4]);
});

test('take, first and isEmpty read one partition if it is enough', async () => {
  const { tasksOf: countTasksByStage, pairs: createPairs } = createObservedContext();
  expect(await countTasksByStage(() => createPairs(6).take(1))).toEqual([1]);
  expect(await countTasksByStage(() => createPairs(6).first())).toEqual([1]);
  expect(await countTasksByStage(() => createPairs(6).isEmpty())).toEqual([1]);
  expect(await countTasksByStage(() => createPairs(6).take(3))).toEqual([1, 1]);
  expect(await countTasksByStage(() => createPairs(6).take(0))).toEqual([]);
});

test('lookup reads one partition with any partitioner, and all without one', async () => {
  const { tasksOf: countTasksByStage, pairs: createPairs } = createObservedContext();
  for (const partitioned of [
    createPairs(2).partitionBy(4),
    createPairs(2).partitionBy(4, (key) => -key),
    createPairs(2).sortByKey(false, 4),
  ]) {
    await partitioned.count();
    expect(await countTasksByStage(async () => expect(await partitioned.lookup(5)).toEqual([5, 11]))).toEqual(
      [1],
    );
  }
  expect(await countTasksByStage(() => createPairs(4).lookup(5))).toEqual([4]);
});

test('a checkpoint is completed by any action, truncates the lineage and survives worker loss', async () => {
  const { sc, events, tasksOf: countTasksByStage, pairs: createPairs } = createObservedContext();
  const saved = createPairs(3).reduceByKey(Math.max, 2).checkpoint();
  await saved.first();
  expect(saved.isCheckpointed()).toBe(true);
  expect(await saved.toDebugString()).toBe(`(2) RDD[${saved.id}] at reduceByKey [checkpointed]`);

  await Promise.all([sc.killExecutor(0), sc.killExecutor(1)]);
  expect(await countTasksByStage(async () => expect(await saved.values().sum()).toBe(51))).toEqual([2]);
  expect(events('jobStart')[0].stages).toHaveLength(1);
});

test('a sort samples its keys once', async () => {
  const { tasksOf: countTasksByStage, pairs: createPairs } = createObservedContext();
  const sorted = createPairs(3).sortByKey(true, 2);
  expect(await countTasksByStage(() => sorted.collect())).toEqual([3, 3, 2]);
  expect(await countTasksByStage(() => sorted.collect())).toEqual([2]);
});

test("a function is sent to a worker once for consecutive tasks, and each task gets its own action's variables", async () => {
  const sc = createTestContext({ workers: 1 });
  const state = { next: 10 };
  const numbered = sc.range(0, 4, 1, 4).map(
    closure(
      { state },
      ({ state }) =>
        (x: number) =>
          x + state.next++,
    ),
  );
  const posted = vi.spyOn(Worker.prototype, 'postMessage');
  onTestFinished(() => posted.mockRestore());
  expect(await numbered.collect()).toEqual([10, 11, 12, 13]);
  const tasks = posted.mock.calls
    .map(([message]) => message.argumentList[0].value)
    .filter((sent) => sent.functions);
  expect(tasks.map(({ functions }) => functions.sharedGraph !== 'previous')).toEqual([
    true,
    false,
    false,
    false,
  ]);

  const earlier = numbered.collect();
  state.next = 20;
  expect(await Promise.all([earlier, numbered.collect()])).toEqual([
    [10, 11, 12, 13],
    [20, 21, 22, 23],
  ]);
});
