import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeRecords, encodeRecords } from '../../src/data/codec.ts';
import { Arena } from '../../workers/memory/arena.ts';
import { MemoryPool } from '../../workers/memory/memory-pool.ts';
import { mergeSmallBlocks } from '../../workers/pipeline/merge-blocks.ts';
import { anyRecord, getPropertyOptions } from './arbitraries.ts';
import { serializeExactly } from './model.ts';

const arena = new Arena(new MemoryPool(true));
const mergeRecordLists = (recordLists: unknown[][]) => [
  ...mergeSmallBlocks(
    recordLists.map((records) => encodeRecords(records)),
    arena,
  ),
];

test('small blocks with different shapes become one block', () => {
  const recordLists = [[{ a: 'é' }], [{ b: 'x' }, { a: 'y' }], [{ a: 1 }]];
  expect(mergeRecordLists(recordLists).map((block) => decodeRecords(block))).toEqual([recordLists.flat()]);
});

test('merging blocks changes no record', async () => {
  const property = fc.property(
    fc.array(fc.array(anyRecord, { minLength: 1, maxLength: 3 })),
    (recordLists) => {
      const records = mergeRecordLists(recordLists).flatMap((block) => decodeRecords(block));
      arena.release();
      expect(serializeExactly(records)).toBe(serializeExactly(recordLists.flat()));
    },
  );
  await fc.assert(property, getPropertyOptions(100));
});
