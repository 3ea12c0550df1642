import { expect, onTestFinished, test, vi } from 'vitest';
import { closure, TaskContext } from '../../src/index.ts';
import { LIMITS } from '../../src/plan/limits.ts';
import { createTestContext, recordEvents } from '../test-context.ts';
import {
  pollValue,
  getRejection,
  SPILLING,
  takeStartedTasks,
  createHangingMapper,
  trackSpillKeys,
} from './probes.ts';

test('a killed worker is replaced, and only its running task is run again', async () => {
  const sc = createTestContext({ workers: 1 });
  const events = recordEvents(sc);
  const { fn, started } = createHangingMapper(5);
  const job = sc.range(0, 8, 1, 4).map(fn).collect();
  await started;
  expect(await sc.killExecutor(0)).toBe(true);
  expect(await job).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(events('workerStart')).toHaveLength(2);
  expect(events('taskEnd').filter(({ status }) => status === 'lost')).toMatchObject([{ partition: 2 }]);
  expect(takeStartedTasks(events)).toEqual([[0, 1, 2, 2, 3]]);
  expect(await sc.killExecutor(7)).toBe(false);
});

test('only the cached partitions of a killed worker are recomputed', async () => {
  const sc = createTestContext();
  const events = recordEvents(sc);
  const computed = sc.accumulator(0);
  const counting = closure(
    { computed },
    ({ computed }) =>
      (x: number) => (computed.add(1), x),
  );
  const cached = sc.range(0, 8, 1, 8).map(counting).cache();
  await cached.count();
  const { workerId } = events('cacheAdd')[0];
  const lostBlocks = events('cacheAdd').filter((event) => event.workerId === workerId);
  events.clear();

  await sc.killExecutor(workerId!);
  expect(await cached.sum()).toBe(28);
  expect(computed.value).toBe(8 + lostBlocks.length);
  const getPartitions = (list: { partition: number }[]) => list.map(({ partition }) => partition).sort();
  expect(getPartitions(events('cacheAdd'))).toEqual(getPartitions(lostBlocks));
});

test.each([
  ['in memory', {}],
  ['on disk', SPILLING],
])('shuffle output and checkpoints %s outlive every worker', async (_, options) => {
  const sc = createTestContext(options);
  const events = recordEvents(sc);
  const sums = sc
    .range(100)
    .map((x) => [x % 2, x])
    .reduceByKey((a, b) => a + b);
  const saved = sc.range(4);
  saved.checkpoint();
  await Promise.all([sums.count(), saved.count()]);
  await Promise.all([sc.killExecutor(0), sc.killExecutor(1)]);
  events.clear();
  expect(await sums.values().collect()).toEqual([2450, 2500]);
  expect(takeStartedTasks(events)).toEqual([[0, 1]]);
  expect(await saved.collect()).toEqual([0, 1, 2, 3]);
});

test('a retried task counts once in accumulators, output and saved files, and leaves no spill', async () => {
  const { sc: host, spillKeys } = trackSpillKeys(() => createTestContext({ ...SPILLING, workers: 1 }));
  const printed: string[] = [];
  const sc = host.fork({ print: (line) => printed.push(line) });
  const events = recordEvents(sc);
  const [seen, offset] = [sc.accumulator(0), sc.broadcast(0)];
  const { fn, started } = createHangingMapper(99_999);
  const observe = closure({ seen, offset }, ({ seen, offset }) => (x: number) => {
    seen.add(1);
    if (x % 25_000 === 0) console.log(x);
    return x + offset.value;
  });
  const job = sc.range(100_000).map(observe).map(fn).saveAsTextFile('out');
  await started;
  await pollValue(() => events('spill').some(({ partition }) => partition === 1)).toBe(true);
  await sc.killExecutor(0);
  await job;

  expect(seen.value).toBe(100_000);
  expect(printed).toEqual(['0', '25000', '50000', '75000']);
  const lines = await sc.textFile('out').collect();
  expect(lines.join()).toBe(Array.from({ length: 100_000 }, (_, i) => i).join());
  await pollValue(spillKeys).toEqual([]);
});

test('a worker that exits without an event is detected', async () => {
  const sc = createTestContext({ workers: 1 });
  const events = recordEvents(sc);
  const { fn, started } = createHangingMapper(1);
  const posted = vi.spyOn(Worker.prototype, 'postMessage');
  const job = sc.range(2).map(fn).collect();
  await started;
  (posted.mock.contexts[0] as Worker).terminate();
  posted.mockRestore();
  expect(await job).toEqual([0, 1]);
  expect(takeStartedTasks(events)).toEqual([[0, 1, 1]]);
});

test('retries are bounded when a task repeatedly closes its worker', async () => {
  const sc = createTestContext({ workers: 1 });
  const events = recordEvents(sc);
  const error = await getRejection(sc.range(0, 1, 1, 1).foreach(() => globalThis.close()));
  expect(error).toMatchObject({
    code: 'WORKER_LOST',
    partition: 0,
    message: expect.stringMatching(/closed it/),
  });
  expect(events('taskStart')).toHaveLength(LIMITS.taskAttempts);
  expect(await sc.range(3).count()).toBe(3);
});

test('a function that throws is not retried', async () => {
  const sc = createTestContext();
  const events = recordEvents(sc);
  const fail = closure({ TaskContext }, ({ TaskContext }) => () => {
    throw new Error(`attempt ${TaskContext.get()!.attemptNumber()}`);
  });
  expect((await getRejection(sc.range(0, 1, 1, 1).foreach(fail))).message).toMatch('attempt 0');
  expect(takeStartedTasks(events)).toEqual([[0]]);
});

test('a worker killed while it starts is replaced', async () => {
  const sc = createTestContext({ workers: 1 });
  const killed: Promise<boolean>[] = [];
  sc.subscribe(({ type }) => type === 'stageStart' && killed.push(sc.killExecutor(0)));
  expect(await sc.range(5).sum()).toBe(10);
  expect(await Promise.all(killed)).toEqual([true]);
});

const createScriptUrl = (source: string) =>
  URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));

test.each([
  ['is missing', () => '/no-such-worker.js', /blocked or not found|SyntaxError/],
  ['throws', () => createScriptUrl('throw new Error("broken on load")'), /broken on load/],
])('every job rejects with the cause and the fix if the worker script %s', async (_, url, cause) => {
  const sc = createTestContext({ workerUrl: url() });
  for (let round = 0; round < 2; round++) {
    for (const error of await Promise.all([
      getRejection(sc.range(4).count()),
      getRejection(sc.range(4).sum()),
    ])) {
      expect(error.code).toBe('WORKER_UNAVAILABLE');
      expect(error.message).toMatch(cause);
      expect(error.message).toMatch('dist/worker.js');
    }
  }
});

test('a task runs when its preferred worker changes while it waits for a cache', async () => {
  const sc = createTestContext({ workers: 3 });
  const startedWorkers = new Set();
  sc.subscribe((event) => event.type === 'workerStart' && startedWorkers.add(event.workerId));
  await sc.range(0, 3, 1, 3).count();
  await expect.poll(() => startedWorkers.size, { timeout: 20_000 }).toBe(3);
  const [left, right] = [1, 2].map((value) => sc.parallelize([value], 1).cache());
  await Promise.all([sc.parallelize([0], 1).count(), right.count()]);
  expect(await Promise.all([left.count(), left.zip(right).collect()])).toEqual([1, [[1, 2]]]);
});

test('a task that cannot be sent fails its job, and the next job sends its functions again', async () => {
  const sc = createTestContext({ workers: 1 });
  await sc.range(1).count();
  const postMessage = vi.spyOn(Worker.prototype, 'postMessage').mockImplementationOnce(() => {
    throw new DOMException('Out of memory.', 'DataCloneError');
  });
  onTestFinished(() => postMessage.mockRestore());
  const doubled = sc.range(3).map((x) => x * 2);
  await expect(doubled.sum()).rejects.toThrow('Out of memory');
  expect(await doubled.sum()).toBe(6);
});
