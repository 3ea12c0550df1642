import { type Bytes, toDataView } from '../../src/data/block-format.ts';
import { BlockWriter, OBJECT_OVERHEAD } from '../../src/data/block-writer.ts';
import type { Arena } from './arena.ts';
import { countCompounds, type RecordSchema, getRowBytes } from './record-schema.ts';

/** Prevents the rows of all slots from mapping to one set of the CPU cache. */
const SLOT_PADDING = 68;

/** One `BlockWriter` per slot. A block is passed to `onSealed` when it is full or flushed. */
export class OpenBlocks {
  /** A block is full when its `estimatedBytes` exceeds this. */
  blockBytes = 0;
  hasFilledBlock = false;
  schema: RecordSchema | undefined;
  /** With a `schema`, a fused loop writes each slot's rows to its `slotBytes` of `rows`, and updates `rowCounts`. */
  rows!: DataView<ArrayBuffer>;
  rowCounts!: Int32Array;
  rowsPerBlock = 0;
  slotBytes = 0;
  private schemaJson = '';
  private readonly arena: Arena;
  /** Owns `rows` and `rowCounts`. */
  private rowArena: Arena | undefined;
  private writers: (BlockWriter | undefined)[] = [];
  private idleWriters: BlockWriter[] = [];
  private readonly onSealed: (slot: number, block: Bytes) => void;

  constructor(
    slotCount: number,
    blockBytes: number,
    arena: Arena,
    onSealed: (slot: number, block: Bytes) => void,
  ) {
    this.arena = arena;
    this.onSealed = onSealed;
    this.resize(slotCount, blockBytes);
  }

  resize(slotCount: number, blockBytes: number): void {
    this.flush();
    this.writers = new Array<undefined>(slotCount).fill(undefined);
    this.blockBytes = Math.ceil(blockBytes);
    this.setSchema(this.schema);
  }

  setSchema(schema: RecordSchema | undefined): void {
    this.flush();
    this.rowArena?.release();
    this.schema = schema;
    if (!schema) return;
    this.schemaJson = JSON.stringify(schema);
    const slotCount = this.writers.length;
    this.rowsPerBlock = Math.ceil(
      this.blockBytes / (getRowBytes(schema) + countCompounds(schema) * OBJECT_OVERHEAD),
    );
    this.slotBytes = this.rowsPerBlock * getRowBytes(schema) + SLOT_PADDING;
    const arena = (this.rowArena = this.arena.createChild());
    const { buffer, byteOffset, byteLength } = arena.allocateInt32Array((slotCount * this.slotBytes) / 4);
    this.rows = toDataView(new Uint8Array(buffer, byteOffset, byteLength));
    this.rowCounts = arena.allocateInt32Array(slotCount).fill(0);
  }

  getWriter(slot: number): BlockWriter {
    return this.writers[slot] ?? this.openWriter(slot);
  }

  /** Counts the record that was just written to `slot`. Returns true if it filled the block. */
  endRecord(slot: number, writer: BlockWriter): boolean {
    writer.count++;
    const isFull = writer.estimatedBytes > this.blockBytes;
    if (isFull) this.sealFullBlock(slot);
    return isFull;
  }

  sealFullBlock(slot: number): void {
    this.hasFilledBlock = true;
    this.sealBlock(slot);
  }

  sealBlock(slot: number): void {
    if (this.schema && this.rowCounts[slot] > 0) this.moveRows(slot, this.schema);
    const writer = this.writers[slot];
    if (!writer) return;
    this.writers[slot] = undefined;
    const block = writer.seal();
    // A writer whose buffers grew for an oversized record is not reused, or every slot would retain such buffers.
    if (block.length <= this.blockBytes * 4) this.idleWriters.push(writer);
    this.onSealed(slot, block);
  }

  flush(): void {
    const { writers, schema } = this;
    for (let slot = 0; slot < writers.length; slot++) if (schema || writers[slot]) this.sealBlock(slot);
  }

  /** Flushes, and frees the buffers. */
  close(): void {
    this.setSchema(undefined);
    this.idleWriters = [];
  }

  private openWriter(slot: number): BlockWriter {
    const writer = (this.writers[slot] = this.idleWriters.pop() ?? new BlockWriter(this.arena.allocateBytes));
    if (this.schema) writer.declareSchema(this.schemaJson);
    return writer;
  }

  private moveRows(slot: number, schema: RecordSchema): void {
    const { buffer, byteOffset } = this.rows;
    const count = this.rowCounts[slot];
    const rows = new Uint8Array(buffer, byteOffset + slot * this.slotBytes, count * getRowBytes(schema));
    this.getWriter(slot).addRows(rows, count, count * countCompounds(schema) * OBJECT_OVERHEAD);
    this.rowCounts[slot] = 0;
  }
}
