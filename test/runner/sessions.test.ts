import { expect, onTestFinished, test } from 'vitest';
import { SparkContext } from '../../src/index.ts';
import type { SchedulerSession } from '../../src/scheduler/session.ts';
import { MemoryFileStore } from '../../src/storage/memory-files.ts';
import { createHangingMapper, getRejection } from '../faults/probes.ts';
import { createTestContext, recordEvents } from '../test-context.ts';

function openContext(host: SparkContext, files?: MemoryFileStore) {
  const { scheduler } = host.engine as SchedulerSession;
  const sc = SparkContext.fromEngine(scheduler.openSession(files), { trace: true, defaultParallelism: 1 });
  onTestFinished(() => sc.stop());
  return sc;
}

test('sessions with equal RDD ids have separate job ids, events and previews, and share worker and memory events', async () => {
  const host = createTestContext({ workers: 1, trace: true });
  const contexts = [openContext(host), openContext(host)];
  const [getHostEvents, getEvents] = [host, contexts[0]].map(recordEvents);
  const sources = [contexts[0].parallelize(['a', 'b']), contexts[1].parallelize(['b', 'a'])];
  const shuffled = sources.map((rdd) => rdd.repartition(1));
  for (const rdd of shuffled) await rdd.count();
  getEvents.clear();
  await shuffled[0].count();

  expect(getEvents('jobStart')).toMatchObject([{ jobId: 1, stages: [{ stageId: 2 }, { stageId: 3 }] }]);
  const { preview } = getEvents('partitionTrace').at(-1)!;
  expect(preview.find(({ text }) => text === "'a'")!.from).toEqual([{ rddId: 0, partition: 0, index: 0 }]);
  expect([getHostEvents('jobStart'), getHostEvents('rddCreate')]).toEqual([[], []]);
  expect(getHostEvents('workerStart')).toHaveLength(1);
  expect(getHostEvents('memory').at(-1)!.memoryBytes).toBeGreaterThan(0);
});

test('closing a session cancels its jobs and frees its data, and later jobs fail', async () => {
  const host = createTestContext({ workers: 1 });
  const getHostEvents = recordEvents(host);
  const sc = openContext(host);
  await sc.range(1000).persist('DISK_ONLY').repartition(2).count();
  const { fn, started } = createHangingMapper(0);
  const rejection = getRejection(sc.range(1).map(fn).count());
  await started;
  expect(getHostEvents('memory').at(-1)!.diskBytes).toBeGreaterThan(0);

  await sc.engine.close();
  expect((await rejection).code).toBe('JOB_CANCELLED');
  expect(getHostEvents('memory').at(-1)).toMatchObject({ memoryBytes: 0, diskBytes: 0 });
  expect((await getRejection(sc.range(1).count())).code).toBe('CONTEXT_STOPPED');
  expect(await host.range(4).sum()).toBe(6);

  await host.stop();
  expect((await getRejection(openContext(host).range(1).count())).code).toBe('CONTEXT_STOPPED');
});

test('a session with its own file store saves there', async () => {
  const host = createTestContext({ workers: 1 });
  const sc = openContext(host, new MemoryFileStore());
  await sc.range(2).saveAsTextFile('out');
  expect(await sc.textFile('out').collect()).toEqual(['0', '1']);
  expect(await host.fs.list()).toEqual([]);
});
