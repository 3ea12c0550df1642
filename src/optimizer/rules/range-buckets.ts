import { annotateShuffle, type Rule } from '../rule.ts';
import { MAX_BUCKETED_PARTITIONS } from './hash-buckets.ts';

/** The shuffle of a large sort divides each partition into key ranges, which the reader sorts one at a time. */
export const rangeBuckets: Rule = {
  name: 'rangeBuckets',
  apply: (plan) =>
    annotateShuffle(plan, ({ partitioner, bucketBounds }) => {
      // The shuffle writer assigns buckets in natural order.
      if (!bucketBounds || partitioner.kind !== 'range' || partitioner.comparator) return undefined;
      if (partitioner.partitions > MAX_BUCKETED_PARTITIONS) return undefined;
      return { rangeBuckets: { bounds: bucketBounds, ascending: partitioner.ascending } };
    }),
};
