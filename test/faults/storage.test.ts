import { createStore, promisifyRequest, set } from 'idb-keyval';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTestContext, recordEvents } from '../test-context.ts';
import { getRejection } from './probes.ts';

const createStoreName = () => `storage-${Math.random()}`;

/** Writes `a.txt` over a separate connection, so that the engine has not opened the database yet. */
async function createStoreWithFile() {
  const store = createStoreName();
  const entry = { version: 1, path: 'a.txt', stamp: 'fixture', content: new Blob(['stored']) };
  await set('a.txt', entry, createStore(`kindling/files/${store}`, 'entries'));
  return store;
}

/** Makes the next `failureCount` opens of `store` fail with `error`. */
function failOpens(store: string, error: DOMException, failureCount = Infinity) {
  const open = indexedDB.open.bind(indexedDB);
  const spy = vi.spyOn(indexedDB, 'open').mockImplementation((name) => {
    if (!name.endsWith(store) || failureCount-- <= 0) return open(name);
    const request = { error } as IDBOpenDBRequest;
    setTimeout(() => request.onerror!(new Event('error')));
    return request;
  });
  onTestFinished(() => spy.mockRestore());
  return spy;
}

const createStream = (chunks: unknown[]) =>
  new ReadableStream({
    start(controller) {
      for (const chunk of chunks) controller.enqueue(chunk);
      controller.close();
    },
  });

describe('opening a database', () => {
  const serverLost = new DOMException('Connection to Indexed Database server lost.', 'UnknownError');

  test.each([1, 3])('is retried after %i failures', async (failureCount) => {
    const store = await createStoreWithFile();
    failOpens(store, serverLost, failureCount);
    const { fs } = createTestContext({ store });
    expect([await fs.readText('a.txt'), await fs.isPersistent()]).toEqual(['stored', true]);
  });

  test('reports a persistent failure instead of an empty store, and recovers with IndexedDB', async () => {
    const store = await createStoreWithFile();
    const spy = failOpens(store, serverLost);
    const { fs } = createTestContext({ store });
    for (const error of await Promise.all(
      [fs.list(), fs.exists('a.txt'), fs.write('b', '')].map(getRejection),
    ))
      expect(error).toMatchObject({
        code: 'STORAGE_FAILED',
        message: expect.stringContaining('server lost'),
      });
    spy.mockRestore();
    expect(await fs.list()).toEqual([{ path: 'a.txt', size: 6 }]);
  });

  test.each([
    ['SecurityError', 'The operation is insecure.'],
    ['UnknownError', 'The user denied permission to access the database.'],
  ])('falls back to memory on %s: %s', async (name, message) => {
    const store = createStoreName();
    failOpens(store, new DOMException(message, name));
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const { fs } = createTestContext({ store });
    await fs.write('a.txt', 'one');
    expect([await fs.readText('a.txt'), await fs.isPersistent()]).toEqual(['one', false]);
    expect(warn).toHaveBeenCalledOnce();
  });

  test('happens again after the connection closes with no event', async () => {
    const spy = vi.spyOn(IDBDatabase.prototype, 'transaction');
    onTestFinished(() => spy.mockRestore());
    const closeConnections = () => {
      for (const connection of spy.mock.contexts) (connection as IDBDatabase).close();
    };
    const sc = createTestContext();
    await sc.fs.write('a.txt', 'one');
    closeConnections();
    await Promise.all([sc.fs.write('a.txt', 'two'), sc.fs.write('a.txt', 'three')]);
    closeConnections();
    expect(await sc.textFile('a.txt').collect()).toEqual(['three']);
  });

  test('does not create it until the first write', async () => {
    const store = createStoreName();
    // WebKit lists a database whose creation was aborted, with version 0.
    const hasDatabase = async () =>
      (await indexedDB.databases()).some(({ name, version }) => name!.endsWith(store) && version! > 0);
    const { fs } = createTestContext({ store });
    await fs.remove('out');
    expect([await fs.list(), await fs.exists('a'), await fs.isPersistent()]).toEqual([[], false, true]);
    expect(await hasDatabase()).toBe(false);
    await fs.write('a', '');
    expect(await hasDatabase()).toBe(true);
  });
});

test('calls that are not awaited take effect in order, also on a new store', async () => {
  const { fs } = createTestContext();
  const [, existedBefore, , , existsAfter] = await Promise.all([
    fs.remove('a'),
    fs.exists('a'),
    fs.write('a', new Blob(['one'])),
    fs.write('a', 'two'),
    fs.exists('a'),
  ]);
  expect([existedBefore, existsAfter, await fs.readText('a')]).toEqual([false, true, 'two']);
});

test('concurrent small writes share one transaction, and each has its own outcome', async () => {
  const store = createStoreName();
  const { fs } = createTestContext({ store });
  await fs.write('stored', '');
  const spy = vi.spyOn(IDBDatabase.prototype, 'transaction');
  onTestFinished(() => spy.mockRestore());
  const paths = ['a', 'a/b', 'c/d', 'c', 'stored/e', 'a'];
  const outcomes = await Promise.allSettled(paths.map((path, index) => fs.write(path, `${index}`)));
  expect(
    spy.mock.contexts.filter((connection) => (connection as IDBDatabase).name.endsWith(store)),
  ).toHaveLength(1);
  expect(paths.filter((_, index) => outcomes[index].status === 'rejected')).toEqual(['a/b', 'c', 'stored/e']);
  expect((await fs.list()).map(({ path }) => path)).toEqual(['a', 'c/d', 'stored']);
  const [before] = await Promise.all([
    fs.readText('a'),
    fs.write('a', '6'),
    fs.remove('a'),
    fs.write('a', '7'),
  ]);
  expect([before, await fs.readText('a')]).toEqual(['5', '7']);
});

test('a context is notified of changes by another context on its store only', async () => {
  const store = createStoreName();
  const [getEvents, getUnrelatedEvents] = [createTestContext({ store }), createTestContext()].map(
    recordEvents,
  );
  await createTestContext({ store }).fs.write('a.txt', 'one');
  await expect.poll(() => getEvents('filesChange').length).toBe(1);
  expect(getUnrelatedEvents('filesChange')).toEqual([]);
});

test('small files are stored without a Blob, which would cost a disk file each', async () => {
  const store = createStoreName();
  await createTestContext({ store }).fs.write('a.txt', 'one');
  const entry = await createStore(`kindling/files/${store}`, 'entries')('readonly', (entries) =>
    promisifyRequest(entries.get('a.txt')),
  );
  expect(entry).toMatchObject({ version: 1, content: [new TextEncoder().encode('one').buffer] });
});

describe('a stream', () => {
  const padding = 'x'.repeat(8 * 2 ** 20);
  test.each([
    ['between chunks', ['a\ud83d', '\ude00b'], 'a😀b'],
    ['in every code unit', '😀😁'.split(''), '😀😁'],
    ['around an empty chunk', ['\ud83d', '', '\ude00'], '😀'],
    ['between stored parts', [`${padding}\ud83d`, '\ude00'], `${padding}😀`],
    ['with no second half', ['\ud83d', Uint8Array.of(0x61), '\ud83d'], '\ufffda\ufffd'],
  ])('with a surrogate pair split %s is stored like the joined string', async (_, chunks, expected) => {
    const { fs } = createTestContext();
    await fs.write('a.txt', createStream(chunks));
    const text = await fs.readText('a.txt');
    expect([text.length, text.slice(-9)]).toEqual([expected.length, expected.slice(-9)]);
  });

  test('that reuses its buffer is stored as it was read', async () => {
    const { fs } = createTestContext();
    const buffer = Uint8Array.of(0x60);
    const stream = new ReadableStream<Uint8Array>(
      {
        async pull(controller) {
          await new Promise((resolve) => setTimeout(resolve));
          if (++buffer[0] > 0x63) controller.close();
          else controller.enqueue(buffer);
        },
      },
      { highWaterMark: 0 },
    );
    await fs.write('a.txt', stream);
    expect(await fs.readText('a.txt')).toBe('abc');
  });
});
