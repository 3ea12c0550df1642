/** Spark's `RangePartitioner` in two parts: a job that samples the keys, and the bounds that the driver derives. */
import type { Bytes } from '../data/block-format.ts';
import { encodeRecords, encodeValue } from '../data/codec.ts';
import type { Comparator } from '../data/order.ts';
import type { PlanNode } from '../plan/nodes.ts';
import { builtin, type Reservoir } from '../plan/steps.ts';
import { type PlanOptions, planSteps } from './nodes.ts';

const SAMPLES_PER_PARTITION = 100;
/** The driver sorts the samples, possibly on the page's thread. */
const MAX_SAMPLES = 20_000;
/** A partition is divided into at most `MAX_BUCKETS` buckets of at least `MIN_BUCKET_RECORDS` records. */
const MAX_BUCKETS = 24;
const MIN_BUCKET_RECORDS = 8192;

export interface RangeBounds {
  partitions: number;
  /** The inclusive upper bound of each range but the last. Omitted for a single range, and in a provisional plan. */
  bounds?: Bytes;
  /** `bounds` and further keys between them, which divide large partitions into buckets. */
  bucketBounds?: Bytes;
}

/** Outputs one `Reservoir` of keys for each partition of `pairs`, enough to compute the bounds of `partitions` ranges. */
export function planKeySample(
  pairs: PlanNode,
  { callSite, partitions }: PlanOptions & { partitions: number },
): PlanNode {
  const size = Math.ceil(Math.min(3 * SAMPLES_PER_PARTITION * partitions, MAX_SAMPLES) / pairs.partitions);
  const zero = encodeValue({ keys: [], totalCount: 0 } satisfies Reservoir);
  return planSteps(pairs, [{ op: 'keys' }, { op: 'fold', fn: builtin('addToReservoir', { size }), zero }], {
    callSite,
  });
}

/**
 * Divides the keys into ranges of about equal record counts, weighting each sample by its partition's size. As in
 * Spark, there are fewer than `maxPartitions` ranges if there are few distinct keys.
 */
export function computeRangeBounds(
  reservoirs: Reservoir[],
  maxPartitions: number,
  compareKeys: Comparator,
): RangeBounds {
  const samples = reservoirs
    .flatMap(({ keys, totalCount }) => keys.map((key) => ({ key, weight: totalCount / keys.length })))
    .sort((a, b) => compareKeys(a.key, b.key));
  const rangeCount = Math.min(maxPartitions, samples.length);
  const rangeWeight = reservoirs.reduce((total, { totalCount }) => total + totalCount, 0) / rangeCount;
  const minBucketWeight = Math.max(rangeWeight / MAX_BUCKETS, MIN_BUCKET_RECORDS);
  const isAfterLast = (keys: unknown[], key: unknown): boolean =>
    keys.length === 0 || compareKeys(keys.at(-1), key) < 0;

  const bounds: unknown[] = [];
  const bucketBounds: unknown[] = [];
  let [cumulativeWeight, bucketWeight, bucketCount] = [0, 0, 1];
  for (const { key, weight } of samples) {
    cumulativeWeight += weight;
    bucketWeight += weight;
    const isRangeFull =
      bounds.length < rangeCount - 1 && cumulativeWeight >= rangeWeight * (bounds.length + 1);
    const isBound = isRangeFull && isAfterLast(bounds, key);
    if (isBound) bounds.push(key);
    if (!isBound && (bucketWeight < minBucketWeight || bucketCount === MAX_BUCKETS)) continue;
    if (isAfterLast(bucketBounds, key)) bucketBounds.push(key);
    [bucketWeight, bucketCount] = [0, isBound ? 1 : bucketCount + 1];
  }
  return {
    partitions: bounds.length + 1,
    bounds: encodeRecords(bounds),
    bucketBounds: bucketBounds.length > bounds.length ? encodeRecords(bucketBounds) : undefined,
  };
}
