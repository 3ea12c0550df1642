import { createStore, set } from 'idb-keyval';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTestContext } from '../test-context.ts';
import { getRejection, createBlockingMapper, trackSpillKeys } from './probes.ts';

/** Makes `put` throw for each value for which `getErrorName` returns an error name. */
function failPuts(getErrorName: (value: any) => string | false) {
  const put = Reflect.get(IDBObjectStore.prototype, 'put');
  const spy = vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(function (
    this: IDBObjectStore,
    value,
    key,
  ) {
    const name = getErrorName(value);
    if (name) throw new DOMException('Refused.', name);
    return put.call(this, value, key);
  });
  onTestFinished(() => spy.mockRestore());
}

test('a write whose stream fails leaves the old content', async () => {
  const sc = createTestContext();
  await sc.fs.write('a.txt', 'old');
  const broken = new ReadableStream({
    start: (controller) => controller.enqueue('new'),
    pull: (controller) => controller.error(new Error('connection lost')),
  });
  await expect(sc.fs.write('a.txt', broken)).rejects.toThrow('connection lost');
  expect(await sc.fs.readText('a.txt')).toBe('old');
});

test('a long stream is stored whole, and leaves no spill', async () => {
  const { sc, spillKeys } = trackSpillKeys(createTestContext);
  const lines = [...Array(76).keys()].map((i) => `${i}`.padEnd(2 ** 20));
  const chunks = lines.values();
  const stream = new ReadableStream<string>({
    pull(controller) {
      const { done, value } = chunks.next();
      if (done) controller.close();
      else controller.enqueue(`${value}\n`);
    },
  });
  await sc.fs.write('long.txt', stream);
  expect(await sc.textFile('long.txt').map(Number).collect()).toEqual([...lines.keys()]);
  expect(await spillKeys()).toEqual([]);
});

test('a save that fails in a task, or while its parts are stored, leaves no part', async () => {
  const sc = createTestContext();
  const failing = sc.range(4).map((x) => (x < 3 ? x : JSON.parse('{')));
  expect((await getRejection(failing.saveAsTextFile('out'))).code).toBe('USER_FUNCTION_FAILED');
  failPuts(({ path }) => path === 'out/part-00001' && 'QuotaExceededError');
  expect((await getRejection(sc.range(4).saveAsTextFile('out'))).code).toBe('STORAGE_FULL');
  expect(await sc.fs.list()).toEqual([]);
});

test('of two saves to one directory, one is stored completely and the other is rejected', async () => {
  const sc = createTestContext();
  const saves = [sc.parallelize('aaa', 3), sc.parallelize('bb', 2)].map((rdd) => rdd.saveAsTextFile('out'));
  const outcomes = await Promise.all(saves.map((save) => save.catch(({ code }) => code)));
  expect(outcomes.toSorted()).toEqual(['PATH_EXISTS', undefined]);
  expect((await sc.textFile('out').collect()).join('')).toBe(outcomes[0] ? 'bb' : 'aaa');
});

test.each(['replaced', 'removed'])(
  'a job reads one version of a file that is %s meanwhile',
  async (change) => {
    const sc = createTestContext({ workers: 1 });
    await sc.fs.write('a.txt', `first\n${'old\n'.repeat(100_000)}`);
    const { fn, reached, open } = createBlockingMapper('first');
    const job = sc.textFile('a.txt', 4).map(fn).countByValue();
    await reached;
    await (change === 'removed' ? sc.fs.remove('a.txt') : sc.fs.write('a.txt', 'new\n'.repeat(100_000)));
    open();
    expect(Object.fromEntries(await job)).toEqual({ first: 1, old: 100_000 });
  },
);

test('files are stored where IndexedDB rejects Blobs', async () => {
  const store = `no-blobs-${Math.random()}`;
  const sc = createTestContext({ store });
  failPuts((value) => (value instanceof Blob || value.content instanceof Blob) && 'DataCloneError');
  await sc.fs.write('a.txt', 'one\ntwo');
  await sc.textFile('a.txt').saveAsTextFile('out');
  expect(await sc.fs.isPersistent()).toBe(true);
  expect(await createTestContext({ store }).textFile('out').collect()).toEqual(['one', 'two']);
});

test('a deleted database does not block, and is recreated', async () => {
  const store = `deleted-${Math.random()}`;
  const sc = createTestContext({ store });
  await sc.fs.write('a.txt', 'old');
  const lines = sc.textFile('a.txt');
  await lines.count();
  await new Promise((resolve) => (indexedDB.deleteDatabase(`kindling/files/${store}`).onsuccess = resolve));
  expect((await getRejection(lines.count())).code).toBe('PATH_NOT_FOUND');
  await sc.fs.write('a.txt', 'new');
  expect(await lines.collect()).toEqual(['new']);
});

/** Stores `entry` directly in a new store, and returns a context on that store. */
async function createContextWithEntry(entry: { path: string; [field: string]: unknown }) {
  const store = `fixture-${Math.random()}`;
  await set(entry.path, { stamp: 'fixture', ...entry }, createStore(`kindling/files/${store}`, 'entries'));
  return createTestContext({ store });
}

test.each([
  ['a Blob', new Blob(['one\ntwo'])],
  ['buffers', ['one\nt', 'wo'].map((text) => new TextEncoder().encode(text).buffer)],
])('a version 1 entry that holds %s opens', async (_, content) => {
  const sc = await createContextWithEntry({ version: 1, path: 'in/a.txt', content });
  expect(await sc.textFile('in').collect()).toEqual(['one', 'two']);
});

/** Written by release 0.1.0. These bytes must stay readable, so never regenerate them. */
const OBJECT_FILE_V1 =
  'S05ETE9CSgGRAAAAAgAAAIAAAAA5BAAAJQEAAAIAAAABAAAAAAAAAAAABMANAAAAAAAAQCMAAAAvAAAAANgxAAAAIwAAAAkAAAApAAAAaQAAAGsAAACDAAAAgwAAAKMAAAAHAAAAEwAAAAC4TAo5AAAAIwAAADUAAAACAAAAmwAAAAIAAAAHAMOpYXdoZW50YWdzaW5kZXhh';

test('a version 1 object file opens', async () => {
  const sc = createTestContext();
  await sc.fs.write(
    'saved',
    Uint8Array.from(atob(OBJECT_FILE_V1), (letter) => letter.charCodeAt(0)),
  );
  expect(await sc.objectFile('saved').collect()).toEqual([
    [1, -2.5, 2 ** 30, 'é', '\ud800', -10n, null, undefined, true],
    { when: new Date(86_400_000), tags: new Set(['a']), index: new Map([[1, Uint16Array.of(7)]]) },
  ]);
});

test('a newer format version is rejected with BAD_FORMAT', async () => {
  const sc = await createContextWithEntry({ version: 2, path: 'a.txt', content: 'unknown' });
  await sc.fs.write('objects', 'KNDLOBJ\x02');
  for (const read of [() => sc.fs.readText('a.txt'), () => sc.objectFile('objects').count()])
    expect(await getRejection(read())).toMatchObject({
      code: 'BAD_FORMAT',
      message: expect.stringMatching('newer release'),
    });
});
