import { type Bytes, hasSchema } from '../../src/data/block-format.ts';
import { optimizations } from '../../src/plan/optimizations.ts';
import { BlockSink } from './block-sink.ts';
import { OpenBlocks } from '../memory/open-blocks.ts';
import type { TaskMemoryManager } from '../memory/task-memory-manager.ts';
import { PipelineDriver } from './pipeline-driver.ts';
import {
  PAUSE,
  type Pause,
  type PendingBatch,
  type ErrorContext,
  type Stream,
  getPassThroughBlock,
} from './stream.ts';

/** Only a fused loop can read the blocks of `records` and `pairs`. A plain `BlockReader` can read `portable` ones. */
export type Encoding = 'records' | 'pairs' | 'portable';

const getSingleSlot = (): number => 0;

/** Forwards an input block without decoding it if it already has the requested encoding. */
class StreamEncoder extends BlockSink {
  private readonly sealedBlocks: Bytes[];
  private readonly isPortable: boolean;

  constructor(
    encoding: Encoding,
    { sizes, arena }: TaskMemoryManager,
    errorContext: ErrorContext,
    sealedBlocks: Bytes[],
  ) {
    const isPortable = encoding === 'portable';
    super({
      errorContext,
      keyed: encoding === 'pairs',
      blocks: new OpenBlocks(1, sizes.blockBytes, arena, (_slot, block) => sealedBlocks.push(block)),
      assigner: { cacheKey: encoding, getSlot: getSingleSlot },
      sizes,
      queueCount: 1,
      isPortable,
    });
    this.sealedBlocks = sealedBlocks;
    this.isPortable = isPortable;
  }

  tryConsumeBatch(pending: PendingBatch): boolean {
    const block = getPassThroughBlock(pending, this.keyed);
    if (!block || (this.isPortable && hasSchema(block)) || !optimizations.tryApply('blockForwarding'))
      return false;
    this.blocks.flush();
    this.sealedBlocks.push(block);
    return true;
  }
}

/** Encodes `stream` as blocks, which are valid until the task ends. */
export function* encodeStream(
  stream: Stream,
  encoding: Encoding,
  memory: TaskMemoryManager,
  errorContext: ErrorContext,
): Generator<Bytes | Pause, void> {
  const sealedBlocks: Bytes[] = [];
  const encoder = new StreamEncoder(encoding, memory, errorContext, sealedBlocks);
  const driver = new PipelineDriver(stream, encoder);
  while (driver.advance()) {
    yield* sealedBlocks.splice(0);
    yield PAUSE;
  }
  encoder.blocks.close();
  yield* sealedBlocks;
}
