import { type Bytes, joinBytes, splitBlocks } from './block-format.ts';
import { BlockReader } from './block-reader.ts';
import { BlockWriter } from './block-writer.ts';

/** A block is sealed when its `estimatedBytes` exceeds this. */
export const MAX_BLOCK_BYTES = 256 * 1024;

/** Encodes `records[start..end)` as concatenated blocks. */
export function encodeRecords(records: readonly unknown[], start = 0, end = records.length): Bytes {
  const writer = new BlockWriter();
  const blocks: Bytes[] = [];
  for (let i = start; i < end; i++) {
    writer.write(records[i]);
    writer.count++;
    if (writer.estimatedBytes > MAX_BLOCK_BYTES || i === end - 1) blocks.push(writer.seal());
  }
  return blocks.length === 1 ? blocks[0] : joinBytes(blocks);
}

/** Appends the records of concatenated blocks to `records`. */
export function decodeRecords<T = unknown>(bytes: Bytes, records: T[] = []): T[] {
  for (const block of splitBlocks(bytes)) {
    const reader = new BlockReader(block);
    for (let i = 0; i < reader.count; i++) records.push(reader.readValue() as T);
  }
  return records;
}

export function encodeValue(value: unknown): Bytes {
  return encodeRecords([value]);
}

export function decodeValue<T = unknown>(bytes: Bytes): T {
  return new BlockReader(bytes).readValue() as T;
}

export function copyValue<T>(value: T): T {
  return typeof value === 'object' && value !== null ? decodeValue(encodeValue(value)) : value;
}
