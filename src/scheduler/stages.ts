import { LimitError } from '../errors.ts';
import type { Job } from '../plan/engine.ts';
import type { StageInfo } from '../plan/events.ts';
import { sortTopologically } from '../plan/graph.ts';
import { LIMITS } from '../plan/limits.ts';
import type { PlanNode } from '../plan/nodes.ts';
import type { ShuffleConsumer, TaskOutput } from '../plan/task.ts';
import type { ShuffleStatus } from './map-output-tracker.ts';
import type { Services } from './services.ts';

/** The tasks that compute `node` without crossing a shuffle. */
export interface Stage {
  info: StageInfo;
  node: PlanNode;
  output: TaskOutput;
  /** The shuffle that it writes. The result stage has none. */
  shuffle?: ShuffleStatus;
}

/** Splits `job` at its shuffle boundaries. Parents precede children, and the result stage is last. */
export function createStages(job: Job, services: Services): Stage[] {
  const { blockManager, mapOutputTracker, nextIds } = services;
  const stagesByNode = new Map<PlanNode, Stage>();
  const consumers = findShuffleConsumers(job.nodes);
  const createStage = (node: PlanNode, name: string, output: TaskOutput, shuffle?: ShuffleStatus): Stage => {
    const members = sortTopologically(node, (member) =>
      member.body.kind === 'shuffle' ? [] : member.parents,
    );
    const info: StageInfo = {
      stageId: nextIds.stage++,
      name,
      kind: shuffle ? 'shuffle' : 'result',
      numTasks: shuffle ? node.partitions : job.partitions.length,
      skipped: false,
      rddIds: members.flatMap((member) => member.rdd?.id ?? []),
      parentIds: members.flatMap((member) => stagesByNode.get(member)?.info.stageId ?? []),
    };
    return { info, node, output, shuffle };
  };

  for (const node of job.nodes) {
    for (const spec of [node.cache, node.checkpoint]) if (spec) blockManager.registerRdd(spec);
    if (node.body.kind !== 'shuffle') continue;
    const { id, spec } = node.body;
    const [parent] = node.parents;
    if (parent.partitions * node.partitions > LIMITS.shuffleBlocks)
      throw createShuffleTooWideError(spec.operator, parent, node);
    stagesByNode.set(
      node,
      createStage(
        parent,
        spec.operator,
        { to: 'shuffle', spec, consumer: consumers.get(node) },
        mapOutputTracker.registerShuffle(id, parent.partitions),
      ),
    );
  }
  const operator = job.action;
  const output: TaskOutput = job.save
    ? { to: 'file', operator, format: job.save.format }
    : { to: 'driver', operator };
  const stages = [...stagesByNode.values(), createStage(job.nodes.at(-1)!, operator, output)];

  const missingShuffles = findMissingShuffles(job, services);
  for (const { info, shuffle } of stages) info.skipped = !!shuffle && !missingShuffles.has(shuffle);
  return stages;
}

/** A shuffle by key is internal to one operator, so it has the same single consumer in every job. */
function findShuffleConsumers(nodes: PlanNode[]): Map<PlanNode, ShuffleConsumer> {
  const consumers = new Map<PlanNode, ShuffleConsumer>();
  for (const { body, parents } of nodes) {
    const op =
      body.kind === 'gather' ? body.gather.op : body.kind === 'pipe' ? body.steps.at(0)?.op : undefined;
    for (const parent of parents) if (parent.body.kind === 'shuffle') consumers.set(parent, op);
  }
  return consumers;
}

/** The incomplete shuffles that the result depends on, other than through a complete shuffle or a full cache. */
export function findMissingShuffles(
  job: Job,
  { blockManager, mapOutputTracker }: Services,
): Set<ShuffleStatus> {
  const missingShuffles = new Set<ShuffleStatus>();
  sortTopologically(job.nodes.at(-1)!, (node) => {
    if (
      [node.cache, node.checkpoint].some(
        (spec) => spec && blockManager.getBlocks(spec)?.size === node.partitions,
      )
    )
      return [];
    if (node.body.kind !== 'shuffle') return node.parents;
    const shuffle = mapOutputTracker.registerShuffle(node.body.id, node.parents[0].partitions);
    if (shuffle.missingCount === 0) return [];
    missingShuffles.add(shuffle);
    return node.parents;
  });
  return missingShuffles;
}

function createShuffleTooWideError(operator: string, parent: PlanNode, child: PlanNode): LimitError {
  return new LimitError(
    'LIMIT_EXCEEDED',
    `${operator} would shuffle ${parent.partitions} partitions into ${child.partitions}, and their product may be at most ` +
      `${LIMITS.shuffleBlocks}. Give it a smaller numPartitions, or coalesce first.`,
  );
}
