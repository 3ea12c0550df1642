import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeyTable } from '../../workers/keys/key-table.ts';
import { Arena } from '../../workers/memory/arena.ts';
import { MemoryPool, POISON_BYTE } from '../../workers/memory/memory-pool.ts';
import { getPropertyOptions } from './arbitraries.ts';

const pool = new MemoryPool(true);
const getDistinctBytes = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => [
  ...new Set(new Uint8Array(buffer, byteOffset, byteLength)),
];

test('a released arena poisons its own arrays, and the root also poisons blocks', () => {
  const root = new Arena(pool);
  const [child, sibling] = [root.createChild(), root.createChild()];
  const allocations = [
    child.allocateInt32Array(9),
    child.createChild().allocateFloat64Array(5),
    sibling.allocateInt32Array(9),
    child.allocateBytes(7),
  ].map((array) => array.fill(0));
  child.release();
  expect(allocations.map(getDistinctBytes)).toEqual([[POISON_BYTE], [POISON_BYTE], [0], [0]]);
  root.release();
  expect(allocations.map(getDistinctBytes)).toEqual(Array(4).fill([POISON_BYTE]));
});

test('live arrays never overlap, even if an array is freed more than once', async () => {
  const operations = fc.array(
    fc.tuple(fc.constantFrom('allocate', 'free', 'release'), fc.nat(2), fc.integer({ min: 1, max: 9 })),
    { maxLength: 60, size: 'max' },
  );
  const property = fc.property(operations, (operations) => {
    const root = new Arena(pool);
    const children = [0, 1, 2].map(() => root.createChild());
    const allocations: { arena: Arena; array: Int32Array<ArrayBuffer>; isLive: boolean }[] = [];
    for (const [operation, childIndex, number] of operations) {
      const arena = children[childIndex];
      if (operation === 'allocate') {
        const array = arena.allocateInt32Array(number).fill(allocations.length);
        allocations.push({ arena, array, isLive: true });
      } else if (operation === 'release') {
        arena.release();
        children[childIndex] = root.createChild();
        for (const allocation of allocations) allocation.isLive &&= allocation.arena !== arena;
      } else if (allocations[number]) {
        allocations[number].arena.freeArray(allocations[number].array);
        allocations[number].isLive = false;
      }
    }
    for (const [index, { array, isLive }] of allocations.entries())
      if (isLive) expect([...new Set(array)]).toEqual([index]);
    root.release();
  });
  await fc.assert(property, getPropertyOptions(200));
});

test("the next task reuses the memory of a task that ended early, and sees none of its table's keys", () => {
  const [first, second] = [
    [5, 6, 'a'],
    [6, 'b', 5],
  ].map((keys) => {
    const root = new Arena(pool);
    const table = new KeyTable(root.createChild());
    const indexes = keys.map((key) => table.indexOf(key));
    const { directIndex } = table;
    root.release();
    return { indexes, directIndex };
  });
  expect(second.indexes).toEqual([0, 1, 2]);
  expect(second.directIndex === first.directIndex).toBe(true);
});
