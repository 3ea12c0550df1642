import type { WorkingSizes } from '../../src/plan/limits.ts';
import { optimizations } from '../../src/plan/optimizations.ts';
import { PREVIEW_RECORD_COUNT } from '../../src/plan/task.ts';
import { writeKey } from '../keys/encoded-key.ts';
import type { OpenBlocks } from '../memory/open-blocks.ts';
import { inferSchema, mergeSchemas, type RecordSchema } from '../memory/record-schema.ts';
import type { WriteSink } from './sink.ts';
import type { ErrorContext } from './stream.ts';

/** A schema is inferred from the last this many records of the warm-up. */
const SCHEMA_SAMPLE_SIZE = 32;
/** With a schema, each queue reserves a full block of memory for rows. */
const MAX_QUEUES_WITH_SCHEMA = 4096;
/** In a block of about this many records, a schema saves as many bytes as its JSON takes. */
const MIN_SCHEMA_BLOCK_RECORDS = 16;

/** Selects the slot of an `OpenBlocks` for each record. A new closure in each task would deoptimize the loop. */
export interface SlotAssigner {
  /** Identifies the code of `getSlot`. */
  cacheKey: string;
  getSlot(key: unknown): number;
  /** See `WriteSink`. */
  acceptsEncodedKeys?: boolean;
}

export interface BlockSinkOptions {
  errorContext: ErrorContext;
  keyed: boolean;
  blocks: OpenBlocks;
  assigner: SlotAssigner;
  sizes: WorkingSizes;
  /** The number of queues that the records are distributed over. */
  queueCount: number;
  /** If true, blocks have no schema, so they can be read without a fused loop. */
  isPortable?: boolean;
}

/** The number of records that are written without a schema at the start, and after each schema mismatch. */
function getWarmupRecordCount({ sizes, queueCount, isPortable }: BlockSinkOptions): number {
  if (isPortable || queueCount > MAX_QUEUES_WITH_SCHEMA || !optimizations.isEnabled('recordSchemas'))
    return Infinity;
  return sizes.schemaWarmupRecordCount * Math.ceil(queueCount / MIN_SCHEMA_BLOCK_RECORDS);
}

/** Writes records to blocks. After a warm-up it infers their schema, for which the loop is then specialized. */
export class BlockSink implements WriteSink {
  readonly op = 'write';
  readonly errorContext: ErrorContext;
  readonly keyed: boolean;
  readonly acceptsEncodedKeys: boolean;
  readonly blocks: OpenBlocks;
  readonly cacheKey: string;
  readonly assigner: SlotAssigner;
  /** The last key that was passed to `write`. */
  sampleKey: unknown = null;
  /** Is called by `write`, which receives at least the first `PREVIEW_RECORD_COUNT` records. */
  onWrite: ((slot: number, first: unknown) => void) | undefined;
  private readonly warmupRecordCount: number;
  private recordsUntilSchema: number;
  private schema: RecordSchema | undefined;

  constructor(options: BlockSinkOptions) {
    const { errorContext, keyed, blocks, assigner } = options;
    this.errorContext = errorContext;
    this.keyed = keyed;
    this.acceptsEncodedKeys = !!assigner.acceptsEncodedKeys;
    this.blocks = blocks;
    this.cacheKey = assigner.cacheKey;
    this.assigner = assigner;
    this.warmupRecordCount = getWarmupRecordCount(options);
    this.recordsUntilSchema = Math.max(this.warmupRecordCount, PREVIEW_RECORD_COUNT);
  }

  write(slot: number, first: unknown, second?: unknown): boolean {
    const isSchemaMismatch = this.blocks.schema !== undefined;
    if (isSchemaMismatch) {
      this.blocks.setSchema(undefined);
      this.recordsUntilSchema = this.warmupRecordCount;
    }
    const writer = this.blocks.getWriter(slot);
    writeKey(writer, first);
    if (this.keyed) {
      writer.write(second);
      this.sampleKey = first;
    }
    this.onWrite?.(slot, first);
    const isFull = this.blocks.endRecord(slot, writer);
    if (--this.recordsUntilSchema >= SCHEMA_SAMPLE_SIZE && !isSchemaMismatch) return isFull;
    return this.updateSchema(this.keyed ? [first, second] : first) || isFull;
  }

  /** Widens the schema to include `record`. Returns true if the warm-up has ended and the schema is now in use. */
  private updateSchema(record: unknown): boolean {
    this.schema = this.schema ? mergeSchemas(this.schema, inferSchema(record)) : inferSchema(record);
    if (this.schema === 'any') this.recordsUntilSchema = Infinity;
    if (this.recordsUntilSchema > 0) return false;
    optimizations.tryApply('recordSchemas');
    this.blocks.setSchema(this.schema);
    return true;
  }
}
