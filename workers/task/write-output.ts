import { type Bytes, Header, readHeaderField, joinBytes } from '../../src/data/block-format.ts';
import { LIMITS, createResultTooLargeError } from '../../src/plan/limits.ts';
import type { PhysicalOutput } from '../../src/plan/physical-plan.ts';
import type { PartitionedData } from '../../src/plan/task.ts';
import { OBJECT_FILE_HEADER } from '../../src/storage/object-file.ts';
import { encodeStream } from '../pipeline/encode-stream.ts';
import { encodeLines } from '../files/write-lines.ts';
import { SpillableBlockQueues } from '../memory/block-queues.ts';
import { ShuffleWriter } from '../shuffle/shuffle-writer.ts';
import { createErrorContext, PAUSE, type Pause, type ErrorContext } from '../pipeline/stream.ts';
import type { OpenedInput } from './open-source.ts';
import type { TaskScope } from './task-scope.ts';

export interface WrittenOutput {
  blocks: Bytes[];
  outputs: PartitionedData[];
  shuffleRecordCount: number;
}

/** Runs a task's stream to its end, into the driver's result, a shuffle or a file. */
export function* writeOutput(
  { stream, tracer }: OpenedInput,
  output: PhysicalOutput,
  scope: TaskScope,
  partition: number,
): Generator<Pause, WrittenOutput> {
  const { memory } = scope;
  const errorContext = getOutputErrorContext(output, partition);
  const encodeBlocks = (): Iterable<Bytes | Pause> => encodeStream(stream, 'portable', memory, errorContext);

  if (output.to === 'driver')
    return { blocks: yield* collectBlocks(encodeBlocks()), outputs: [], shuffleRecordCount: 0 };
  if (output.to === 'file') {
    const file = new SpillableBlockQueues(1, memory, 'file');
    if (output.format === 'objects') file.addBlock(0, OBJECT_FILE_HEADER);
    yield* file.addBlocks(output.format === 'objects' ? encodeBlocks() : encodeLines(stream, errorContext));
    return { blocks: [], outputs: file.finish(), shuffleRecordCount: 0 };
  }
  const writer = new ShuffleWriter(output, memory, errorContext, (fn) =>
    scope.resolveKeyFunction(fn, partition),
  );
  // Another language's runtime marks its records itself.
  const firstRecords = tracer.parents[0] && !scope.runtime ? [] : undefined;
  const outputs = yield* writer.write(stream, firstRecords);
  const marks = firstRecords && tracer.getShuffleMarks(firstRecords);
  for (const data of outputs) data.marks = marks;
  return { blocks: [], outputs, shuffleRecordCount: scope.runtime?.outputRecordCount ?? writer.recordCount };
}

function* collectBlocks(blocks: Iterable<Bytes | Pause>): Generator<Pause, Bytes[]> {
  const collected: Bytes[] = [];
  let estimatedBytes = 0;
  for (const block of blocks) {
    if (block) {
      estimatedBytes += readHeaderField(block, Header.estimatedBytes);
      if (estimatedBytes > LIMITS.resultBytes) throw createResultTooLargeError();
      collected.push(block);
    }
    yield PAUSE;
  }
  // A copy, since it will be transferred and a block may belong to a cache.
  return collected.length > 0 ? [joinBytes(collected)] : [];
}

export function getOutputErrorContext(output: PhysicalOutput, partition: number): ErrorContext {
  return createErrorContext(output.to === 'shuffle' ? output.spec : output, partition);
}
