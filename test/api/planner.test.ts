/** The planner's parameters that the TypeScript API does not expose, used as a statically typed language would. */
import { describe, expect, test } from 'vitest';
import { computeJvmHash, type KeyType } from '../../src/data/jvm-hash.ts';
import { builtin } from '../../src/plan/steps.ts';
import {
  createHashPartitioner,
  planJoin,
  planPartitionBy,
  planSort,
  type RangeBounds,
} from '../../src/planner/index.ts';
import {
  collectTop,
  deriveRdd,
  getLineage,
  registerUserFunction,
  sampleRangeBounds,
} from '../../src/rdd/frontend.ts';
import { RDD } from '../../src/rdd/rdd.ts';
import { createTestContext } from '../test-context.ts';

/** The operator label is the same for every plan, so it cannot select behavior. */
function createRdd<Metadata>(
  parents: RDD<any>[],
  definition: Omit<Parameters<typeof deriveRdd<Metadata>>[1], 'operator'>,
) {
  const lineages = parents.map((parent) => getLineage('custom', parent));
  return new RDD<any>(parents[0].context, deriveRdd(lineages, { operator: 'custom', ...definition }));
}

describe('an ordering with a comparator', () => {
  const createOrdering = (comparator: unknown, ascending: boolean) => ({
    ascending,
    comparator: registerUserFunction(comparator, 'custom'),
  });

  function sortPairs(pairs: RDD<any>, comparator: unknown, ascending = true, partitions = 3) {
    const ordering = createOrdering(comparator, ascending);
    return createRdd<RangeBounds>([pairs], {
      resolveMetadata: ([node], context) => sampleRangeBounds(node, { ...context, ordering, partitions }),
      build: ([node], { callSite, metadata: ranges = { partitions } }) =>
        planSort(node, { callSite, ordering, ranges }),
    });
  }

  const compareLastDigits = (a: number, b: number) => (a % 100) - (b % 100);

  test.for([true, false])(
    'orders range bounds, sorted runs and top stably (ascending: %s)',
    async (ascending) => {
      const sc = createTestContext({ workingSizes: { sortBytes: 2048, blockBytes: 1024 } });
      const keys = Array.from({ length: 30_000 }, (_, i) => (i * 7919) % 30_011);
      const expected = keys.toSorted((a, b) => (ascending ? 1 : -1) * compareLastDigits(a, b));
      const records = sc.parallelize(keys, 4);

      const sorted = sortPairs(
        records.map((key) => [key, 0]),
        compareLastDigits,
        ascending,
      );
      const partitions = await sorted.keys().glom().collect();
      expect(partitions.flat().join()).toBe(expected.join());
      expect(partitions.map(({ length }) => length > 5000)).toEqual([true, true, true]);
      expect(await sorted.lookup(keys[5])).toEqual([0]);

      const options = {
        callSite: { operator: 'top' },
        ordering: createOrdering(compareLastDigits, ascending),
      };
      for (const count of [1, 400]) {
        const top = await collectTop(getLineage('top', records), builtin('identity'), { ...options, count });
        expect(top).toEqual(expected.slice(0, count));
      }
    },
  );

  test('sorts keys that have no natural order', async () => {
    const pairs = createTestContext()
      .range(40)
      .keyBy((x) => ({ rank: (x * 7) % 40 }));
    const keys = await sortPairs(pairs, (a, b) => a.rank - b.rank)
      .keys()
      .collect();
    expect(keys).toEqual(Array.from({ length: 40 }, (_, rank) => ({ rank })));
  });

  // With one partition there are no range bounds, so the comparator first runs in a task.
  test.for([1, 3])(
    'reports a comparator that throws or returns no number (%i partitions)',
    async (partitions) => {
      const pairs = createTestContext().range(9).keyBy(Number);
      await expect(sortPairs(pairs, (a, b) => a < b, true, partitions).count()).rejects.toMatchObject({
        code: 'BAD_ARGUMENT',
        message: expect.stringMatching(/^custom failed.*comparator returned (true|false)/),
      });
      await expect(sortPairs(pairs, () => JSON.parse('{'), true, partitions).count()).rejects.toMatchObject({
        code: 'USER_FUNCTION_FAILED',
        message: expect.stringMatching(/^custom failed.*SyntaxError/),
      });
    },
  );
});

describe('a hash partitioner with a key type', () => {
  const partitionPairs = (pairs: RDD<any>, keyType?: KeyType) =>
    createRdd([pairs], {
      build: ([node], { callSite }) =>
        planPartitionBy(node, { callSite, partitioner: createHashPartitioner(5, keyType) }),
    });

  test.for<[unknown, KeyType, number]>([
    [-1, 'long', 0],
    [2 ** 40, 'long', 256],
    [-(2n ** 63n), 'long', -2147483648],
    [2n ** 53n + 1n, 'long', 2097153],
    [1, 'double', 1072693248],
    [0.1, 'double', -1507852285],
    [NaN, 'double', 2146959360],
    [null, 'double', 0],
    [[1, 2], ['other', 'other'], 1316541600],
    [[1, 2], ['double', 'long'], 1316541600],
    [[1, 2, 3], ['other', 'other', 'other'], 2016703621],
    [['a', 'b'], ['other', 'other'], 961399813],
  ])("%o as %j has the JVM's hashCode", ([key, keyType, expected]) => {
    expect(computeJvmHash(key, keyType)).toBe(expected);
  });

  test('partitions by that hash in the shuffle and in lookup', async () => {
    const pairs = createTestContext()
      .parallelize([-1, 1, 2, 0, -0])
      .keyBy((x) => x);
    const getKeysByPartition = (keyType?: KeyType) => partitionPairs(pairs, keyType).keys().glom().collect();
    expect(await getKeysByPartition()).toEqual([[0, -0], [1], [2], [], [-1]]);
    expect(await getKeysByPartition('long')).toEqual([[-1, 0, -0], [1], [2], [], []]);
    expect(await getKeysByPartition('double')).toEqual([[-1, 0, -0], [], [], [1], [2]]);
    expect(await partitionPairs(pairs, 'double').lookup(1)).toEqual([1]);
  });

  test('a join reshuffles only the parent that was partitioned with another key type', async () => {
    const pairs = createTestContext()
      .range(20)
      .keyBy((x) => [x % 4, x]);
    const parents = [partitionPairs(pairs, ['long', 'double']), partitionPairs(pairs)];
    const joined = createRdd(parents, {
      build: (nodes, { callSite }) =>
        planJoin(nodes, {
          callSite,
          joinType: 'inner',
          partitioner: createHashPartitioner(5, ['long', 'double']),
        }),
    });
    expect(await joined.count()).toBe(20);
    const [, firstParentLine] = (await joined.toDebugString()).split('\n');
    expect(firstParentLine).toBe(` |  RDD[${parents[0].id}] at custom`);
  });
});
