import type { Bytes } from '../../src/data/block-format.ts';
import { SHARES_OUTPUT } from '../../src/plan/function-summary.ts';
import { getSegmentBytes } from '../../src/plan/partitioned-data.ts';
import type { PhysicalSource } from '../../src/plan/physical-plan.ts';
import type { Segment } from '../../src/plan/task.ts';
import { readFiles } from '../files/read-files.ts';
import { readSegmentBlocks } from '../memory/blob-reader.ts';
import { BufferedInput } from '../operators/buffered-input.ts';
import { cogroup } from '../operators/cogroup.ts';
import { applyToIterators, cartesian, zipIterators } from '../operators/iterate.ts';
import { join } from '../operators/join.ts';
import { range } from '../operators/range.ts';
import { mergeSmallBlocks } from '../pipeline/merge-blocks.ts';
import { type ErrorContext, type Stream, streamBlocks } from '../pipeline/stream.ts';
import type { StreamTracer } from '../trace/stream-tracer.ts';
import { cachedPartitions } from './partition-cache.ts';
import type { TaskScope } from './task-scope.ts';

export interface OpenedInput {
  stream: Stream;
  tracer: StreamTracer;
}

/** Returns the records that an input starts from: stored ones, or the result of an operator over `openedInputs`. */
export function openSource(
  source: PhysicalSource,
  openedInputs: OpenedInput[],
  scope: TaskScope,
  errorContext: ErrorContext,
  tracer: StreamTracer,
): Stream {
  const { memory } = scope;
  const inputs = openedInputs.map(({ stream }) => stream);
  const allShuffled = !!source.readsBuckets;
  const bufferInputs = (): BufferedInput[] =>
    openedInputs.map(
      (input) =>
        new BufferedInput(input.tracer.markPairs(input.stream), memory, errorContext, { allShuffled }),
    );
  switch (source.op) {
    case 'range':
      return range(source, scope.progress.trackInput(source.length));
    case 'files':
      return readFiles(source, (byteCount) => scope.progress.trackInput(byteCount));
    case 'blocks':
      tracer.traceShuffleRead(source);
      return streamBlocks(readSegments(source.segments, scope, source.keyed), source.keyed);
    case 'cached':
      return streamBlocks(readSegments(cachedPartitions.get(source.key)!, scope), false);
    case 'persist':
      return scope.cacheWriter.persist(source.key, source.level, inputs[0], errorContext);
    case 'concat':
      return concat(inputs);
    case 'zip':
      return applyToIterators(inputs, {
        ...errorContext,
        op: 'flatMapPartition',
        cacheKey: 'zip',
        operand: zipIterators,
      });
    case 'zipPartitions': {
      const fn = scope.resolveFunction(source.fn, errorContext.partition);
      const operand = (iterators: unknown[]): unknown => fn(...iterators);
      return applyToIterators(inputs, {
        ...errorContext,
        op: 'flatMapPartition',
        cacheKey: scope.getCode(source.fn),
        operand,
        effects: SHARES_OUTPUT,
      });
    }
    case 'cartesian':
      return cartesian(inputs, memory, errorContext);
    case 'group':
    case 'cogroup':
      tracer.traceGroups(source.op === 'cogroup');
      return cogroup(bufferInputs(), source.op === 'cogroup');
    case 'join': {
      const [left, right] = bufferInputs();
      return join(left, right, {
        errorContext,
        joinType: source.joinType,
        onPhase: tracer.traceJoin(),
      });
    }
  }
}

function* concat(inputs: Stream[]): Stream {
  for (const input of inputs) yield* input;
}

function readSegments(segments: Segment[], scope: TaskScope, keyed = false): Iterable<Bytes> {
  const reportProgress = scope.progress.trackInput(
    segments.reduce((total, segment) => total + getSegmentBytes(segment), 0),
  );
  let position = 0;
  const { arena } = scope.memory;
  const blocks = readSegmentBlocks(segments);
  // Other blocks may be forwarded to an object file, whose format defines each shape number once.
  return (keyed ? mergeSmallBlocks(blocks, arena) : blocks).map((block) => {
    reportProgress((position += block.length));
    return block;
  });
}
