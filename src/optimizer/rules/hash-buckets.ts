import type { PhysicalInput } from '../../plan/physical-plan.ts';
import { annotateShuffle, type Rule, transformInputs } from '../rule.ts';

/** With more partitions, an open block for each bucket of each partition would take too much memory. */
export const MAX_BUCKETED_PARTITIONS = 16;
/** A combine retains no values, so its table fits the CPU cache for more input than a grouping's does. */
const COMBINE_UNBUCKETED_BLOCKS_PER_PARTITION = 8;
/** The reader must split the unbucketed records one by one, so a task with a large input writes few. */
const LARGE_INPUT_UNBUCKETED_BLOCK_COUNT = 1 / 32;
const [LARGE_RANGE_LENGTH, LARGE_FILE_BYTES] = [2 ** 15, 2 ** 20];

/** A large map output is divided into hash buckets, so that its reader builds one cache-sized table at a time. */
export const hashBuckets: Rule = {
  name: 'hashBuckets',
  isAdaptive: true,
  apply: (plan) =>
    annotateShuffle(transformInputs(plan, annotateReader), ({ partitioner, preservesOrder }, consumer) => {
      if (preservesOrder || partitioner.partitions > MAX_BUCKETED_PARTITIONS) return undefined;
      const isForCombine = consumer === 'combine';
      let unbucketedBlockCount = isLarge(plan.input) ? LARGE_INPUT_UNBUCKETED_BLOCK_COUNT : 1;
      // The map side of any other combine may have left few records of a large input.
      if (isForCombine && !plan.input.steps.at(-1)?.step.mayForwardInput)
        unbucketedBlockCount = COMBINE_UNBUCKETED_BLOCKS_PER_PARTITION * partitioner.partitions;
      // A combine looks small integers up in a direct index, which buckets do not speed up.
      return { hashBuckets: { unbucketedBlockCount, skipsSmallIntegers: isForCombine } };
    }),
};

/** Only sizes that depend on neither the machine nor the memory budget count, since buckets affect the order. */
function isLarge({ source }: PhysicalInput): boolean {
  if (source.op === 'range') return source.length >= LARGE_RANGE_LENGTH;
  return source.op === 'files' && source.splits.some(({ start, end }) => end - start >= LARGE_FILE_BYTES);
}

const isShuffleRead = ({ source, steps }: PhysicalInput): boolean =>
  source.op === 'blocks' && source.keyed && steps.every(({ step }) => step.op === 'tap');

function annotateReader(input: PhysicalInput): PhysicalInput {
  const { source, inputs } = input;
  const buildsTable = source.op === 'join' || source.op === 'group' || source.op === 'cogroup';
  return buildsTable && inputs.every(isShuffleRead)
    ? { ...input, source: { ...source, readsBuckets: true } }
    : input;
}
