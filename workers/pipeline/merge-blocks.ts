import { type Bytes, Header, readHeaderField, toDataView } from '../../src/data/block-format.ts';
import type { Arena } from '../memory/arena.ts';

/** Opening a block of up to this length costs more than copying it byte by byte. */
const MAX_SMALL_BLOCK_BYTES = 256;
const MAX_RUN_LENGTH = 1024;

/** Merges consecutive small blocks that have no schema and no bucket. A wide shuffle has one for every few records. */
export function* mergeSmallBlocks(blocks: Iterable<Bytes>, arena: Arena): Generator<Bytes, void> {
  const run: Bytes[] = [];
  for (const block of blocks) {
    const isSmall = block.length <= MAX_SMALL_BLOCK_BYTES && block[Header.bucket] === 0;
    if (run.length > (isSmall ? MAX_RUN_LENGTH : 0)) yield mergeBlocks(run.splice(0), arena);
    if (isSmall) run.push(block);
    else yield block;
  }
  if (run.length > 0) yield mergeBlocks(run, arena);
}

/** Concatenates the tapes, and then the texts. */
function mergeBlocks(blocks: Bytes[], arena: Arena): Bytes {
  const sumField = (field: number, excluded: number): number =>
    blocks.reduce((total, block) => total + readHeaderField(block, field) - excluded, excluded);
  const merged = arena.allocateBytes(sumField(Header.byteLength, Header.size));
  const header = toDataView(merged);
  for (const field of [Header.byteLength, Header.count, Header.tapeEnd, Header.estimatedBytes])
    header.setUint32(field, sumField(field, field === Header.count ? 0 : Header.size), true);
  let tapeOffset: number = Header.size;
  let textOffset = readHeaderField(merged, Header.tapeEnd);
  for (const block of blocks) {
    const tapeEnd = readHeaderField(block, Header.tapeEnd);
    for (let i = Header.size; i < block.length; i++)
      merged[i < tapeEnd ? tapeOffset++ : textOffset++] = block[i];
  }
  return merged;
}
