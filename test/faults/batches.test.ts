import { expect, onTestFinished, test, vi } from 'vitest';
import { closure, type SparkContext, type SparkEvent, TaskContext } from '../../src/index.ts';
import { BatchSizer } from '../../src/scheduler/batch-sizer.ts';
import { createTestContext, recordEvents } from '../test-context.ts';
import { createHangingMapper, getRejection } from './probes.ts';

const PARTITION_COUNT = 300;
const NUMBERS = Array.from({ length: PARTITION_COUNT }, (_, i) => i);
const createNumbers = (sc: SparkContext) => sc.range(0, PARTITION_COUNT, 1, PARTITION_COUNT);

/** Returns a function that checks that each worker's task events are pairs of a start and the same task's end. */
function trackTaskEvents(sc: SparkContext): () => void {
  const events: (SparkEvent & { type: 'taskStart' | 'taskEnd' })[] = [];
  sc.subscribe((event) => (event.type === 'taskStart' || event.type === 'taskEnd') && events.push(event));
  return () => {
    for (const workerEvents of Map.groupBy(events, ({ workerId }) => workerId).values()) {
      const partitions = workerEvents.filter((_, i) => i % 2 === 0).map(({ partition }) => partition);
      expect(workerEvents.map(({ type, partition }) => `${type} ${partition}`)).toEqual(
        partitions.flatMap((partition) => [`taskStart ${partition}`, `taskEnd ${partition}`]),
      );
    }
  };
}

test('a batch is sized by the duration of its kind of task, and by the pending tasks of each worker', () => {
  const sizer = new BatchSizer();
  for (let i = 0; i < 50; i++) {
    sizer.addDuration('short', 0.1);
    sizer.addDuration('medium', 1.9);
    sizer.addDuration('long', 30);
  }
  const getSizes = (pendingCount: number) =>
    ['short', 'medium', 'long', 'unknown'].map((taskKind) => sizer.getBatchSize(taskKind, pendingCount, 2));
  expect(getSizes(1000)).toEqual([64, 4, 1, 1]);
  expect(getSizes(120)).toEqual([20, 4, 1, 1]);
  expect(getSizes(2)).toEqual([2, 1, 1, 1]);
});

test('batched tasks run once each and print in order, also when a long one ends its batch early', async () => {
  const host = createTestContext();
  const printed: [string, number | undefined][] = [];
  const sc = host.fork({ print: (line, partition) => printed.push([line, partition]) });
  const expectPairedEvents = trackTaskEvents(sc);
  const seen = sc.accumulator(0);
  const posted = vi.spyOn(Worker.prototype, 'postMessage');
  onTestFinished(() => posted.mockRestore());
  const visit = closure({ seen }, ({ seen }) => (x: number) => {
    seen.add(1);
    if (x % 50 === 0) console.log(x);
    if (x === 150) for (const end = performance.now() + 30; performance.now() < end;);
    return x;
  });
  expect(await createNumbers(sc).map(visit).cache().collect()).toEqual(NUMBERS);
  expect(posted.mock.calls.length).toBeLessThan(PARTITION_COUNT);
  expect(seen.value).toBe(PARTITION_COUNT);
  expect(printed).toEqual([0, 50, 100, 150, 200, 250].map((x) => [String(x), x]));
  expectPairedEvents();
});

test('a task that throws or closes its worker in a batch is the one that is reported', async () => {
  const sc = createTestContext({ workers: 1 });
  const events = recordEvents(sc);
  const expectPairedEvents = trackTaskEvents(sc);
  const close = closure({ TaskContext }, ({ TaskContext }) => (x: number) => {
    if (x === 200 && TaskContext.get()!.attemptNumber() === 0) globalThis.close();
    return x;
  });
  expect(await createNumbers(sc).map(close).collect()).toEqual(NUMBERS);
  const failing = createNumbers(sc).map((x) => (x === 201 ? JSON.parse('') : x));
  expect(await getRejection(failing.count())).toMatchObject({ partition: 201 });
  expect(events('taskEnd').filter(({ status }) => status !== 'succeeded')).toMatchObject([
    { status: 'lost', partition: 200 },
    { status: 'failed', partition: 201 },
  ]);
  expectPairedEvents();
});

test('cancellation ends a task that hangs in a batch', async () => {
  const sc = createTestContext({ workers: 1 });
  const expectPairedEvents = trackTaskEvents(sc);
  const { fn, started } = createHangingMapper(200);
  const rejection = getRejection(createNumbers(sc).map(fn).count());
  await started;
  sc.cancelAllJobs();
  expect(await rejection).toMatchObject({ name: 'CancelledError' });
  expect(await sc.range(3).sum()).toBe(3);
  expectPairedEvents();
});
