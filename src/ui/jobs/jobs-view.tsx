import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Activity } from '../activity/activity.ts';
import { useActivity } from '../activity/use-activity.ts';
import { JobList } from './job-list.tsx';
import { Storage, Totals } from './summary.tsx';
import { Timeline } from './timeline.tsx';

const TICK_MS = 100;

export interface JobsViewProps {
  activity: Activity;
  onKillWorker: (id: number) => void;
}

/** Returns the current time, and rerenders periodically while `isTicking`, because a running task sends no events. */
function useNow(isTicking: boolean): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (!isTicking) return undefined;
    const timer = setInterval(() => setTick((tick) => tick + 1), TICK_MS);
    return () => clearInterval(timer);
  }, [isTicking]);
  return Date.now();
}

/** Jobs, stages and tasks as they run, with each worker's timeline and the memory in use. */
export function JobsView({ activity, onKillWorker }: JobsViewProps): JSX.Element {
  useActivity(activity);
  const { jobs, rdds, cluster } = activity;
  const now = useNow([...jobs.byId.values()].some(({ status }) => status === 'running'));
  const hasJobs = jobs.byId.size > 0;
  return (
    <div class="k-jobs">
      {hasJobs ? (
        <Totals jobs={jobs} />
      ) : (
        <p class="k-jobs-empty">
          No jobs yet. An action such as <code>collect</code> or <code>count</code> starts one.
        </p>
      )}
      <Timeline jobs={jobs} workerIds={cluster.workerIds} now={now} onKillWorker={onKillWorker} />
      {hasJobs && <JobList key={activity.runCount} jobs={jobs} rdds={rdds} now={now} />}
      <Storage rdds={rdds} memory={cluster.memory} />
    </div>
  );
}
