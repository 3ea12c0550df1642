import type { SparkEvent, StageInfo, TaskInfo, TaskMetrics } from '../../index.ts';

export const MAX_JOBS = 200;
export const MAX_TASKS = 1000;
const MAX_WORKER_EXITS = 100;

export type Status = 'waiting' | 'running' | 'succeeded' | 'failed' | 'cancelled' | 'lost' | 'skipped';

interface TimeSpan {
  status: Status;
  startTime?: number;
  endTime?: number;
}

export interface Stage extends StageInfo, TimeSpan {
  succeededTaskCount: number;
  runningTaskCount: number;
  lostTaskCount: number;
  metrics: TaskMetrics;
}

export interface Job extends TimeSpan {
  jobId: number;
  action: string;
  prepares?: string;
  description?: string;
  error?: string;
  fraction: number;
  /** Keyed by stage id, in topological order. */
  stages: Map<number, Stage>;
}

export interface Task extends TaskInfo, TimeSpan {
  startTime: number;
  metrics?: TaskMetrics;
}

export const createEmptyMetrics = (): TaskMetrics => ({
  shuffleReadBytes: 0,
  shuffleWriteBytes: 0,
  shuffleWriteRecords: 0,
  spilledBytes: 0,
});

export function addMetrics(total: TaskMetrics, metrics: TaskMetrics): void {
  for (const name of Object.keys(total) as (keyof TaskMetrics)[]) total[name] += metrics[name];
}

/** The latest jobs and tasks of a run, and totals over all of them. */
export class JobLog {
  readonly byId = new Map<number, Job>();
  /** Sorted by start time. */
  readonly tasks: Task[] = [];
  readonly workerExits: { workerId: number; time: number; reason: string }[] = [];
  readonly totals = { jobs: 0, tasks: 0, metrics: createEmptyMetrics() };

  applyEvent(event: SparkEvent): void {
    if (event.type === 'jobStart') return this.#startJob(event);
    if (event.type === 'workerEnd' && this.workerExits.push(event) > MAX_WORKER_EXITS)
      this.workerExits.shift();
    const job = 'jobId' in event ? this.byId.get(event.jobId) : undefined;
    if (!job) return;
    if (event.type === 'progress') job.fraction = event.fraction;
    if (event.type === 'jobEnd') return endJob(job, event);

    const stage = 'stageId' in event ? job.stages.get(event.stageId) : undefined;
    if (!stage) return;
    switch (event.type) {
      case 'stageStart':
        // A stage starts again, even a skipped one, if some of its output is lost.
        stage.status = 'running';
        stage.startTime ??= event.time;
        stage.endTime = undefined;
        stage.succeededTaskCount = stage.numTasks - event.numTasks;
        break;
      case 'stageEnd':
        stage.status = event.status;
        stage.endTime = event.time;
        break;
      case 'taskStart':
        stage.runningTaskCount++;
        this.totals.tasks++;
        if (this.tasks.push({ ...event, status: 'running', startTime: event.time }) > MAX_TASKS)
          this.tasks.shift();
        break;
      case 'taskEnd':
        this.#endTask(stage, event);
    }
  }

  #startJob({ jobId, action, prepares, description, stages, time }: SparkEvent & { type: 'jobStart' }): void {
    this.totals.jobs++;
    this.byId.set(jobId, {
      jobId,
      action,
      prepares,
      description,
      status: 'running',
      startTime: time,
      fraction: 0,
      stages: new Map(stages.map((info) => [info.stageId, createStage(info, prepares)])),
    });
    for (const job of this.byId.values()) {
      if (this.byId.size <= MAX_JOBS) break;
      if (job.status !== 'running') this.byId.delete(job.jobId);
    }
  }

  #endTask(stage: Stage, event: SparkEvent & { type: 'taskEnd' }): void {
    const { status, metrics, time } = event;
    stage.runningTaskCount--;
    if (status === 'succeeded') stage.succeededTaskCount++;
    if (status === 'lost') stage.lostTaskCount++;
    if (metrics) for (const total of [stage.metrics, this.totals.metrics]) addMetrics(total, metrics);
    const task = this.tasks.findLast(
      ({ stageId, partition }) => stageId === event.stageId && partition === event.partition,
    );
    if (task) Object.assign(task, { status, metrics, endTime: time });
  }
}

function createStage(info: StageInfo, prepares: string | undefined): Stage {
  const status = info.skipped ? 'skipped' : 'waiting';
  const name = info.kind === 'result' && prepares ? `prepare ${prepares}` : info.name;
  return {
    ...info,
    name,
    status,
    succeededTaskCount: 0,
    runningTaskCount: 0,
    lostTaskCount: 0,
    metrics: createEmptyMetrics(),
  };
}

function endJob(job: Job, { status, error, time }: SparkEvent & { type: 'jobEnd' }): void {
  Object.assign(job, { status, error, endTime: time });
  if (status === 'succeeded') job.fraction = 1;
  for (const stage of job.stages.values()) {
    const wasInterrupted = stage.status === 'failed' && status === 'cancelled';
    if (stage.status === 'waiting' || wasInterrupted) stage.status = 'cancelled';
  }
}
