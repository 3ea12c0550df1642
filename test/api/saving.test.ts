import { expect, test } from 'vitest';
import { createTestContext } from '../test-context.ts';
import versionOneTagsUrl from './object-file-v1-tags.bin?url';
import versionOneUrl from './object-file-v1.bin?url';

/** The records of `object-file-v1.bin`. Every later release must read that file unchanged. */
const EVERY_KIND = [
  null,
  undefined,
  true,
  -0,
  NaN,
  2n ** 70n,
  'é\ud800',
  new Date(86_400_000),
  new Map([['a', [1, 2]]]),
  new Set([1, 'b']),
  Float32Array.of(1.5),
  ['key', { nested: { list: [1, 'two'] } }],
];

test('saveAsTextFile writes one file per partition and one record per line', async () => {
  const sc = createTestContext();
  await sc.parallelize(['a', NaN, 7n, null, true, ['k', { n: 1 }]], 2).saveAsTextFile('/out/');
  expect((await sc.fs.list()).map(({ path }) => path)).toEqual([
    'out/_SUCCESS',
    'out/part-00000',
    'out/part-00001',
  ]);
  expect(await sc.fs.readText('out/part-00000')).toBe('a\nNaN\n7\n');
  expect(await sc.fs.readText('out/part-00001')).toBe('null\ntrue\n["k",{"n":1}]\n');
});

test.for([
  [undefined, 'undefined'],
  [{ a: undefined }, 'undefined'],
  [[NaN], 'NaN'],
  [[1n], 'bigint'],
  [new Map([[1, 2]]), 'Map'],
  [['k', new Set()], 'Set'],
  [Uint8Array.of(1), 'Uint8Array'],
  [new Date(NaN), 'invalid Date'],
  ['\ud800', 'surrogate'],
])('saveAsTextFile rejects %o and writes no file', async ([record, name]: any) => {
  const sc = createTestContext();
  await expect(sc.parallelize(['fine', record], 2).saveAsTextFile('out')).rejects.toMatchObject({
    code: 'NOT_JSON',
    message: expect.stringMatching(new RegExp(`cannot hold [^,]*${name}`)),
  });
  expect(await sc.fs.list()).toEqual([]);
});

test('an existing output directory is rejected, also for concurrent saves', async () => {
  const sc = createTestContext();
  const saves = await Promise.allSettled([1, 2].map((n) => sc.range(n).saveAsTextFile('out')));
  expect(saves.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  await expect(sc.range(9).saveAsObjectFile('out')).rejects.toMatchObject({
    code: 'PATH_EXISTS',
    message: expect.stringContaining("sc.fs.remove('out')"),
  });
  expect(await sc.textFile('out').count()).toBe(saves[0].status === 'fulfilled' ? 1 : 2);
});

test('an object file round-trips every record type for any minPartitions', async () => {
  const sc = createTestContext();
  await sc.parallelize(EVERY_KIND, 3).saveAsObjectFile('out');
  for (const minPartitions of [1, 2, 40])
    expect(await sc.objectFile('out', minPartitions).collect()).toStrictEqual(EVERY_KIND);

  await sc.range(0, 200_000, 1, 1).saveAsObjectFile('blocks');
  expect(await sc.objectFile<number>('blocks', 3).sum()).toBe(19_999_900_000);
});

test('an object file of version 1 still reads, and a corrupt file or another format is rejected', async () => {
  const sc = createTestContext();
  const bytes = await (await fetch(versionOneUrl)).bytes();
  const readObjectFile = async (content) => {
    await sc.fs.write('saved', content);
    return sc.objectFile('saved').collect();
  };
  expect(await readObjectFile(bytes)).toStrictEqual(EVERY_KIND);
  for (const content of [bytes.slice(0, -5), bytes.with(7, 200), 'plain text']) {
    await expect(readObjectFile(content)).rejects.toMatchObject({
      code: 'BAD_FORMAT',
      message: expect.stringContaining("'saved'"),
    });
  }
});

test('an object file from release 0.1.0 reads, with every tag and every typed array', async () => {
  const sc = createTestContext();
  await sc.fs.write('saved', await (await fetch(versionOneTagsUrl)).bytes());
  const records: any[] = await sc.objectFile('saved').collect();
  const [match, valueMap] = records.splice(26, 2);
  expect([[...match], match.index, match.input, match.groups.n]).toEqual([['a', 'a'], 0, 'ab', 'a']);
  expect(valueMap.get([1, 2])).toBe(3);
  const arrayTypes = 'Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64'.split(' ');
  // prettier-ignore
  expect(records).toStrictEqual([
    null, undefined, true, false, 0, -0, NaN, -Infinity, 1.5, 2 ** 30, -(2 ** 31), 2 ** 53, 0n, -(2n ** 70n),
    '', 'é\ud800', '𠮷', new Date(5), new Date(NaN), new Map([[[1], 2]]), new Set([1, 'b']),
    [], {}, { a: { b: [1] } }, { b: 1, a: 2 }, Object.assign(Object.create(null), { x: 1 }),
    ...arrayTypes.map((type) => globalThis[`${type}Array`].of(1, 2, 3)), BigInt64Array.of(-1n), BigUint64Array.of(1n),
  ]);
});
