import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Job, JobLog } from '../activity/job-log.ts';
import { formatCountWithNoun, formatDuration } from '../activity/format.ts';
import type { RddGraph } from '../activity/rdd-graph.ts';
import { StageRow } from './stage-row.tsx';

const JOBS_PER_PAGE = 20;
const EXPANDED_JOB_COUNT = 4;
const MAX_STAGES = 50;

interface JobListProps {
  jobs: JobLog;
  rdds: RddGraph;
  now: number;
}

/** The most recent jobs by start time. The last `EXPANDED_JOB_COUNT` are expanded. */
export function JobList(props: JobListProps): JSX.Element {
  const [limit, setLimit] = useState(JOBS_PER_PAGE);
  const { byId, totals } = props.jobs;
  const visibleJobs = [...byId.values()].slice(-limit);
  return (
    <div class="k-jobs-list">
      <p class="k-jobs-heading">Jobs</p>
      {totals.jobs > visibleJobs.length && (
        <p class="k-jobs-note">
          The last {visibleJobs.length} of {formatCountWithNoun(totals.jobs, 'job')}.{' '}
          {byId.size > limit && (
            <button type="button" class="k-jobs-button" onClick={() => setLimit(limit + JOBS_PER_PAGE)}>
              Show earlier jobs
            </button>
          )}
        </p>
      )}
      {visibleJobs.map((job, i) => (
        <JobCard
          key={job.jobId}
          {...props}
          job={job}
          isRecent={i >= visibleJobs.length - EXPANDED_JOB_COUNT}
        />
      ))}
    </div>
  );
}

function JobCard({
  job,
  isRecent,
  jobs,
  rdds,
  now,
}: JobListProps & { job: Job; isRecent: boolean }): JSX.Element {
  const [explicitOpenState, setOpen] = useState<boolean>();
  const isOpen = explicitOpenState ?? isRecent;
  const {
    jobId,
    action,
    prepares,
    description,
    status,
    fraction,
    error,
    startTime = now,
    endTime = now,
  } = job;
  const stages = [...job.stages.values()];
  const skippedCount = stages.filter((stage) => stage.status === 'skipped').length;
  // A long job shows the stages around the one that is running.
  const endIndex = Math.max(stages.findLastIndex((stage) => stage.startTime !== undefined) + 1, MAX_STAGES);
  const visibleStages = stages.slice(endIndex - MAX_STAGES, endIndex);
  return (
    <div class="k-jobs-job" data-status={status}>
      <button type="button" class="k-jobs-toggle" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span class="k-jobs-name">
          <b>Job {jobId}</b> <code>{action}</code> {description}{' '}
          {prepares && <span class="k-jobs-details">(a first pass for {prepares})</span>}
        </span>
        <span class="k-jobs-details">
          {formatCountWithNoun(stages.length, 'stage')}
          {skippedCount > 0 && `, ${skippedCount} skipped`} · {formatDuration(endTime - startTime)}
        </span>
        <span class="k-jobs-status" data-status={status}>
          {status === 'running' ? `running, ${Math.floor(fraction * 100)}%` : status}
        </span>
      </button>
      {status === 'running' && (
        <div
          class="k-jobs-bar"
          role="progressbar"
          aria-label={`Job ${jobId}`}
          aria-valuenow={Math.floor(fraction * 100)}
        >
          <span style={{ width: `${fraction * 100}%` }} />
        </div>
      )}
      {isOpen && status === 'failed' && <p class="k-jobs-error">{error}</p>}
      {isOpen &&
        visibleStages.map((stage) => (
          <StageRow key={stage.stageId} stage={stage} tasks={jobs.tasks} rdds={rdds} now={now} />
        ))}
      {isOpen && stages.length > visibleStages.length && (
        <p class="k-jobs-note">
          Not listed: {formatCountWithNoun(stages.length - visibleStages.length, 'stage')}.
        </p>
      )}
    </div>
  );
}
