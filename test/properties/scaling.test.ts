/** Work that must grow linearly with the input is counted here, not timed. */
import { expect, test, vi } from 'vitest';
import { hashValue } from '../../src/data/hash.ts';
import { ValueMap } from '../../src/data/value-map.ts';
import { getDataBytes, PartitionIndex } from '../../src/plan/partitioned-data.ts';
import { WORKING_SIZES } from '../../src/plan/limits.ts';
import { LoopWriter } from '../../workers/pipeline/codegen/loop-writer.ts';
import { Arena } from '../../workers/memory/arena.ts';
import { MemoryPool } from '../../workers/memory/memory-pool.ts';
import { SpillableBlockQueues } from '../../workers/memory/block-queues.ts';
import { TaskMemoryManager } from '../../workers/memory/task-memory-manager.ts';
import { SizeLimit, estimateSize } from '../../workers/memory/size-estimator.ts';
import { count } from '../../workers/operators/aggregates.ts';
import type { LoopStep } from '../../workers/pipeline/loop-step.ts';
import { createRecordBatch, type Stream, appendSteps } from '../../workers/pipeline/stream.ts';
import { createTestContext } from '../test-context.ts';

const mapBits = (i: number, ifSet, ifClear) =>
  Array.from({ length: 12 }, (_, bit) => ((i >> bit) & 1 ? ifSet : ifClear));

test.for(
  Object.entries({
    'bigints that differ in middle bits': (i) => (1n << 200n) + (BigInt(i) << 80n),
    'negative bigints': (i) => -(1n << 120n) - (BigInt(i) << 32n),
    'doubles that differ in low bits': (i) => 1 + i * Number.EPSILON,
    'doubles that differ in high bits': (i) => i * 2 ** 40,
    'long strings': (i) => `${'x'.repeat(300)}${i}${'x'.repeat(300)}`,
    "strings that collide in Java's hashCode": (i) => mapBits(i, 'Aa', 'BB').join(''),
    dates: (i) => new Date(i * 2 ** 32),
    'nested tuples': (i) => [[i >> 6], [[i & 63]]],
    'tuples of null and undefined': (i) => mapBits(i, null, undefined),
    'tuples of numbers and bigints': (i) => mapBits(i, 0, 0n),
    'tuples of sets': (i) => mapBits(i, new Set([0]), new Set()),
    'typed arrays': (i) => Uint8Array.from(mapBits(i, 1, 0)),
    maps: (i) => new Map([[i >> 6, i & 63]]),
  }),
)('the hashes of %s rarely collide', ([, createKey]) => {
  const hashes = Array.from({ length: 4096 }, (_, i) => hashValue(createKey(i)));
  expect(new Set(hashes).size).toBeGreaterThan(4090);
  expect(new Set(hashes.map((hash) => hash & 4095)).size).toBeGreaterThan(2400);
});

test('the size of a generated loop does not depend on the length of the chain', () => {
  const source = vi.spyOn(LoopWriter.prototype, 'generateSource');
  const errorContext = { operator: 'flatMap', partition: 0 };
  const getLargestSource = (stepCount: number) => {
    source.mockClear();
    const step: LoopStep = {
      ...errorContext,
      op: 'flatMap',
      cacheKey: `chain of ${stepCount}`,
      operand: (x) => [x],
    };
    const input = appendSteps(
      [createRecordBatch([1, 2, 3])].values() as unknown as Stream,
      Array(stepCount).fill(step),
    );
    expect([...count(input, errorContext)].at(-1)!.batch).toMatchObject({ values: [3] });
    return Math.max(...source.mock.results.map(({ value }) => value.length));
  };
  expect(getLargestSource(600)).toBe(getLargestSource(60));
  source.mockRestore();
});

test.for([false, true])(
  'a long chain keeps order, laziness and error attribution (trace: %s)',
  async (trace) => {
    const sc = createTestContext({ trace });
    let [rdd, expected] = [sc.range(0, 600, 1, 1), Array.from({ length: 600 }, (_, i) => i)];
    const split = (x: number) => (x % 97 === 0 ? [x + 1, x + 2] : x % 89 === 0 ? [] : [x + 1]);
    for (let i = 0; i < 70; i++) [rdd, expected] = [rdd.flatMap(split), expected.flatMap(split)];
    expect(await rdd.collect()).toEqual(expected);
    expect(await rdd.map((x) => x % 2).countByValue()).toEqual(
      new Map([...Map.groupBy(expected, (x) => x % 2)].map(([key, group]) => [key, group.length])),
    );

    let failing = sc.range(0, 9, 1, 1).filter((x) => x < 2 || JSON.parse('{'));
    for (let i = 0; i < 70; i++) failing = failing.map((x) => x + 1);
    expect(await failing.take(2)).toEqual([70, 71]);
    await expect(failing.take(3)).rejects.toMatchObject({ operator: 'filter' });
  },
);

test("a map task's output has offsets only for the partitions that it wrote to", () => {
  const outputs = [[9_999, 7], [7]].flatMap((partitions) => {
    const queues = new SpillableBlockQueues(
      10_000,
      new TaskMemoryManager(new Arena(new MemoryPool()), 2 ** 20, '', WORKING_SIZES, () => {}),
    );
    for (const partition of partitions) queues.addPair(partition, 'word', 1);
    return queues.finish();
  });
  expect(outputs.map(({ offsets }) => offsets.length)).toEqual([3, 2]);
  const index = new PartitionIndex(outputs, 10_000);
  expect([0, 7, 9_999].map((partition) => index.getRanges(partition).length)).toEqual([0, 2, 1]);
  expect(index.getRanges(7)[1]).toEqual({ data: outputs[1].data, start: 0, end: getDataBytes(outputs[1]) });
});

test('the product of the input and output partition counts of a shuffle may be 30 million', async () => {
  const counts = createTestContext()
    .range(0, 10_000, 1, 1000)
    .map((i) => [i % 2, 1] as [number, number]);
  expect(await counts.reduceByKey((a, b) => a + b, 30_000).lookup(1)).toEqual([5000]);
});

test('a skewed estimate does not reject a value that fits', () => {
  const createLarge = () => new Uint8Array(2 ** 20);
  const createParts = (isLarge) => Array.from({ length: 32_000 }, (_, i) => (isLarge(i) ? createLarge() : i));
  const [largeFirst, largeSampled] = [createParts((i) => i < 4), createParts((i) => i % 8000 === 7999)];
  for (const value of [
    new Map(largeFirst.entries()),
    new Set(largeFirst),
    largeSampled,
    Object.fromEntries(largeSampled.entries()),
  ]) {
    expect(estimateSize(value)).toBeGreaterThan(2 ** 28);
    expect(new SizeLimit().isExceededBy(value, estimateSize(value), 1)).toBe(false);
  }
});

test('ValueMap looks keys up by value in getOrInsert and getOrInsertComputed', () => {
  const map = new ValueMap([[[1], 'a']]);
  expect([map.getOrInsert([1], 'b'), map.getOrInsert([2], 'c'), map.get([2])]).toEqual(['a', 'c', 'c']);
  expect([map.getOrInsertComputed([2], String), map.getOrInsertComputed([3], String), map.size]).toEqual([
    'c',
    '3',
    3,
  ]);
});
