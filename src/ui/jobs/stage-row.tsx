import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { TaskMetrics } from '../../index.ts';
import type { Stage, Task } from '../activity/job-log.ts';
import {
  formatCountWithNoun,
  formatBytes,
  formatCount,
  formatDuration,
  getSeriesColor,
} from '../activity/format.ts';
import type { RddGraph } from '../activity/rdd-graph.ts';

const MAX_STEPS = 8;
const MAX_TASK_ROWS = 200;

interface StageRowProps {
  stage: Stage;
  /** The tasks of all stages. */
  tasks: Task[];
  rdds: RddGraph;
  now: number;
}

/** One stage's progress and metrics. Expands to a table of its tasks. */
export function StageRow({ stage, tasks, rdds, now }: StageRowProps): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const {
    stageId,
    status,
    numTasks,
    succeededTaskCount,
    runningTaskCount,
    lostTaskCount,
    startTime,
    endTime = now,
  } = stage;
  const steps = rdds
    .findRdds(stage.rddIds.slice(-MAX_STEPS))
    .map(({ operator, cached }) => (cached.size > 0 ? `${operator} (cached)` : operator));
  if (stage.rddIds.length > steps.length && steps.length > 0) steps.unshift('…');
  steps.push(stage.kind === 'shuffle' ? `shuffle for ${stage.name}` : stage.name);
  const details = [
    ...(status === 'skipped'
      ? ['Its output is already in a shuffle or a cache.']
      : describeMetrics(stage.metrics)),
    ...(lostTaskCount > 0 ? [`${formatCountWithNoun(lostTaskCount, 'task')} lost with a worker`] : []),
  ];
  const toPercent = (count: number): string => `${(count / Math.max(numTasks, 1)) * 100}%`;
  return (
    <div class="k-jobs-stage" data-status={status} style={{ '--k-tint': getSeriesColor(stageId) }}>
      <button type="button" class="k-jobs-toggle" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span class="k-jobs-name">
          <b>Stage {stageId}</b> <code>{steps.join(' → ')}</code>
        </span>
        {status !== 'skipped' && (
          <span class="k-jobs-details">
            {formatCount(succeededTaskCount)}/{formatCountWithNoun(numTasks, 'task')}
            {startTime !== undefined && ` · ${formatDuration(endTime - startTime)}`}
          </span>
        )}
        {status !== 'succeeded' && (
          <span class="k-jobs-status" data-status={status}>
            {status}
          </span>
        )}
      </button>
      {status !== 'skipped' && (
        <div class="k-jobs-bar" aria-hidden="true">
          <span style={{ width: toPercent(succeededTaskCount) }} />
          {runningTaskCount > 0 && (
            <span class="k-jobs-running" style={{ width: toPercent(runningTaskCount) }} />
          )}
        </div>
      )}
      {details.length > 0 && <p class="k-jobs-note">{details.join(' · ')}</p>}
      {isOpen && <TaskTable tasks={tasks.filter((task) => task.stageId === stageId)} now={now} />}
    </div>
  );
}

function describeMetrics({
  shuffleReadBytes,
  shuffleWriteBytes,
  shuffleWriteRecords,
  spilledBytes,
}: TaskMetrics): string[] {
  return [
    shuffleReadBytes > 0 && `Shuffle read ${formatBytes(shuffleReadBytes)}`,
    shuffleWriteBytes > 0 &&
      `Shuffle write ${formatCountWithNoun(shuffleWriteRecords, 'record')}, ${formatBytes(shuffleWriteBytes)}`,
    spilledBytes > 0 && `Spilled ${formatBytes(spilledBytes)}`,
  ].filter((detail) => detail !== false);
}

function TaskTable({ tasks, now }: { tasks: Task[]; now: number }): JSX.Element {
  if (tasks.length === 0) return <p class="k-jobs-note">No tasks on record.</p>;
  return (
    <table class="k-jobs-table">
      {tasks.length > MAX_TASK_ROWS && <caption>The last {MAX_TASK_ROWS} tasks</caption>}
      <thead>
        <tr>
          <th>Partition</th>
          <th>Worker</th>
          <th>Status</th>
          <th>Time</th>
          <th>Data</th>
        </tr>
      </thead>
      <tbody>
        {tasks
          .slice(-MAX_TASK_ROWS)
          .map(({ partition, attempt, workerId, status, startTime, endTime = now, metrics }, i) => (
            <tr key={i}>
              <td>
                {partition}
                {attempt > 0 && ` (try ${attempt + 1})`}
              </td>
              <td>{workerId}</td>
              <td class="k-jobs-status" data-status={status}>
                {status}
              </td>
              <td>{formatDuration(endTime - startTime)}</td>
              <td>{metrics && describeMetrics(metrics).join(' · ')}</td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}
