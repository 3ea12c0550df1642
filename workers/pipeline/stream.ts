import { BoundedCache } from '../../src/data/bounded-cache.ts';
import { type Bytes, hasSchema } from '../../src/data/block-format.ts';
import { BlockReader } from '../../src/data/block-reader.ts';
import type { CallSite } from '../../src/plan/steps.ts';
import { type KeyColumn, KeyTable } from '../keys/key-table.ts';
import { type ColumnArray, getArrayType } from '../memory/column.ts';
import type { Pause } from '../memory/pause.ts';
import type { CompoundSchema, RecordSchema } from '../memory/record-schema.ts';
import type { Batch, BatchFormat, GroupedValues, KeyColumnType } from './batch.ts';
import type { LoopStep } from './loop-step.ts';

export { PAUSE, type Pause } from '../memory/pause.ts';

/** The operator and partition that an error is attributed to. */
export interface ErrorContext extends CallSite {
  partition: number;
}

export function createErrorContext({ operator, rddId }: CallSite, partition: number): ErrorContext {
  return { operator, rddId, partition };
}

/** The steps that have not yet been applied to batches of one format. */
export interface Pipeline {
  readonly format: BatchFormat;
  /** Whether the batches' records may share objects. Decoded records never do. */
  readonly isShared?: boolean;
  readonly steps: readonly LoopStep[];
}

export interface PendingBatch {
  batch: Batch;
  pipeline: Pipeline;
}

/** A lazily computed partition. No step runs until a `PipelineDriver` drives the stream into a sink. */
export type Stream = Generator<PendingBatch | Pause, void>;

const emptyPipelines = new BoundedCache<Pipeline>();

/** Returns one object for equal formats, because a `PipelineDriver` looks its loops up by identity. */
export function getEmptyPipeline(format: BatchFormat): Pipeline {
  return emptyPipelines.getOrCreate(JSON.stringify(format), () => ({ format, steps: [] }));
}

/** Appends `steps` to the pipeline of every batch, so that they are fused with its earlier steps. */
export function* appendSteps(stream: Stream, steps: readonly LoopStep[]): Stream {
  const pipelines = new Map<Pipeline, Pipeline>();
  for (const pending of stream) {
    if (pending && !pipelines.has(pending.pipeline)) {
      pipelines.set(pending.pipeline, { ...pending.pipeline, steps: pending.pipeline.steps.concat(steps) });
    }
    yield pending && { batch: pending.batch, pipeline: pipelines.get(pending.pipeline)! };
  }
}

const RECORDS = getEmptyPipeline({ kind: 'records' });
const RECORD_BLOCKS = getEmptyPipeline({ kind: 'block', keyed: false });
const PAIR_BLOCKS = getEmptyPipeline({ kind: 'block', keyed: true });

export function createRecordBatch(values: readonly unknown[]): PendingBatch {
  return { batch: { kind: 'records', count: values.length, values }, pipeline: RECORDS };
}

const getKeyColumnType = (keys: KeyColumn): KeyColumnType =>
  keys instanceof KeyTable ? 'table' : getArrayType(keys);

export function createPairBatch(
  keys: KeyColumn,
  values: ColumnArray,
  count = values.length,
  { order, valueSchema }: { order?: Int32Array; valueSchema?: CompoundSchema } = {},
): PendingBatch {
  const [keyType, valueType] = [getKeyColumnType(keys), valueSchema ?? getArrayType(values)];
  return {
    batch: { kind: 'pairs', count, keys, values, order },
    pipeline: getEmptyPipeline({ kind: 'pairs', keyType, valueType, hasOrder: !!order }),
  };
}

export function createGroupBatch(
  keys: KeyColumn,
  count: number,
  inputs: readonly GroupedValues[],
  isNested: boolean,
): PendingBatch {
  const valueTypes = inputs.map(({ values }) => getArrayType(values));
  return {
    batch: { kind: 'groups', count, keys, inputs },
    pipeline: getEmptyPipeline({ kind: 'groups', keyType: getKeyColumnType(keys), valueTypes, isNested }),
  };
}

function createBlockBatch(block: Bytes, keyed: boolean): PendingBatch {
  const reader = new BlockReader(block);
  const batch: Batch = { kind: 'block', count: reader.count, reader };
  if (!hasSchema(block)) return { batch, pipeline: keyed ? PAIR_BLOCKS : RECORD_BLOCKS };
  // The schema is parsed once per worker, not once per block.
  const schemaJson = reader.readSchemaJson();
  const pipeline = emptyPipelines.getOrCreate(`${keyed}${schemaJson}`, () => ({
    format: { kind: 'block', keyed, schema: JSON.parse(schemaJson) as RecordSchema },
    steps: [],
  }));
  return { batch, pipeline };
}

export function* streamBlocks(blocks: Iterable<Bytes | Pause>, keyed: boolean): Stream {
  for (const block of blocks) yield block && createBlockBatch(block, keyed);
}

/** The block of a batch that has no pending steps, which a sink can forward without decoding it. */
export function getPassThroughBlock(
  { batch, pipeline: { format, steps } }: PendingBatch,
  keyed: boolean,
): Bytes | undefined {
  const isPassThrough = format.kind === 'block' && format.keyed === keyed && steps.length === 0;
  return isPassThrough && batch.kind === 'block' ? batch.reader.block : undefined;
}
