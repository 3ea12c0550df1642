/**
 * What a worker executes: a task's logical plan, plus the hints that optimizer rules add. All of those are
 * optional, so a logical plan is also a physical plan.
 */
import type { Bytes } from '../data/block-format.ts';
import type { Step } from './steps.ts';
import type { InputSource, TaskOutput, TraceStep } from './task.ts';

export type PhysicalStep = (Step | TraceStep) & {
  /** For a combine: it may emit the rest of its input uncombined. */
  mayForwardInput?: boolean;
};

/** `partition` is the index in the step's own RDD, which a union renumbers. */
export interface PartitionedStep<StepType = PhysicalStep> {
  step: StepType;
  partition: number;
}

export type PhysicalSource = InputSource & {
  /** For a join or a grouping: every input is a shuffle, whose blocks may be in hash buckets already. */
  readsBuckets?: boolean;
};

export interface PhysicalInput {
  source: PhysicalSource;
  inputs: PhysicalInput[];
  steps: PartitionedStep[];
}

/** How a shuffle is written. They change neither its records nor their partitions. */
export interface ShuffleHints {
  /** Divides each partition by key hash, once the output exceeds `unbucketedBlockCount` blocks. */
  hashBuckets?: { unbucketedBlockCount: number; skipsSmallIntegers: boolean };
  /** Divides each partition at `bounds`, which include those of the range partitioner. */
  rangeBuckets?: { bounds: Bytes; ascending: boolean };
  /** Writes keys in the encoding of a `KeyTable`. */
  encodesKeys?: boolean;
}

export type PhysicalOutput = TaskOutput & ShuffleHints;

export interface PhysicalPlan {
  input: PhysicalInput;
  output: PhysicalOutput;
}
