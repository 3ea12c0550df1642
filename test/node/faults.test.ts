// The faults that need a whole browser: its tabs, policies, quota and garbage collector. They run on the built package.
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';
import { getDistDirectory } from '../setup/shared-builds.js';

/** The globals of the page below. */
declare const kindling: any,
  runProgram: any,
  ProgramScope: any,
  startContext: any,
  getRejection: any,
  getSpillKeys: any,
  createRandomRdd: any;
declare let sc: any, events: any[], retained: any;

const PAGE_SCRIPT = `
import * as kindling from './dist/index.js';
import { ProgramScope, runProgram } from './dist/program.js';
const awaitRequest = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
Object.assign(globalThis, {
  kindling,
  runProgram,
  ProgramScope,
  retained: undefined,
  startContext(options) {
    globalThis.events = [];
    globalThis.sc = new kindling.SparkContext({ workers: 2, ...options });
    if (!options?.appName) sc.subscribe((event) => events.push(event));
  },
  getRejection: (promise) => promise.then(() => 'no failure', ({ code, message }) => ({ code, message })),
  /** Incompressible records, 64 kB each. */
  createRandomRdd: (megabytes) => sc.range(megabytes * 16).map(() => crypto.getRandomValues(new Uint8Array(65536))),
  async getSpillKeys() {
    await sc.fs.isPersistent();
    const database = await awaitRequest(indexedDB.open('kindling/spill'));
    const keys = await awaitRequest(database.transaction('entries').objectStore('entries').getAllKeys());
    database.close();
    return keys;
  },
});`;

const siteDirectory = mkdtempSync(join(tmpdir(), 'kindling-faults-'));
let browser;

beforeAll(async () => {
  cpSync(getDistDirectory(), join(siteDirectory, 'dist'), { recursive: true });
  symlinkSync(resolve('node_modules/pyodide'), join(siteDirectory, 'pyodide'));
  const write = (name, text) => writeFileSync(join(siteDirectory, name), text);
  write('page.js', PAGE_SCRIPT);
  write('index.html', '<!doctype html><script type="module" src="page.js"></script>');
  write('framed.html', '<!doctype html><iframe sandbox="allow-scripts" src="index.html"></iframe>');
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  rmSync(siteDirectory, { recursive: true, force: true });
});

/** Serves the package on an origin of its own, and returns a function that opens a tab there. */
async function createSite(headers = {}) {
  const server = await serveDirectory(siteDirectory, headers);
  onTestFinished(server.close);
  return async (path = '') => {
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    await page.goto(server.url + path);
    const devtools = await browser.newCDPSession(page);
    const origin = new URL(server.url).origin;
    return Object.assign(page, {
      devtools,
      limitStorage: (quotaSize) => devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize }),
      clearSiteData: () => devtools.send('Storage.clearDataForOrigin', { origin, storageTypes: 'all' }),
      getSpillKeys: () => page.evaluate(() => getSpillKeys()),
    });
  };
}

const openTabOnNewSite = async (headers = {}, path = '') => (await createSite(headers))(path);
const pollValue = (read) => expect.poll(read, { timeout: 20_000 });
const createExpectedError = (code, message) => ({ code, message: expect.stringMatching(message) });

test.each([
  ["script-src 'self'", /blocked.*worker-src.*workerUrl/],
  ["script-src 'self'; worker-src blob:", /lacks 'unsafe-eval'.*workerUrl/],
])('under the policy %s a job rejects with the cause and the fix', async (policy, message) => {
  const page = await openTabOnNewSite({ 'Content-Security-Policy': policy });
  const outcome = await page.evaluate(() => (startContext(), getRejection(sc.range(4).count())));
  expect(outcome).toEqual(createExpectedError('WORKER_UNAVAILABLE', message));
});

test('on a full quota, writes, saves and spills fail clearly and lose nothing', async () => {
  const page = await openTabOnNewSite();
  await page.limitStorage(10e6);
  const outcome = await page.evaluate(async () => {
    startContext({ memoryBytes: 1 });
    await sc.fs.write('a.txt', 'old');
    return {
      write: await getRejection(sc.fs.write('a.txt', new Uint8Array(30e6))),
      shuffle: await getRejection(createRandomRdd(30).repartition(2).count()),
      save: await getRejection(createRandomRdd(30).saveAsObjectFile('out')),
      files: await sc.fs.list(),
    };
  });
  const storageFullError = createExpectedError('STORAGE_FULL', /storage is full.*fs\.remove/);
  const files = [{ path: 'a.txt', size: 3 }];
  expect(outcome).toEqual({
    write: storageFullError,
    shuffle: storageFullError,
    save: storageFullError,
    files,
  });
  const spillAgain = () => sc.textFile('a.txt').distinct().collect().catch(String);
  await pollValue(() => page.evaluate(spillAgain)).toEqual(['old']);
});

test('a spill that exceeds the remaining Blob capacity is retried with smaller blocks', async () => {
  const page = await openTabOnNewSite();
  const count = await page.evaluate(() => {
    // A Chromium that has just started has a Blob capacity of 500 MB.
    const bytes = new Uint8Array(50e6);
    retained = Array.from({ length: 6 }, () => new Blob([bytes]));
    startContext({ workers: 1, memoryBytes: 250e6 });
    return createRandomRdd(260).repartition(2).count();
  });
  expect(count).toBe(260 * 16);

  // The smaller memory limit ends with that job.
  const spillCount = await page.evaluate(async () => {
    events.length = 0;
    await createRandomRdd(60).coalesce(1).repartition(2).count();
    return events.filter(({ type }) => type === 'spill').length;
  });
  expect(spillCount).toBe(0);
});

test('a job recovers each time that site data is cleared during it, and counts and prints once', async () => {
  const page = await openTabOnNewSite();
  await page.evaluate(() => startContext({ memoryBytes: 1, workers: 1 }));
  for (let round = 0; round < 2; round++) {
    const reducing = page.waitForEvent('console', (line) => line.text() === 'reducing');
    const job = page.evaluate(async (round) => {
      events.length = 0;
      const [seen, printed] = [sc.accumulator(0), [] as string[]];
      const program = sc.fork({ print: (line) => (printed.push(line), console.log(line)) });
      const countingMapper = kindling.closure(
        { seen },
        ({ seen }) =>
          (x) => (seen.add(1), x),
      );
      // A round's third task, the first attempt at its last stage, blocks until site data is cleared.
      const blockedAttemptId = 6 * round + 2;
      const blockingMapper = kindling.closure(
        { context: kindling.TaskContext, blockedAttemptId },
        ({ context, blockedAttemptId }) =>
          (records) => {
            console.log('reducing');
            while (context.get().taskAttemptId() === blockedAttemptId);
            return records;
          },
      );
      const sum = await program
        .range(0, 1000, 1, 2)
        .map(countingMapper)
        .repartition(1)
        .mapPartitions(blockingMapper)
        .sum();
      const tasks = events.filter(({ type }) => type === 'taskStart').length;
      return { sum, seen: seen.value, printed, tasks };
    }, round);
    await reducing;
    await page.clearSiteData();
    expect(await job).toEqual({ sum: 499_500, seen: 1000, printed: ['reducing'], tasks: 6 });
  }
});

test('a job whose file or checkpoint is cleared fails clearly, and newer data is unaffected', async () => {
  const page = await openTabOnNewSite();
  const reading = page.waitForEvent('console', (line) => line.text() === 'reading');
  const job = page.evaluate(async () => {
    startContext({ memoryBytes: 1 });
    retained = sc.range(4);
    retained.checkpoint();
    await retained.count();
    await sc.fs.write('a.txt', 'one\ntwo');
    return getRejection(
      sc.textFile('a.txt').foreach(() => {
        console.log('reading');
        while (true);
      }),
    );
  });
  await reading;
  await page.clearSiteData();
  expect(await job).toEqual(createExpectedError('STORAGE_LOST', /'a\.txt' was lost.*Add it again/));

  const laterResults = await page.evaluate(async () => {
    await sc.fs.write('a.txt', 'three');
    const newer = sc.textFile('a.txt');
    newer.checkpoint();
    await newer.count();
    return [await getRejection(retained.count()), await newer.collect()];
  });
  expect(laterResults).toEqual([createExpectedError('STORAGE_LOST', /checkpoint was lost/), ['three']]);
});

test("a second tab shares files, retains a live tab's spilled blocks and removes a closed tab's", async () => {
  const openTab = await createSite();
  const [first, second] = [await openTab(), await openTab()];
  await first.evaluate(async () => {
    startContext({ memoryBytes: 1 });
    await sc.fs.write('a.txt', 'a\nb\na');
    await (retained = sc.textFile('a.txt').distinct()).count();
  });
  const spilledKeys = await first.getSpillKeys();
  expect(spilledKeys).not.toEqual([]);

  const useAndStop = async () => {
    startContext({ memoryBytes: 1 });
    const count = await sc.textFile('a.txt').distinct().count();
    await sc.stop();
    return count;
  };
  expect(await second.evaluate(useAndStop)).toBe(2);
  expect(await first.getSpillKeys()).toEqual(spilledKeys);
  expect(await first.evaluate(() => retained.count())).toBe(2);

  await first.close();
  await pollValue(() => second.evaluate(async () => (await navigator.locks.query()).held)).toEqual([]);
  expect(await second.getSpillKeys()).toEqual(spilledKeys);
  await second.evaluate(useAndStop);
  expect(await second.getSpillKeys()).toEqual([]);
});

test('a tab closed in the middle of a write leaves the old content or the new, whole', async () => {
  const openTab = await createSite();
  const writer = await openTab();
  await writer.evaluate(async () => {
    startContext();
    await sc.fs.write('a.txt', 'old');
    void sc.fs.write('a.txt', new Uint8Array(50e6));
  });
  await writer.close();
  const size = await (
    await openTab()
  ).evaluate(async () => (startContext(), (await sc.fs.readText('a.txt')).length));
  expect([3, 50e6]).toContain(size);
});

test('shuffles and caches are freed once no RDD can reach them, and not before', async () => {
  const page = await openTabOnNewSite();
  await page.evaluate(async () => {
    startContext({ memoryBytes: 1 });
    await (retained = sc.range(100).repartition(2).map(String)).count();
  });
  const reachableKeys = await page.getSpillKeys();
  await page.evaluate(() => sc.range(100).repartition(2).cache().count());
  const getSpillKeysAfterGc = async () => (await page.requestGC(), page.getSpillKeys());
  await pollValue(getSpillKeysAfterGc).toEqual(reachableKeys);
  const tasks = await page.evaluate(async () => {
    events.length = 0;
    await retained.count();
    retained = undefined;
    return events.filter(({ type }) => type === 'taskStart').length;
  });
  expect(tasks).toBe(2);
  await pollValue(getSpillKeysAfterGc).toEqual([]);
});

test.each([
  [
    'typescript',
    `let rdd = sc.range(0, 2, 1, 1).map(() => new Uint8Array(50_000));
    for (let round = 0; round < 30; round++) {
      rdd = rdd.map((bytes) => bytes).checkpoint();
      await rdd.count();
    }`,
  ],
  [
    'python',
    `rdd = sc.range(0, 2, 1, 1).map(lambda _: bytes(50_000))
for _ in range(30):
    rdd = rdd.map(lambda data: data)
    rdd.checkpoint()
    rdd.count()`,
  ],
])('a %s loop that checkpoints keeps only its latest checkpoint', async (language, source) => {
  const page = await openTabOnNewSite();
  await page.evaluate(
    async ([language, source]) => {
      startContext({ workers: 1 });
      await runProgram(source, { sc, language, scope: (retained = new ProgramScope()) });
    },
    [language, source],
  );
  const getMemoryBytes = async () => {
    await page.requestGC();
    return page.evaluate(() => events.findLast(({ type }) => type === 'memory').memoryBytes);
  };
  await pollValue(getMemoryBytes).toBeLessThan(350_000);
  const count = page.evaluate(
    (language) => runProgram('rdd.count()', { sc, language, scope: retained }),
    language,
  );
  expect((await count).value).toBe(2);
});

test('a thousand jobs leak no memory or storage', async () => {
  const page = await openTabOnNewSite();
  await page.evaluate(() => {
    startContext({ memoryBytes: 500_000, appName: 'keeps no events' });
    retained = { spills: 0 };
    sc.subscribe((event) =>
      event.type === 'memory'
        ? (retained.memoryEvent = event)
        : (retained.spills += +(event.type === 'spill')),
    );
  });
  const measureHeapAfterJobs = async (jobCount) => {
    await page.evaluate(async (jobCount) => {
      for (let job = 0; job < jobCount; job++) {
        const offset = sc.broadcast(job);
        const toPair = kindling.closure({ offset }, ({ offset }) => (x) => [x, offset.value]);
        const pairs = sc
          .parallelize(Array(50).keys())
          .map(toPair)
          .persist(job % 10 ? 'MEMORY_AND_DISK' : 'DISK_ONLY');
        const sum = await pairs
          .reduceByKey((a, b) => a + b)
          .values()
          .sum();
        if (sum !== 50 * job) throw new Error(`Job ${job} gave ${sum}.`);
      }
    }, jobCount);
    const getMemoryEvent = async () => (await page.requestGC(), page.evaluate(() => retained.memoryEvent));
    await pollValue(getMemoryEvent).toMatchObject({ memoryBytes: 0, diskBytes: 0 });
    await pollValue(page.getSpillKeys).toEqual([]);
    // A second collection frees what the first one's finalizers released.
    await page.requestGC();
    return (await page.devtools.send('Runtime.getHeapUsage')).usedSize;
  };
  const warmHeapBytes = await measureHeapAfterJobs(200);
  // Half a kilobyte leaked by each job would fail this.
  expect((await measureHeapAfterJobs(1000)) - warmHeapBytes).toBeLessThan(500_000);
  expect(await page.evaluate(() => retained.spills)).toBeGreaterThanOrEqual(240);
});

test('in a sandboxed frame, jobs run and a warning says that files are not persistent', async () => {
  const page = await openTabOnNewSite({ 'Access-Control-Allow-Origin': '*' }, 'framed.html');
  const warning = page.waitForEvent('console', (line) => line.type() === 'warning');
  const outcome = await page.frames()[1].evaluate(async () => {
    startContext({ memoryBytes: 1 });
    await sc.fs.write('a.txt', 'b\na\nb');
    await sc
      .textFile('a.txt')
      .distinct()
      .sortBy((x) => x)
      .saveAsTextFile('out');
    const result = { lines: await sc.textFile('out').collect(), isPersistent: await sc.fs.isPersistent() };
    await sc.stop();
    return result;
  });
  expect(outcome).toEqual({ lines: ['a', 'b'], isPersistent: false });
  expect((await warning).text()).toMatch('will not outlast this page');
});
