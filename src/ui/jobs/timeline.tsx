import type { JSX } from 'preact';
import type { JobLog, Task } from '../activity/job-log.ts';
import { formatCountWithNoun, formatCount, formatDuration, getSeriesColor } from '../activity/format.ts';

/** A bar that spans a smaller fraction of the timeline is too narrow for a label. */
const MIN_LABELED_FRACTION = 0.02;

interface TimelineProps {
  jobs: JobLog;
  workerIds: ReadonlySet<number>;
  now: number;
  onKillWorker: (id: number) => void;
}

/** One row per worker and one bar per task, colored by stage. */
export function Timeline({ jobs, workerIds, now, onKillWorker }: TimelineProps): JSX.Element | null {
  const { tasks, workerExits, totals } = jobs;
  const ids = [...new Set([...workerIds, ...tasks.map(({ workerId }) => workerId)])].sort((a, b) => a - b);
  if (ids.length === 0) return null;
  const startTime = tasks[0]?.startTime ?? now;
  const duration = Math.max(1, ...tasks.map(({ endTime = now }) => endTime - startTime));
  const getFractionAt = (time: number): number => Math.min((time - startTime) / duration, 1);

  return (
    <div class="k-jobs-timeline">
      <p class="k-jobs-heading">Workers</p>
      {ids.map((id) => {
        const workerTasks = tasks.filter(({ workerId }) => workerId === id);
        const exits = workerExits.filter(({ workerId, time }) => workerId === id && time >= startTime);
        const exitText = exits.length > 0 ? `, ended ${formatCountWithNoun(exits.length, 'time')}` : '';
        return (
          <div class="k-jobs-worker" key={id}>
            <span>Worker {id}</span>
            <div
              class="k-jobs-track"
              role="img"
              aria-label={`${formatCountWithNoun(workerTasks.length, 'task')}${exitText}`}
            >
              {workerTasks.map((task, i) => (
                <TaskBar
                  key={i}
                  task={task}
                  from={getFractionAt(task.startTime)}
                  to={getFractionAt(task.endTime ?? now)}
                  now={now}
                />
              ))}
              {exits.map(({ time, reason }, i) => (
                <span
                  key={`end ${i}`}
                  class="k-jobs-worker-exit"
                  style={{ left: toPercent(getFractionAt(time)) }}
                  title={reason}
                />
              ))}
            </div>
            <button
              type="button"
              class="k-jobs-button"
              aria-label={`Kill worker ${id}`}
              aria-disabled={!workerIds.has(id)}
              onClick={() => workerIds.has(id) && onKillWorker(id)}
            >
              Kill
            </button>
          </div>
        );
      })}
      {tasks.length > 0 && (
        <div class="k-jobs-axis" aria-hidden="true">
          <span>0</span>
          <span>{formatDuration(duration / 2)}</span>
          <span>{formatDuration(duration)}</span>
        </div>
      )}
      {tasks.length > 0 && (
        <p class="k-jobs-note">
          Each bar is a task, in the colour of its stage. 1.0 is stage 1, partition 0.
          {workerExits.length > 0 &&
            ' A red pin shows where a worker ended, and stripes show work that was lost.'}
          {totals.tasks > tasks.length && ` These are the last ${formatCount(tasks.length)} tasks.`}
        </p>
      )}
    </div>
  );
}

const toPercent = (fraction: number): string => `${(fraction * 100).toFixed(2)}%`;

function TaskBar({
  task,
  from,
  to,
  now,
}: {
  task: Task;
  from: number;
  to: number;
  now: number;
}): JSX.Element {
  const { stageId, partition, status, startTime, endTime = now } = task;
  return (
    <span
      class="k-jobs-task"
      data-status={status}
      style={{ left: toPercent(from), width: toPercent(to - from), '--k-tint': getSeriesColor(stageId) }}
      title={`Stage ${stageId}, partition ${partition}: ${status}, ${formatDuration(endTime - startTime)}`}
    >
      {to - from >= MIN_LABELED_FRACTION && <span>{`${stageId}.${partition}`}</span>}
    </span>
  );
}
