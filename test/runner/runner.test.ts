import { afterAll, expect, test, vi } from 'vitest';
import { SparkContext } from '../../src/index.ts';
import { Runner } from '../../src/program/runner/index.ts';

const sc = new SparkContext({ workers: 2, trace: true, store: 'runner-test' });
afterAll(() => sc.stop());

function startProgram(source, options = {}) {
  const [events, entries] = [[], []];
  const runner = new Runner(sc, { onEvent: (event) => events.push(event), ...options });
  const result = runner.run(source, { returnsResult: true, onOutput: (batch) => entries.push(...batch) });
  return { runner, result, events, entries };
}

async function runToCompletion(source, options = {}) {
  const { runner, result, ...observed } = startProgram(source, options);
  const outcome = { ...(await result), ...observed };
  await runner.dispose();
  return outcome;
}

const filterByKind = (entries, kind) => entries.filter((entry) => entry.kind === kind);

test("a job's lines and events reach the driver before its result", async () => {
  const { output, value, entries } = await runToCompletion(`
    const seen = [];
    sc.subscribe((event) => seen.push(event.type));
    const prefix = sc.broadcast('n');
    await sc.parallelize([1, 2], 2).foreach((x) => console.log(prefix.value + x));
    console.log('after');
    seen.includes('jobEnd')`);
  expect({ output, value }).toEqual({ output: ['n1', 'n2', 'after'], value: true });
  expect(entries.map(({ partition }) => partition)).toEqual([0, 1, undefined, undefined]);
});

test("fetch resolves a relative URL against the page's base URL", async () => {
  const { value } = await runToCompletion("(await fetch('/package.json')).url");
  expect(value).toBe(new URL('/package.json', location.href).href);
});

test('console.table prints a text table, and its data can be displayed as a table or a chart', async () => {
  const { entries } = await runToCompletion("console.table([{ word: 'a', count: 2 }])");
  expect(entries[0]).toMatchObject({
    text: expect.stringMatching(/^┌/),
    table: { columns: ['word', 'count'], rows: [['a', '2']], bars: [2] },
  });
});

test("the page's errors keep their class and code in the driver, and the program's in the page", async () => {
  const { output, error } = await runToCompletion(`
    await sc.fs.write('a', '');
    await sc.fs.write('a/b', '').catch((error) => console.log(error instanceof FileError, error.code));
    await sc.range(2).map((x) => x.no.such).count();`);
  expect(output).toEqual(['true PATH_EXISTS']);
  expect(error).toMatchObject({ name: 'TaskError', code: 'USER_FUNCTION_FAILED', line: 4 });
});

test('stopping a driver frees its data and does not affect another driver', async () => {
  let memoryBytes = 0;
  const unsubscribe = sc.subscribe((event) => event.type === 'memory' && (memoryBytes = event.memoryBytes));
  const fill = 'const r = sc.range(1000).map((x) => [x, x]).groupByKey().cache(); await r.count()';
  const other = startProgram(fill, { isPersistentScope: true });
  await other.result;
  const otherMemoryBytes = memoryBytes;

  const looping = startProgram(
    `${fill}; await sc.range(0, 1, 1, 1).foreach(() => { console.log('in'); for (;;); })`,
  );
  await vi.waitUntil(() => looping.entries.length > 0, 20_000);
  expect(memoryBytes).toBeGreaterThan(otherMemoryBytes);
  await looping.runner.dispose();
  expect(await looping.result).toEqual({ status: 'stopped' });
  expect(looping.events.findLast(({ type }) => type === 'jobEnd').status).toBe('cancelled');
  await vi.waitFor(() => expect(memoryBytes).toBe(otherMemoryBytes));

  expect((await other.runner.run('await r.count()', { returnsResult: true })).value).toBe(1000);
  const getOwnEvents = (type) => other.events.filter((event) => event.type === type);
  expect(getOwnEvents('jobStart')).toHaveLength(2);
  expect(new Set(getOwnEvents('cacheAdd').map(({ rddId }) => rddId))).toEqual(new Set([2]));
  expect(new Set(getOwnEvents('partitionTrace').map(({ rddId }) => rddId))).toEqual(new Set([0, 1, 2]));
  await other.runner.dispose();
  await vi.waitFor(() => expect(memoryBytes).toBe(0));
  unsubscribe();
});

test('a stop that comes before the driver has started ends the current run and the queued ones', async () => {
  const { runner, result } = startProgram('for (;;);');
  const queued = runner.run('1');
  await Promise.resolve();
  await runner.stop();
  expect([await result, await queued]).toEqual([{ status: 'stopped' }, { status: 'stopped' }]);
  expect((await runner.run('1 + 1', { returnsResult: true })).value).toBe(2);
  await runner.dispose();
});

test('output over the limit is reduced to its first and last lines', async () => {
  const { entries } = await runToCompletion('for (let i = 0; i < 200_000; i++) console.log(i)');
  const { skippedCount, last } = entries.at(-1);
  expect(entries.length).toBeLessThan(2500);
  expect(last.at(-1).text).toBe('199999');
  expect(filterByKind(entries, 'line').length + skippedCount + last.length).toBe(200_000);
});

test('a run lasts until its timers and unawaited jobs have ended', async () => {
  const { entries } = await runToCompletion(`
    setTimeout(() => sc.range(3).count().then(console.log), 30);
    clearInterval(setInterval(() => {}, 5));
    void Promise.reject(new Error('unheard'));`);
  expect(entries.map(({ text }) => text).sort()).toEqual(['3', 'Error: unheard']);
});

test.each([
  ['console.log(sc.range(3).count())', 1],
  ['`${sc.range(3).count()}`', 1],
  ['sc.range(3).collect().map((x) => x)', 1],
  ['sc.range(3).count()', 0],
  ['await sc.range(3).count(); null.x', 0],
])('%s produces %i hints', async (source, hints) => {
  expect(filterByKind((await runToCompletion(source)).entries, 'hint')).toHaveLength(hints);
});

test('a value that cannot be cloned still prints', async () => {
  const { value, entries } = await runToCompletion('({ twice(x) {} })');
  expect([value, entries[0].text]).toEqual(['{ twice: [Function twice] }', '{ twice: [Function twice] }']);
});

test('pairs, objects and histograms come with a table', async () => {
  const { entries } = await runToCompletion(`
    console.log(new Map([['a', 2]]));
    console.log([{ x: 1 }, { y: 'b', z: null }]);
    console.log([1, 2]);
    await sc.range(4).histogram([0, 1, 3])`);
  expect(entries.map(({ table }) => table)).toEqual([
    { columns: ['key', 'value'], rows: [['a', '2']], totalRows: 1, bars: [2] },
    {
      columns: ['x', 'y', 'z'],
      rows: [
        ['1', '', ''],
        ['', 'b', 'null'],
      ],
      totalRows: 2,
    },
    undefined,
    {
      columns: ['bucket', 'count'],
      rows: [
        ['[0, 1)', '1'],
        ['[1, 3]', '3'],
      ],
      totalRows: 2,
      bars: [1, 3],
    },
  ]);
});

test('a driver that closes itself or cannot start fails, and does not hang', async () => {
  expect((await runToCompletion('close(); await new Promise(() => {})')).error.code).toBe('WORKER_LOST');
  const { error } = await runToCompletion('1', {
    driverUrl: URL.createObjectURL(new Blob(['throw 1'], { type: 'text/javascript' })),
  });
  expect(error).toMatchObject({ code: 'WORKER_UNAVAILABLE', message: expect.stringContaining('worker-src') });
});

test('neither a driver nor a task has the offline cache, or a way to start a worker', async () => {
  const { value } = await runToCompletion(`
    const found = () =>
      ['caches', 'Worker', 'SharedWorker', 'serviceWorker', 'storageBuckets', 'fetch'].filter(
        (name) => name in globalThis || name in globalThis.navigator);
    [found(), await sc.range(1).map(found).first()]`);
  expect(value).toEqual([['fetch'], ['fetch']]);
});
