import { LimitError, StorageError } from '../errors.ts';
import { type ByteRange, getPartitionRanges, toByteRange } from '../plan/partitioned-data.ts';
import { LIMITS } from '../plan/limits.ts';
import {
  getParentPartitions,
  type PersistSpec,
  isGzip,
  type PlanNode,
  getSliceBounds,
  type Source,
} from '../plan/nodes.ts';
import { type CallSite, type Step, getUserFunctions } from '../plan/steps.ts';
import type { InputSource, TaskInput } from '../plan/task.ts';
import { siteData } from '../storage/database.ts';
import type { BlockStatus } from './block-manager.ts';
import type { Services } from './services.ts';

/** The stack depth that a step adds, where a join or a cache adds 1. Fused steps add none. */
const NESTING_DEPTHS: Partial<Record<Step['op'], number>> = { combine: 1, sort: 1, mapPartitions: 0.5 };

type BlocksSource = InputSource & { op: 'blocks' };

/**
 * Resolves one partition of a node against the current blocks: which caches it reads or writes, and which map outputs.
 */
export class TaskPlan {
  readonly input: TaskInput;
  readonly functionIds = new Set<number>();
  /** Sources whose `segments` and `marks` are empty until `loadInputs` copies these ranges. A shuffle read has `partition`. */
  readonly reads: { source: BlocksSource; ranges: ByteRange[]; partition?: number }[] = [];
  /** The bytes in `reads`, plus the lengths of the `range` sources. */
  inputSize = 0;
  /** Whether it reads a file or uses a cache, so that the choice of its worker affects later tasks. */
  hasLocality = false;
  shuffleReadBytes = 0;
  readsGzip = false;
  /** Inputs that read a partition from some worker's cache. */
  readonly cacheReads: { input: TaskInput; spec: PersistSpec; block: BlockStatus }[] = [];
  readonly cacheWrites = new Map<
    string,
    { spec: PersistSpec; partition: number; input: TaskInput; inputCount: number }
  >();
  readonly #services: Services;
  #inputCount = 0;

  constructor(node: PlanNode, partition: number, services: Services) {
    this.#services = services;
    this.input = this.#planInput(node, partition, 0, 0);
  }

  /**
   * Iterates over single-parent chains, which can be too long for recursion. Skips the first `skipCount` persistence
   * levels of `node` (checkpoint, then cache), which the caller is already writing.
   */
  #planInput(node: PlanNode, partition: number, depth: number, skipCount: number): TaskInput {
    if (depth > LIMITS.stageDepth) throw createStageTooDeepError();
    if (++this.#inputCount > LIMITS.taskInputs) throw createTooManyInputsError();
    const { blockManager, mapOutputTracker, isTraced } = this.#services;
    const reversedSteps: TaskInput['steps'] = [];
    const createInput = (source: InputSource, inputs: TaskInput[] = []): TaskInput => ({
      source,
      inputs,
      steps: reversedSteps.reverse(),
    });

    for (; ; skipCount = 0) {
      const { body, rdd } = node;
      const operator = rdd?.operator ?? 'read';
      const spec = [node.checkpoint, node.cache].filter(
        (candidate) => candidate && blockManager.getBlocks(candidate),
      )[skipCount];
      if (isTraced && rdd && (skipCount === 0 || !spec)) {
        reversedSteps.push({
          step: { op: 'tap', rdd, numPartitions: node.partitions, isCountOnly: !!spec },
          partition,
        });
      }

      if (spec) {
        const block = blockManager.getBlocks(spec)!.get(partition);
        if (block?.outputs)
          return createInput(this.#planBlockRead(getPartitionRanges(block.outputs, 0), false, { operator }));
        this.hasLocality = true;
        const key = `${spec.id}/${partition}`;
        if (block) {
          const input = createInput({ op: 'cached', key, operator });
          this.cacheReads.push({ input, spec, block });
          return input;
        }
        // The worker writes a cache once however often the task reads it, so its input is planned once too.
        const previousInputCount = this.#inputCount;
        const existingWrite = this.cacheWrites.get(key);
        const input = existingWrite?.input ?? this.#planInput(node, partition, depth + 1, skipCount + 1);
        if ((this.#inputCount += existingWrite?.inputCount ?? 0) > LIMITS.taskInputs)
          throw createTooManyInputsError();
        this.cacheWrites.set(key, {
          spec,
          partition,
          input,
          inputCount: this.#inputCount - previousInputCount,
        });
        const source: InputSource = {
          op: 'persist',
          key,
          level: spec.level,
          operator: spec === node.cache ? 'cache' : 'checkpoint',
        };
        return createInput(source, [input]);
      }

      switch (body.kind) {
        case 'pipe':
          for (const step of body.steps.toReversed()) {
            reversedSteps.push({ step: this.registerFunctions(step), partition });
            if ((depth += NESTING_DEPTHS[step.op] ?? 0) > LIMITS.stageDepth) throw createStageTooDeepError();
          }
          node = node.parents[0];
          break;
        case 'gather': {
          const parentPartitions = getParentPartitions(node, body.dependency, partition);
          if (body.gather.op === 'concat' && parentPartitions.length === 1) {
            [node, partition] = parentPartitions[0];
            break;
          }
          return createInput(
            this.registerFunctions(body.gather),
            parentPartitions.map(([parent, index]) => this.#planInput(parent, index, depth + 1, 0)),
          );
        }
        case 'shuffle': {
          const ranges = mapOutputTracker.getRanges(body.id, partition, node.partitions);
          const previousInputSize = this.inputSize;
          const source = this.#planBlockRead(ranges, !!body.spec.partitioner, body.spec, partition);
          this.shuffleReadBytes += this.inputSize - previousInputSize;
          if (isTraced) source.marks = [];
          return createInput(source);
        }
        case 'source':
          return createInput(this.#planSource(body.source, node.partitions, partition, body.callSite));
        case 'checkpointed':
          throw new StorageError(
            'STORAGE_LOST',
            "A checkpoint was lost when the site's data was cleared. Build the RDD again.",
          );
      }
    }
  }

  /** Adds the ids of the user functions that `planPart` references to `functionIds`, and returns `planPart`. */
  registerFunctions<T extends object | undefined>(planPart: T): T {
    for (const { user } of getUserFunctions(planPart)) this.functionIds.add(user);
    return planPart;
  }

  #planBlockRead(
    ranges: ByteRange[],
    keyed: boolean,
    { operator, rddId }: CallSite,
    partition?: number,
  ): BlocksSource {
    const source: BlocksSource = { op: 'blocks', segments: [], keyed, operator, rddId };
    this.reads.push({ source, ranges, partition });
    for (const { start, end } of ranges) this.inputSize += end - start;
    return source;
  }

  #planSource(source: Source, partitionCount: number, partition: number, callSite: CallSite): InputSource {
    if (source.from === 'driver')
      return this.#planBlockRead(
        [toByteRange(this.#services.blockManager.slices.get(source.id)![partition])],
        false,
        callSite,
      );
    if (source.from === 'range') {
      const [from, to] = getSliceBounds(source.length, partitionCount, partition);
      this.inputSize += to - from;
      return {
        op: 'range',
        ...callSite,
        start: source.start + from * source.step,
        step: source.step,
        length: to - from,
      };
    }
    this.hasLocality = true;
    const splits = source.splits[partition];
    const lostSplit = splits.find(({ file }) => file.generation !== siteData.generation);
    if (lostSplit)
      throw new StorageError(
        'STORAGE_LOST',
        `'${lostSplit.file.path}' was lost when the site's data was cleared. Add it again.`,
      );
    this.readsGzip ||= 'encoding' in source && splits.some(({ file }) => isGzip(file.path));
    return { ...source, op: 'files', ...callSite, splits };
  }
}

function createTooManyInputsError(): LimitError {
  return new LimitError(
    'LIMIT_EXCEEDED',
    `One task would read more than ${LIMITS.taskInputs} inputs. A loop that uses an RDD twice in each round doubles ` +
      'them every time: call cache() and an action such as count() in each round.',
  );
}

function createStageTooDeepError(): LimitError {
  return new LimitError(
    'LIMIT_EXCEEDED',
    `One stage nests more than ${LIMITS.stageDepth} joins, zips, unfilled caches or other steps that take a whole partition. ` +
      'In a long loop, call checkpoint() and an action such as count() every fifty rounds or so.',
  );
}
