import { encodeValue } from '../../data/codec.ts';
import { mergeStatCounters, type StatCounter, EMPTY_STAT_COUNTER } from '../../data/stat-counter.ts';
import { createSketch, estimateDistinct, mergeSketches } from '../../data/hyper-log-log.ts';
import { ArgumentError } from '../../errors.ts';
import { builtin, type BuiltinFn } from '../../plan/steps.ts';
import { Action, collectWithSteps } from '../core/action.ts';
import { createArgumentError, requireNumberInRange, requireInteger } from '../core/arguments.ts';
import type { Lineage } from '../core/lineage.ts';
import { type StepSpec, planSteps } from '../../planner/index.ts';
import { createEmptyRddError } from './aggregate.ts';

/** The result of `stats()`. */
export interface Stats {
  count: number;
  sum: number;
  mean: number;
  min: number;
  max: number;
  variance: number;
  stdev: number;
  sampleVariance: number;
  sampleStdev: number;
}

const MAX_BUCKETS = 1_000_000;

const createFoldSteps = (zero: unknown, fn: BuiltinFn): StepSpec[] => [
  { op: 'fold', fn, zero: encodeValue(zero) },
];
const createStatSteps = (): StepSpec[] => createFoldSteps(EMPTY_STAT_COUNTER, builtin('addToMoments'));

export async function sum(rdd: Lineage): Promise<number> {
  return (await collectWithSteps<number>(rdd, 'sum', createFoldSteps(0, builtin('addToSum')))).reduce(
    (a, b) => a + b,
    0,
  );
}

export async function stats(rdd: Lineage, name: string): Promise<Stats> {
  const {
    count,
    mean,
    m2: squares,
    min,
    max,
  } = (await collectWithSteps<StatCounter>(rdd, name, createStatSteps())).reduce(
    mergeStatCounters,
    EMPTY_STAT_COUNTER,
  );
  const variance = squares / count;
  const sampleVariance = count > 1 ? squares / (count - 1) : NaN;
  return {
    count,
    sum: count * mean,
    mean,
    min,
    max,
    variance,
    stdev: Math.sqrt(variance),
    sampleVariance,
    sampleStdev: Math.sqrt(sampleVariance),
  };
}

export async function getStatistic(rdd: Lineage, name: keyof Stats): Promise<number> {
  return (await stats(rdd, name))[name];
}

function computeEvenEdges({ count, min, max }: StatCounter, buckets: number): number[] {
  if (count === 0) throw createEmptyRddError('histogram with a number of buckets');
  if (!Number.isFinite(max - min)) {
    const message = `histogram cannot divide the range from ${min} to ${max} evenly. Filter with Number.isFinite, or pass the bucket edges.`;
    throw new ArgumentError('BAD_ARGUMENT', message);
  }
  return min === max
    ? [min, max]
    : [...Array.from({ length: buckets }, (_, i) => min + (i * (max - min)) / buckets), max];
}

function assertValidBuckets(buckets: number | readonly number[]): void {
  if (typeof buckets === 'number') {
    return void requireNumberInRange(
      'histogram',
      'buckets',
      requireInteger('histogram', 'buckets', buckets, 1),
      1,
      MAX_BUCKETS,
    );
  }
  const isSorted = (edge: unknown, i: number): boolean =>
    typeof edge === 'number' && edge >= (buckets[i - 1] ?? edge);
  if (!Array.isArray(buckets) || buckets.length < 2 || !buckets.every(isSorted)) {
    throw createArgumentError(
      'histogram',
      'buckets',
      'a count, or two or more edges in ascending order',
      buckets,
    );
  }
}

export async function histogram(
  rdd: Lineage,
  buckets: number | readonly number[],
): Promise<[number[], number[]]> {
  const name = 'histogram';
  assertValidBuckets(buckets);
  const action = new Action(rdd, name);
  return action.execute(async (node) => {
    const even = typeof buckets === 'number';
    const edges = even
      ? computeEvenEdges(
          (await action.collect<StatCounter>(planSteps(node, createStatSteps(), action))).reduce(
            mergeStatCounters,
            EMPTY_STAT_COUNTER,
          ),
          buckets,
        )
      : [...buckets];
    const zeroCounts = new Float64Array(edges.length - 1);
    const partials = await action.collect<Float64Array>(
      planSteps(node, createFoldSteps(zeroCounts, builtin('addToHistogram', { edges, even })), action),
    );
    return [
      edges,
      Array.from(zeroCounts, (_, bucket) => partials.reduce((total, counts) => total + counts[bucket], 0)),
    ];
  });
}

export async function countApproxDistinct(rdd: Lineage, relativeSD: number): Promise<number> {
  const name = 'countApproxDistinct';
  const empty = createSketch(requireNumberInRange(name, 'relativeSD', relativeSD, 0.000017));
  const sketches = await collectWithSteps<Uint8Array>(
    rdd,
    name,
    createFoldSteps(empty, builtin('addToSketch')),
  );
  return estimateDistinct(sketches.reduce(mergeSketches, empty));
}
