import { expect, test } from 'vitest';
import type { RDD } from '../../src/index.ts';
import { MAX_JOBS, MAX_TASKS } from '../../src/ui/activity/job-log.ts';
import { JobsView } from '../../src/ui/jobs/jobs-view.tsx';
import { getLessonSource, mountView } from './mount-view.ts';

async function mountJobs(options = {}) {
  const view = await mountView(JobsView, { onKillWorker: (id) => void view.sc.killExecutor(id) }, options);
  const getTotals = () => {
    const values = view.getTexts('dd');
    return Object.fromEntries(view.getTexts('dt').map((name, i) => [name, values[i]]));
  };
  const getStatuses = (selector: string) => view.queryAll(selector).map(({ dataset }) => dataset.status);
  return { ...view, getTotals, getStatuses };
}

test('jobs, stages and tasks are listed, with a skipped stage and the shuffle', async () => {
  const view = await mountJobs();
  await view.run(getLessonSource('narrow-or-wide'));
  expect(view.getTotals()).toMatchObject({ Jobs: '2', Tasks: '9', 'Records shuffled': '8', Spilled: '0 B' });
  expect(view.getStatuses('.k-jobs-stage')).toEqual(['succeeded', 'succeeded', 'skipped', 'succeeded']);
  expect(view.getTexts('.k-jobs-stage code')[0]).toBe('range → filter → map → shuffle for reduceByKey');
  expect(view.queryAll('.k-jobs-task')).toHaveLength(9);
  view.queryAll('.k-jobs-stage button')[0].click();
  await expect.poll(() => view.getTexts('.k-jobs-stage td:first-child').sort()).toEqual(['0', '1', '2']);
  await view.expectAccessible();
});

test('a running job shows progress, and Kill causes a task retry', async () => {
  const view = await mountJobs({ workers: 1 });
  const running = view.run('sc.range(0, 2, 1, 2).foreach((n) => { while (n === 1); })').catch(() => {});
  await expect
    .poll(() => view.getStatuses('.k-jobs-task'), { timeout: 20_000 })
    .toEqual(['succeeded', 'running']);
  expect(view.queryAll('[role="progressbar"]')[0].ariaValueNow).toBe('50');
  view.queryAll('[aria-label="Kill worker 0"]')[0].click();
  await expect
    .poll(() => view.getStatuses('.k-jobs-task'), { timeout: 20_000 })
    .toEqual(['succeeded', 'lost', 'running']);
  expect(view.queryAll('.k-jobs-worker-exit')).toHaveLength(1);
  expect(view.getTexts('.k-jobs-stage .k-jobs-note')).toEqual(['1 task lost with a worker']);
  await view.expectAccessible();
  view.sc.cancelAllJobs();
  await running;
  await expect.poll(() => view.getStatuses('.k-jobs-job, .k-jobs-stage')).toEqual(['cancelled', 'cancelled']);
});

test('spilled bytes and cache usage are displayed', async () => {
  const view = await mountJobs({ memoryBytes: 2 ** 20 });
  await view.run(getLessonSource('spill'));
  expect(view.getTotals().Spilled).toMatch(/^[\d.,]+ [KM]iB$/);
  expect(view.getTexts('.k-jobs-job .k-jobs-name')[0]).toContain('a first pass for sortByKey');
  const { value: cached } = await view.run(`${getLessonSource('caching')}; squares`);
  expect(view.getTexts('.k-jobs-storage td').slice(0, 2)).toEqual(['map, line 4', '2 of 2']);
  expect(view.getTexts('.k-jobs-storage .k-jobs-note')[0]).toContain('of the 1 MiB memory budget');
  (cached as RDD<number>).unpersist();
  await expect.poll(() => view.getTexts('.k-jobs-storage td')[1]).toBe('0 of 2');
});

test('a failed job shows its error as text', async () => {
  const view = await mountJobs();
  await expect(view.run("sc.range(2).foreach(() => { throw new Error('<i>no</i>'); })")).rejects.toThrow();
  expect(view.getStatuses('.k-jobs-job')).toEqual(['failed']);
  expect(view.getTexts('.k-jobs-error')[0]).toContain('<i>no</i>');
  await view.expectAccessible();
});

test(
  'a long run evicts old jobs and tasks but retains totals, and workers persist across runs',
  { timeout: 180_000 },
  async () => {
    const view = await mountJobs({ workers: 1 });
    await view.run(
      'for (let i = 0; i < 15; i++) await Promise.all(Array.from({ length: 20 }, () => sc.range(0, 4, 1, 4).count()))',
    );
    expect(view.getTotals()).toMatchObject({ Jobs: '300', Tasks: '1,200' });
    expect(view.activity.jobs.byId.size).toBe(MAX_JOBS);
    expect(view.queryAll('.k-jobs-task')).toHaveLength(MAX_TASKS);
    expect(view.queryAll('.k-jobs-job')).toHaveLength(20);
    await view.run('');
    expect(view.queryAll('.k-jobs-job, .k-jobs-task')).toEqual([]);
    expect(view.queryAll('.k-jobs-worker')).toHaveLength(1);
  },
);
