/**
 * The `hashBuckets` and `rangeBuckets` optimizations. The writer splits each output partition into buckets, so that the
 * reader processes one cache-sized bucket at a time without partitioning the data itself.
 */
import { decodeRecords } from '../../src/data/codec.ts';
import { hashToPartition } from '../../src/data/hash.ts';
import type { WorkingSizes } from '../../src/plan/limits.ts';
import { optimizations } from '../../src/plan/optimizations.ts';
import type { ShuffleHints } from '../../src/plan/physical-plan.ts';
import { RankIndex } from '../../src/plan/rank-index.ts';
import { BUCKET_COUNT, getHashBucket } from '../keys/buckets.ts';
import { getKeyPartitionHash } from '../keys/encoded-key.ts';
import { isSmallInteger } from '../keys/key-table.ts';
import type { SpillableBlockQueues } from '../memory/block-queues.ts';
import type { BlockSink, SlotAssigner } from '../pipeline/block-sink.ts';
import type { PartitionAssigner } from './partition-assigner.ts';

/** Its slots are `partition * queues.bucketCount + bucket`. */
export interface BucketAssigner extends SlotAssigner {
  /** Call it whenever the loop has paused. It may change `queues.bucketCount`. */
  updateBuckets?(sink: BlockSink): void;
}

/** Returns `assigner` itself if the shuffle is not bucketed. */
export function addBuckets(
  assigner: PartitionAssigner,
  { rangeBuckets, hashBuckets }: ShuffleHints,
  queues: SpillableBlockQueues,
  sizes: WorkingSizes,
): BucketAssigner {
  if (rangeBuckets) return new RangeBucketAssigner(assigner, rangeBuckets, queues);
  return hashBuckets ? new HashBucketAssigner(assigner, hashBuckets, queues, sizes) : assigner;
}

/** Bucketing starts when the first block is full, so a small output has no buckets. */
class HashBucketAssigner implements BucketAssigner {
  readonly cacheKey: string;
  readonly acceptsEncodedKeys: boolean;
  /** Not set for a hash partitioner, since one hash of the key then determines both the partition and the bucket. */
  private readonly partitionAssigner: PartitionAssigner | undefined;
  private readonly queues: SpillableBlockQueues;
  private readonly skipsSmallIntegers: boolean;
  private isDecided = false;

  constructor(
    assigner: PartitionAssigner,
    { unbucketedBlockCount, skipsSmallIntegers }: Required<ShuffleHints>['hashBuckets'],
    queues: SpillableBlockQueues,
    { blockBytes }: WorkingSizes,
  ) {
    this.cacheKey = `${assigner.cacheKey}Buckets`;
    this.acceptsEncodedKeys = !!assigner.acceptsEncodedKeys;
    this.partitionAssigner = assigner.cacheKey === 'hash' ? undefined : assigner;
    this.queues = queues;
    this.skipsSmallIntegers = skipsSmallIntegers;
    queues.openBlocks.resize(queues.count, (blockBytes * unbucketedBlockCount) / queues.count);
  }

  getSlot(key: unknown): number {
    const { count, bucketCount } = this.queues;
    const hash = getKeyPartitionHash(key);
    const partition = this.partitionAssigner
      ? this.partitionAssigner.getSlot(key)
      : hashToPartition(hash, count);
    return partition * bucketCount + (getHashBucket(hash) & (bucketCount - 1));
  }

  updateBuckets({ blocks, sampleKey }: BlockSink): void {
    if (this.isDecided || !blocks.hasFilledBlock) return;
    this.isDecided = true;
    const isSkipped = this.skipsSmallIntegers && isSmallInteger(sampleKey);
    this.queues.useBuckets(!isSkipped && optimizations.tryApply('hashBuckets') ? BUCKET_COUNT : 1);
  }
}

/** `encodedBounds` subdivides the partitioner's ranges. The buckets of a partition are numbered in sort order. */
class RangeBucketAssigner implements BucketAssigner {
  readonly cacheKey = 'rangeBuckets';
  private readonly rankIndex: RankIndex;
  private readonly slotByRank: Int32Array;

  constructor(
    assigner: PartitionAssigner,
    { bounds: encodedBounds, ascending }: Required<ShuffleHints>['rangeBuckets'],
    queues: SpillableBlockQueues,
  ) {
    const bounds = decodeRecords(encodedBounds);
    const partitionByRank = [
      ...bounds.map((bound) => assigner.getSlot(bound)),
      ascending ? queues.count - 1 : 0,
    ];
    this.slotByRank = Int32Array.from(partitionByRank, (partition, rank) => {
      const bucket = ascending
        ? rank - partitionByRank.indexOf(partition)
        : partitionByRank.lastIndexOf(partition) - rank;
      return partition * BUCKET_COUNT + Math.min(bucket, BUCKET_COUNT - 1);
    });
    this.rankIndex = new RankIndex(bounds);
    queues.useBuckets(BUCKET_COUNT);
  }

  getSlot(key: unknown): number {
    return this.slotByRank[this.rankIndex.getRank(key)];
  }
}
