import { type Bytes, splitBlocks } from '../../data/block-format.ts';
import { decodeRecords, decodeValue } from '../../data/codec.ts';
import { type CancelledError, KindlingError } from '../../errors.ts';
import { createJobCancelledError } from '../../plan/lifecycle-errors.ts';
import type { SaveTarget } from '../../plan/engine.ts';
import { deserializeError } from '../../plan/serialized-error.ts';
import { sortTopologically } from '../../plan/graph.ts';
import { getResources, type PlanNode } from '../../plan/nodes.ts';
import type { CallSite } from '../../plan/steps.ts';
import { TimeSlicer } from '../../plan/time-slicer.ts';
import { createResourceId, type PlanOptions, planSteps, type StepSpec } from '../../planner/index.ts';
import { ActionFunctions, markCompleted } from './action-functions.ts';
import { createArgumentError } from './arguments.ts';
import type { Driver } from './driver.ts';
import type { Lineage } from './lineage.ts';
import type { JobRunner } from './rdd-definition.ts';

/** Appends an action's own nodes to an RDD's plan. */
type ActionPlanner = (node: PlanNode, options: PlanOptions) => PlanNode;

const getAncestorNodes = (node: PlanNode): PlanNode[] => sortTopologically(node, ({ parents }) => parents);

/** One call of an action. The constructor takes the snapshot of captured variables. It may run several jobs. */
export class Action implements JobRunner, PlanOptions {
  readonly driver: Driver;
  readonly callSite: CallSite;
  readonly #lineage: Lineage;
  readonly #functions = new ActionFunctions();
  /** The plan nodes of running jobs, by job key. The reference prevents the release of their shuffles. */
  readonly #runningJobs = new Map<string, PlanNode[]>();
  #interrupt: ((error: CancelledError) => void) | undefined;
  #cancellation: CancelledError | undefined;
  #hasRunJob = false;
  #isResolvingPlan = false;

  /** `planAction` is required if the action has user functions of its own, which the snapshot must include. */
  constructor(lineage: Lineage, name: string, planAction?: ActionPlanner) {
    this.driver = lineage.driver;
    this.callSite = { operator: name };
    this.#lineage = lineage;
    this.driver.assertRunning();
    this.#functions.addRequiredFunctions(planAction?.(lineage.node, this) ?? lineage.node);
  }

  /** Resolves the RDD's plan and calls `body` with it. Cancellation rejects immediately. */
  async execute<T>(body: (node: PlanNode) => Promise<T> | T): Promise<T> {
    const { sharedState, hooks } = this.driver;
    const onAbort = (): void => this.cancel(createJobCancelledError());
    this.driver.assertRunning();
    sharedState.runningActions.add(this);
    hooks.signal?.addEventListener('abort', onAbort);
    try {
      return await new Promise<T>((resolve, reject) => {
        this.#interrupt = reject;
        this.#resolveAndRun(body).then(resolve, reject);
      });
    } catch (error) {
      throw this.#addSourceLine(error);
    } finally {
      sharedState.runningActions.delete(this);
      hooks.signal?.removeEventListener('abort', onAbort);
    }
  }

  cancel(error: CancelledError): void {
    this.#cancellation = error;
    for (const key of this.#runningJobs.keys()) this.driver.engine.cancelJob(key);
    this.#interrupt?.(error);
  }

  /** Runs one job, and returns the blocks of each partition. */
  async runJob(
    node: PlanNode,
    partitions = getPartitionIndexes(node),
    save?: SaveTarget,
  ): Promise<Bytes[][]> {
    if (this.#cancellation) throw this.#cancellation;
    const { driver } = this;
    const [key, nodes] = [createResourceId(), getAncestorNodes(node)];
    for (const resource of nodes.flatMap(getResources)) driver.releaseWhenUnreachable(resource);
    const job = {
      key,
      nodes,
      partitions,
      save,
      action: this.callSite.operator,
      prepares: this.#isResolvingPlan && node.body.kind === 'pipe' ? node.body.steps[0].operator : undefined,
      description: driver.jobDescription,
      functions: this.#functions.serialized,
    };
    this.#runningJobs.set(key, nodes);
    this.#hasRunJob = true;
    const { results, updates, failure } = await driver.engine
      .runJob(job, {
        print: driver.print,
        serializeFunctions: (ids) => this.#functions.addOmittedFunctions(nodes, ids),
      })
      .finally(() => this.#runningJobs.delete(key));
    for (const [id, value] of updates) this.#functions.addToAccumulator(id, decodeValue(value));
    if (failure) throw deserializeError(failure);
    if (new Set(partitions).size === node.partitions) markCompleted(nodes);
    return results;
  }

  async collect<T>(node: PlanNode, partitions?: number[]): Promise<T[]> {
    const results = await this.runJob(node, partitions);
    const timeSlicer = new TimeSlicer();
    const records: T[] = [];
    for (const block of results.flat().flatMap(splitBlocks)) {
      decodeRecords(block, records);
      if (timeSlicer.shouldYield) await timeSlicer.yieldToEventLoop();
    }
    return records;
  }

  async #resolveAndRun<T>(body: (node: PlanNode) => Promise<T> | T): Promise<T> {
    this.#isResolvingPlan = true;
    const lineages = await this.#lineage.resolvePlan(this);
    this.#isResolvingPlan = false;
    this.#hasRunJob = false;
    try {
      const result = await body(this.#lineage.node);
      if (!this.#hasRunJob) return result;
      for (const { plan } of lineages) plan.isComputed = true;
      for (const lineage of lineages)
        if (lineage.persistence.isCheckpointPending) await this.#checkpoint(lineage);
      return result;
    } catch (error) {
      // The user may fix an input file and retry, so the next action must list the files again.
      if (!this.#cancellation) for (const { plan } of this.#lineage.listAncestors()) plan.isComputed = false;
      throw error;
    }
  }

  /** Sets `error.line` to the line that created the RDD `error.rddId`, unless a user function's stack provided one. */
  #addSourceLine(error: unknown): unknown {
    if (!(error instanceof KindlingError) || error.line !== undefined || error.rddId === undefined)
      return error;
    const line = this.#lineage.listAncestors().find(({ id }) => id === error.rddId)?.location.line;
    return line === undefined ? error : Object.assign(error, { line });
  }

  /** Computes the partitions that the action skipped, and truncates the lineage. */
  async #checkpoint(lineage: Lineage): Promise<void> {
    await this.runJob(planSteps(lineage.node, [{ op: 'count' }], { callSite: { operator: 'checkpoint' } }));
    lineage.truncate();
  }
}

export function getPartitionIndexes({ partitions }: PlanNode): number[] {
  return Array.from({ length: partitions }, (_, partition) => partition);
}

export function appendSteps(steps: StepSpec[]): ActionPlanner {
  return (node, { callSite }) => planSteps(node, steps, { callSite });
}

/** Runs an action of one job, and returns the output of `planAction` for `partitions`, by default all. */
export async function collectPlan<T>(
  lineage: Lineage,
  name: string,
  planAction: ActionPlanner,
  partitions?: readonly number[],
): Promise<T[]> {
  const action = new Action(lineage, name, planAction);
  return action.execute((node) => {
    const isValidIndex = (index: number): boolean =>
      Number.isInteger(index) && index >= 0 && index < node.partitions;
    if (partitions !== undefined && !(Array.isArray(partitions) && partitions.every(isValidIndex)))
      throw createArgumentError(
        name,
        'partitions',
        `an array of integers below ${node.partitions}`,
        partitions,
      );
    return action.collect<T>(planAction(node, action), partitions && [...partitions]);
  });
}

export function collectWithSteps<T>(
  lineage: Lineage,
  name: string,
  steps: StepSpec[],
  partitions?: readonly number[],
): Promise<T[]> {
  return collectPlan(lineage, name, appendSteps(steps), partitions);
}
