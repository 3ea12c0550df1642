import { snapshotValue } from '../../src/data/snapshot.ts';
import type { PhysicalOutput } from '../../src/plan/physical-plan.ts';
import { type PartitionedData, PREVIEW_RECORD_COUNT, type ShuffledKey } from '../../src/plan/task.ts';
import { decodeKey } from '../keys/encoded-key.ts';
import { SpillableBlockQueues } from '../memory/block-queues.ts';
import type { TaskMemoryManager } from '../memory/task-memory-manager.ts';
import { BlockSink } from '../pipeline/block-sink.ts';
import { PipelineDriver } from '../pipeline/pipeline-driver.ts';
import { type ErrorContext, PAUSE, type Pause, type Stream } from '../pipeline/stream.ts';
import { addBuckets, type BucketAssigner } from './bucket-assigner.ts';
import { createPartitionAssigner, type FunctionResolver } from './partition-assigner.ts';

/** Writes the records of a map task to one queue of blocks per output partition. */
export class ShuffleWriter {
  readonly #queues: SpillableBlockQueues;
  readonly #assigner: BucketAssigner;
  readonly #sink: BlockSink;

  constructor(
    output: PhysicalOutput & { to: 'shuffle' },
    memory: TaskMemoryManager,
    errorContext: ErrorContext,
    resolveFunction: FunctionResolver,
  ) {
    const { spec } = output;
    const { sizes } = memory;
    const partitionCount = spec.partitioner ? spec.partitioner.partitions : spec.partitions;
    const partitionAssigner = createPartitionAssigner(output, errorContext.partition, resolveFunction);
    this.#queues = new SpillableBlockQueues(partitionCount, memory, 'persistent');
    this.#assigner = addBuckets(partitionAssigner, output, this.#queues, sizes);
    this.#sink = new BlockSink({
      errorContext,
      keyed: !!spec.partitioner,
      blocks: this.#queues.openBlocks,
      assigner: this.#assigner,
      sizes,
      queueCount: partitionCount,
    });
  }

  /** Final once `write` has returned. */
  get recordCount(): number {
    return this.#queues.recordCount;
  }

  /** Returns the map output. Call it once. It adds the first `PREVIEW_RECORD_COUNT` records to `firstRecords`. */
  *write(stream: Stream, firstRecords?: ShuffledKey[]): Generator<Pause, PartitionedData[]> {
    const sink = this.#sink;
    if (firstRecords) {
      sink.onWrite = (slot, first) => {
        const key = sink.keyed ? snapshotValue(decodeKey(first)) : undefined;
        const partition = Math.floor(slot / this.#queues.bucketCount);
        if (firstRecords.push({ key, partition }) === PREVIEW_RECORD_COUNT) sink.onWrite = undefined;
      };
    }
    const driver = new PipelineDriver(stream, sink);
    while (driver.advance()) {
      this.#assigner.updateBuckets?.(sink);
      yield PAUSE;
    }
    return this.#queues.finish();
  }
}
