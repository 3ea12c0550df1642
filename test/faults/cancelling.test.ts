import { expect, test } from 'vitest';
import { closure, type SparkContext } from '../../src/index.ts';
import { runProgram } from '../../src/program/index.ts';
import { createTestContext, recordEvents } from '../test-context.ts';
import {
  pollValue,
  getRejection,
  createBlockingMapper,
  waitForEvent,
  SPILLING,
  takeStartedTasks,
  createHangingMapper,
  trackSpillKeys,
} from './probes.ts';

/** The result of `promise` if it settles before the next macrotask, which shows that it waited for no worker. */
const getImmediateResult = (promise: Promise<unknown>) =>
  Promise.race([promise, new Promise((resolve) => setTimeout(resolve, 0, 'still waiting'))]);

async function startEndlessJob(sc: SparkContext) {
  const { fn, started } = createHangingMapper(0);
  const failure = getRejection(sc.range(2).map(fn).count());
  await started;
  return { failure };
}

test('cancelAllJobs rejects an endless job and a queued one at once, and the next job runs', async () => {
  const sc = createTestContext({ workers: 1 });
  const { failure } = await startEndlessJob(sc);
  const queued = getRejection(sc.range(2).count());
  await waitForEvent(sc, ({ type }) => type === 'stageStart');
  sc.cancelAllJobs();
  expect(await getImmediateResult(Promise.all([failure, queued]))).toMatchObject(
    Array(2).fill({ code: 'JOB_CANCELLED' }),
  );
  expect(await sc.range(4).sum()).toBe(6);
});

test('stop rejects an endless job at once, and later jobs too', async () => {
  const sc = createTestContext();
  const { failure } = await startEndlessJob(sc);
  const stopped = sc.stop();
  expect(await getImmediateResult(failure)).toMatchObject({ code: 'CONTEXT_STOPPED' });
  await Promise.all([stopped, sc.stop()]);
  await expect(sc.range(2).count()).rejects.toMatchObject({ code: 'CONTEXT_STOPPED' });
});

test("aborting one program does not affect another's job", async () => {
  const sc = createTestContext();
  const events = recordEvents(sc);
  const { fn, reached, open } = createBlockingMapper(1);
  const other = sc.range(0, 3, 1, 1).map(fn).collect();
  await reached;

  const controller = new AbortController();
  const looping = Promise.withResolvers();
  const source = 'await sc.range(0, 1, 1, 1).foreach(() => { console.log("in"); while (true); })';
  const failure = getRejection(
    runProgram(source, { sc, signal: controller.signal, onOutput: looping.resolve }),
  );
  await looping.promise;
  controller.abort();
  expect(await getImmediateResult(failure)).toMatchObject({ name: 'AbortError', output: ['in'] });
  expect((await runProgram('await sc.range(0, 4, 1, 1).sum()', { sc })).value).toBe(6);

  open();
  expect(await other).toEqual([0, 1, 2]);
  expect(events('workerEnd')).toHaveLength(1);
  expect(takeStartedTasks(events)).toEqual([[0], [0], [0]]);
});

test('a cancelled save leaves no directory and no spill', async () => {
  const { sc, spillKeys } = trackSpillKeys(() => createTestContext({ ...SPILLING, workers: 1 }));
  const { fn, started } = createHangingMapper(99_999);
  const failure = getRejection(sc.range(100_000).map(fn).saveAsTextFile('out'));
  await started;
  expect(await spillKeys()).not.toEqual([]);
  sc.cancelAllJobs();
  expect((await failure).code).toBe('JOB_CANCELLED');
  await pollValue(spillKeys).toEqual([]);
  expect(await sc.fs.list()).toEqual([]);
});

/** An RDD of 0 to 7 in four partitions that counts its records. Its third partition blocks until `open` is called. */
function createBlockingSource(sc: SparkContext) {
  const computed = sc.accumulator(0);
  const { fn, ...control } = createBlockingMapper(4);
  const counting = closure(
    { computed },
    ({ computed }) =>
      (x: number) => (computed.add(1), x),
  );
  return { rdd: sc.range(0, 8, 1, 4).map(fn).map(counting), computed, ...control };
}

const SHARED = {
  shuffle: (rdd: any) => rdd.repartition(2),
  cache: (rdd: any) => rdd.persist('DISK_ONLY'),
  'memory cache': (rdd: any) => rdd.cache(),
};

test.each(Object.entries(SHARED))('concurrent jobs compute a shared %s once', async (_, share) => {
  const sc = createTestContext();
  const { rdd, computed, reached, open } = createBlockingSource(sc);
  const shared = share(rdd);
  const jobs = Promise.all([shared.sum(), shared.count(), shared.max()]);
  await reached;
  open();
  expect(await jobs).toEqual([28, 8, 7]);
  expect(computed.value).toBe(8);
});

test.each(Object.entries(SHARED))(
  'a job finishes a shared %s that a cancelled one began',
  async (_, share) => {
    const sc = createTestContext();
    const { rdd, reached, open } = createBlockingSource(sc);
    const shared = share(rdd);
    const program = sc.fork({});
    // A union belongs to the context that makes it.
    const failure = getRejection(program.union([program.emptyRDD(), shared]).count());
    await reached;
    const remainingJob = shared.sum();
    await waitForEvent(sc, ({ type }) => type === 'jobStart');
    program.cancelAllJobs();
    expect((await failure).code).toBe('JOB_CANCELLED');
    open();
    expect(await remainingJob).toBe(28);
  },
);

test('the map tasks that a cancelled job finished are not run again', async () => {
  const sc = createTestContext({ workers: 1 });
  const events = recordEvents(sc);
  const { rdd, computed, reached, open } = createBlockingSource(sc);
  const shuffled = rdd.repartition(1);
  const failure = getRejection(shuffled.count());
  await reached;
  sc.cancelAllJobs();
  await failure;
  open();
  events.clear();
  expect(await shuffled.sum()).toBe(28);
  expect(takeStartedTasks(events)).toEqual([[2, 3], [0]]);
  expect(computed.value).toBe(8);
});

test('unpersist during a job does not change the result, and frees all blocks', async () => {
  const sc = createTestContext();
  const events = recordEvents(sc);
  const { rdd, reached, open } = createBlockingSource(sc);
  const job = rdd.cache().sum();
  await reached;
  rdd.unpersist();
  open();
  expect(await job).toBe(28);
  expect(events('memory').at(-1)).toMatchObject({ memoryBytes: 0, diskBytes: 0 });
});
