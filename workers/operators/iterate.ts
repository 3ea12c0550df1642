/** The operators that consume their input one record at a time. */
import { BlockReader } from '../../src/data/block-reader.ts';
import { RecordError } from '../../src/errors.ts';
import { encodeStream } from '../pipeline/encode-stream.ts';
import { SHARES_OUTPUT } from '../../src/plan/function-summary.ts';
import { SpillableBlockQueues } from '../memory/block-queues.ts';
import type { TaskMemoryManager } from '../memory/task-memory-manager.ts';
import { PipelineDriver } from '../pipeline/pipeline-driver.ts';
import type { RecordSink } from '../pipeline/sink.ts';
import type { FunctionStep } from '../pipeline/loop-step.ts';
import { createRecordBatch, type ErrorContext, type Stream, appendSteps } from '../pipeline/stream.ts';

/** Holds one record and pauses the loop, so that no record is computed before it is requested. */
class SingleRecordSink implements RecordSink {
  readonly op = 'add';
  readonly cacheKey = 'singleRecord';
  readonly errorContext: ErrorContext;
  readonly ownsInput: boolean;
  record: unknown = null;
  isFull = false;

  constructor(step: FunctionStep) {
    this.errorContext = step;
    // Another language's runtime converts each record as it reads it.
    this.ownsInput = step.cacheKey !== 'foreign';
  }

  add(record: unknown): boolean {
    this.record = record;
    return (this.isFull = true);
  }
}

/** What `mapPartitions` passes to a user function. Neither `break` nor destructuring closes it. */
class PartitionIterator extends Iterator<unknown, undefined> {
  readonly #driver: PipelineDriver;
  readonly #sink: SingleRecordSink;
  #failure: { error: unknown } | undefined;

  constructor(driver: PipelineDriver, sink: SingleRecordSink) {
    super();
    this.#driver = driver;
    this.#sink = sink;
  }

  next(): IteratorResult<unknown, undefined> {
    const sink = this.#sink;
    sink.isFull = false;
    this.rethrowFailure();
    try {
      while (!sink.isFull && this.#driver.advance());
    } catch (error) {
      this.#failure = { error };
      throw error;
    }
    return { done: !sink.isFull, value: sink.isFull ? sink.record : undefined } as IteratorResult<
      unknown,
      undefined
    >;
  }

  /** Has no effect. Before Safari 26.2, closing a `flatMap` helper throws if its source has no `return`. */
  override return(): IteratorResult<unknown, undefined> {
    return { done: true, value: undefined };
  }

  /** A failure upstream fails the task even if the user function catches it, since records would be missing. */
  rethrowFailure(): void {
    if (this.#failure) throw this.#failure.error;
  }
}

/** Applies `step` to a single record: an array with an iterator over each input. */
export function* applyToIterators(inputs: Stream[], step: FunctionStep): Stream {
  const iterators: PartitionIterator[] = [];
  for (const input of inputs) {
    const sink = new SingleRecordSink(step);
    const driver = new PipelineDriver(input, sink);
    yield* driver.prefetchBatch();
    iterators.push(new PartitionIterator(driver, sink));
  }
  try {
    yield* appendSteps(streamRecord(iterators), [step]);
  } finally {
    for (const iterator of iterators) iterator.rethrowFailure();
  }
}

function* streamRecord(record: unknown): Stream {
  yield createRecordBatch([record]);
}

/** Computes no record after the last one that it emits. */
export function* take(input: Stream, count: number, errorContext: ErrorContext): Stream {
  const limit = { remainingCount: count };
  if (count === 0) return;
  for (const pending of appendSteps(input, [{ ...errorContext, op: 'limit', operand: limit }])) {
    yield pending;
    if (limit.remainingCount === 0) return;
  }
}

export function* zipIterators([left, right]: Iterator<unknown>[]): Generator<[unknown, unknown]> {
  for (let count = 0; ; count++) {
    const a = left.next();
    const b = right.next();
    if (a.done && b.done) return;
    if (a.done || b.done) {
      const shorterInput = a.done ? 'first' : 'second';
      throw new RecordError(
        'UNEQUAL_ZIP',
        `Both RDDs must have as many records in each partition, but the ${shorterInput} ended after ` +
          `${count}. To pair records by position, use zipWithIndex and join.`,
        { reason: 'unequalZip', shorterInput },
      );
    }
    yield [a.value, b.value];
  }
}

/** Stores the right partition as blocks, which may spill, and decodes it again for each record of the left. */
export function* cartesian(
  [left, right]: Stream[],
  memory: TaskMemoryManager,
  errorContext: ErrorContext,
): Stream {
  const rightBlocks = new SpillableBlockQueues(1, memory);
  yield* rightBlocks.addBlocks(encodeStream(right, 'portable', memory, errorContext));
  const createReaders = (record: unknown): Iterable<unknown> =>
    rightBlocks.readBlocks(0).map((block) => [record, new BlockReader(block)]);
  const readPairs = ([record, reader]: [unknown, BlockReader]): unknown[] => {
    const row = new Array<unknown>(reader.count);
    for (let i = 0; i < row.length; i++) row[i] = [record, reader.readValue()];
    return row;
  };
  yield* appendSteps(left, [
    { ...errorContext, op: 'flatMap', cacheKey: 'cartesian readers', operand: createReaders },
    {
      ...errorContext,
      op: 'flatMap',
      cacheKey: 'cartesian pairs',
      operand: readPairs,
      effects: SHARES_OUTPUT,
    },
  ]);
}
