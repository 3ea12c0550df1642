import { gzip } from 'pako';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { SparkContext } from '../../src/index.ts';
import { TextCache } from '../../workers/files/text-cache.ts';
import { getRejection } from '../faults/probes.ts';
import { createTestContext, recordEvents } from '../test-context.ts';

/** How many reads of stored bytes a context's only worker has made since the last call. */
function takeReadCount(sc: SparkContext): Promise<number> {
  const probe = sc.range(0, 1, 1, 1).map(() => {
    const scope = globalThis as any;
    const reads = scope.reads ?? 0;
    scope.reads = 0;
    scope.RealReader ??= scope.FileReaderSync;
    scope.FileReaderSync = function () {
      scope.reads++;
      return new scope.RealReader();
    };
    return reads;
  });
  return probe.first();
}

describe('reading a file again', () => {
  test.for(['a.txt', 'a.txt.gz'])('returns the lines of %s without reading storage', async (path) => {
    const sc = createTestContext({ workers: 1 });
    const lines = Array.from({ length: 60_000 }, (_, i) => `línea ${i} 🔥`);
    const text = lines.join('\r\n');
    await sc.fs.write(path, path.endsWith('.gz') ? gzip(text) : text);
    await takeReadCount(sc);
    for (const isFirst of [true, false]) {
      expect((await sc.textFile(path, 3).collect()).join()).toBe(lines.join());
      expect((await takeReadCount(sc)) > 0).toBe(isFirst);
    }
  });

  test('reads storage if the files exceed the cache capacity', async () => {
    const sc = createTestContext({ workers: 1, memoryBytes: 4000 });
    await sc.fs.write('a.txt', 'line\n'.repeat(201));
    await sc.textFile('a.txt', 4).count();
    await takeReadCount(sc);
    await sc.runJob(sc.textFile('a.txt', 4), (lines) => [...lines].length, [3]);
    expect(await takeReadCount(sc)).toBeGreaterThan(0);
  });

  test('sees what any context has written since', async () => {
    const store = `shared-${Math.random()}`;
    const [sc, other] = [createTestContext({ workers: 1, store }), createTestContext({ store })];
    const lines = sc.textFile('a.txt');
    for (const [i, writer] of [sc, sc, other, other].entries()) {
      if (i === 3) await writer.fs.remove('a.txt');
      await writer.fs.write('a.txt', `a${i}\nb${i}`);
      expect(await lines.collect()).toEqual([`a${i}`, `b${i}`]);
    }
  });

  test('uses separate entries for the files of one save, splits and encodings', async () => {
    const sc = createTestContext({ workers: 1 });
    await sc.parallelize(['é', 'a', 'è', 'b'], 2).saveAsTextFile('out');
    for (const minPartitions of [1, 6, 4, 1])
      expect(await sc.textFile('out', minPartitions).collect()).toEqual(['é', 'a', 'è', 'b']);
    expect(await sc.textFile('out', 1, { encoding: 'latin1' }).collect()).toEqual(['Ã©', 'a', 'Ã¨', 'b']);
  });

  test('does not cache a read that stopped early or failed', async () => {
    const sc = createTestContext({ workers: 1 });
    const text = 'line\n'.repeat(200_000);
    await sc.fs.write('good.txt', text);
    await sc.fs.write('bad.txt', new Blob([text, Uint8Array.of(0xff)]));
    const [good, bad] = [sc.textFile('good.txt', 1), sc.textFile('bad.txt', 1)];
    expect(await good.first()).toBe('line');
    expect(await good.zip(good).count()).toBe(200_000);
    expect(await good.count()).toBe(200_000);
    for (let i = 0; i < 2; i++) expect((await getRejection(bad.count())).code).toBe('BAD_ENCODING');
  });

  test('an idle worker takes its own partition before an earlier one', async () => {
    const sc = createTestContext();
    const events = recordEvents(sc);
    while (events('workerStart').length < 2) await sc.range(2).count();
    events.clear();
    await sc.runJob(sc.range(0, 4, 1, 4), () => 0, [3, 2]);
    expect(events('taskStart').map(({ partition, workerId }) => [partition, workerId])).toEqual([
      [2, 0],
      [3, 1],
    ]);
  });
});

describe('the cache', () => {
  function createCache(bytes: number) {
    const cache = new TextCache();
    cache.setCapacity(bytes * 2, 2);
    const readThroughCache = (key: string, ...texts: string[]) => {
      const chunks = texts.map((text) => ({ utf8: new TextEncoder().encode(text), isAscii: false }));
      expect([...cache.cacheChunks(key, chunks)]).toEqual(chunks);
    };
    return {
      cache,
      read: readThroughCache,
      held: (keys: string) => keys.split('').filter((key) => cache.get(key)),
    };
  }

  test('evicts the least recently used entry', () => {
    const { cache, read: readThroughCache, held: filterCachedKeys } = createCache(10);
    readThroughCache('a', 'aa', 'aa');
    readThroughCache('b', 'bbbb');
    cache.get('a');
    readThroughCache('c', '€€');
    expect(filterCachedKeys('abc')).toEqual(['a', 'c']);
  });

  test('passes through text that exceeds its capacity, and frees the partial entry', () => {
    const { read: readThroughCache, held: filterCachedKeys } = createCache(10);
    readThroughCache('a', 'aaaaaa', 'aaaaaa', 'aaaaaa');
    readThroughCache('b', 'b'.repeat(10));
    expect(filterCachedKeys('ab')).toEqual(['b']);
  });

  test('retains decoded text only if there is room for it, and counts it', () => {
    const { cache, read: readThroughCache, held: filterCachedKeys } = createCache(10);
    readThroughCache('a', 'aa');
    readThroughCache('b', 'bbb');
    for (const [scanBytes, expected] of [
      [7, undefined],
      [6, 'bbb'],
    ] as const) {
      cache.get('b', scanBytes)![0].text = 'bbb';
      expect(cache.get('b')![0].text).toBe(expected);
    }
    expect(filterCachedKeys('ab')).toEqual(['b']);
  });

  test('admits a split only if it and its scan fit', () => {
    const { cache } = createCache(10);
    expect([cache.canCache(10, 20), cache.canCache(11, 11), cache.canCache(1, 21)]).toEqual([
      true,
      false,
      false,
    ]);
  });

  test('is emptied after a minute without use', () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const { read: readThroughCache, held: filterCachedKeys } = createCache(10);
    readThroughCache('a', 'a');
    for (const [idleMs, expectedCount] of [
      [59_000, 1],
      [59_000, 1],
      [60_000, 0],
    ]) {
      vi.advanceTimersByTime(idleMs);
      expect(filterCachedKeys('a')).toHaveLength(expectedCount);
    }
  });
});
