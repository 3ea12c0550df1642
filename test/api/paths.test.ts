import { expect, test } from 'vitest';
import { createTestContext } from '../test-context.ts';

/** Creates a context in whose store each file contains its own path. */
async function createContextWithFiles(...paths) {
  const sc = createTestContext();
  await Promise.all(paths.map((path) => sc.fs.write(path, path)));
  return sc;
}

test.for([
  ['in', ['in/B.txt', 'in/a.txt', 'in/b.log']],
  ['in/*.txt', ['in/B.txt', 'in/a.txt']],
  ['in/?.{log,csv}', ['in/b.log']],
  ['in/[a-b].*', ['in/a.txt', 'in/b.log']],
  ['in/b.log, in/a.txt', ['in/b.log', 'in/a.txt']],
  ['in/{b.log,a.txt},input.txt', ['in/a.txt', 'in/b.log', 'input.txt']],
  ['odd/a (1)*', ['odd/a (1).txt']],
  ['odd/[x],y.txt', ['odd/[x],y.txt']],
  ['odd/c++*', ['odd/c++.txt']],
  ...['/', './', 'file://', 'file:///', 'hdfs://namenode:8020/', 'in/../'].map((prefix) => [
    `${prefix}in/a.txt`,
    ['in/a.txt'],
  ]),
])('%s', async ([path, expected]: any) => {
  const sc = await createContextWithFiles(
    ...['b.log', 'a.txt', 'B.txt', '_SUCCESS', '.a.txt'].map((name) => `in/${name}`),
    ...['a (1).txt', '[x],y.txt', 'c++.txt'].map((name) => `odd/${name}`),
    'input.txt',
  );
  expect(await sc.textFile(path).collect()).toEqual(expected);
});

test("globs follow Hadoop's syntax", async () => {
  const sc = await createContextWithFiles(
    'a',
    'ab',
    'ac',
    'b',
    '-',
    '*',
    '{a',
    'x,y',
    '1..3',
    ']',
    'd/e',
    'f/g/h',
    '_a',
    '🔥',
  );
  const expectedPaths = {
    '{a}': ['a'],
    'a{}': ['a'],
    'a{,b}': ['a', 'ab'],
    '{a{b,c},b}': ['ab', 'ac', 'b'],
    '{a,a}': ['a'],
    '{1..3}': ['1..3'],
    '{d/e,f/{g,x}/?,b}': ['b', 'd/e', 'f/g/h'],
    '{d}': ['d/e'],
    'a[^b]': ['ac'],
    'a[!b]': ['ac'],
    '[a\\-c]': ['-', 'a'],
    '[b-]': ['-', 'b'],
    '[]a]': [']', 'a'],
    '[*🔥]': ['*', '🔥'],
    '\\*': ['*'],
    '\\{a,b': ['{a', 'b'],
    'x\\,y': ['x,y'],
    'x[,]y,b': ['x,y', 'b'],
    '?a': ['{a'],
    '**/e': ['d/e'],
  };
  for (const [glob, expected] of Object.entries(expectedPaths))
    expect(await sc.textFile(glob, 1).collect(), glob).toEqual(expected);
  for (const glob of ['{a,b', 'a[b', '[z-a]'])
    await expect(sc.textFile(glob).count(), glob).rejects.toThrow(/valid glob/);
  await expect(sc.textFile('d?e').count()).rejects.toMatchObject({ code: 'PATH_NOT_FOUND' });
});

test('a directory with a subdirectory is rejected, and the error has the glob that reads it', async () => {
  const sc = await createContextWithFiles('logs/a.txt', 'logs/old/b.txt');
  await expect(sc.textFile('logs').count()).rejects.toMatchObject({
    code: 'NOT_A_FILE',
    message: expect.stringContaining("'logs/*'"),
  });
  expect(await sc.textFile('logs/*').collect()).toEqual(['logs/a.txt', 'logs/old/b.txt']);
});

test('each action reads the current files', async () => {
  const sc = createTestContext();
  const numbered = sc.textFile('in').zipWithIndex();
  await expect(numbered.collect()).rejects.toMatchObject({ code: 'PATH_NOT_FOUND' });
  await sc.fs.write('in/a', 'x\ny');
  expect(await numbered.values().collect()).toEqual([0, 1]);
  await sc.fs.write('in/a', 'p');
  await sc.fs.write('in/b', 'q\nr\ns');
  expect(Object.fromEntries(await numbered.collect())).toEqual({ p: 0, q: 1, r: 2, s: 3 });
});

test('a cache or a shuffle is unaffected by later file changes', async () => {
  const sc = await createContextWithFiles('a');
  const [cached, shuffled] = [sc.textFile('a').cache(), sc.textFile('a').distinct()];
  await Promise.all([cached.count(), shuffled.count()]);
  await sc.fs.write('a', 'new');
  expect([await cached.collect(), await shuffled.collect()]).toEqual([['a'], ['a']]);
  expect(await cached.unpersist().collect()).toEqual(['new']);
});

test('the store lists and removes by directory, and is isolated from other stores', async () => {
  const sc = await createContextWithFiles('b', 'a/y/z', 'a/x', 'ab');
  expect(await sc.fs.list('a')).toEqual([
    { path: 'a/x', size: 3 },
    { path: 'a/y/z', size: 5 },
  ]);
  await sc.fs.remove('a');
  expect((await sc.fs.list()).map(({ path }) => path)).toEqual(['ab', 'b']);
  expect(await createTestContext().fs.exists('b')).toBe(false);
});

test('a stream is written atomically', async () => {
  const sc = createTestContext();
  const createStream = (chunks) =>
    new ReadableStream({
      pull: (stream) =>
        chunks[0] instanceof Error
          ? stream.error(chunks[0])
          : chunks.length
            ? stream.enqueue(chunks.shift())
            : stream.close(),
    });
  await sc.fs.write('a', createStream(['é', Uint8Array.of(33)]));
  await expect(sc.fs.write('a', createStream(['new', new Error('offline')]))).rejects.toThrow('offline');
  expect(await sc.fs.readText('a')).toBe('é!');
});
