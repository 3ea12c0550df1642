// A host that gives a wrong response for one of Pyodide's files.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { PYODIDE_RELEASE } from '../../src/languages/python/pyodide-release.ts';
import { launchBrowser } from '../setup/launch-browser.js';
import { getDistDirectory, getSiteDirectory } from '../setup/shared-builds.js';
import { PlaygroundPage } from './playground-page.ts';

const WASM = 'pyodide.asm.wasm';
const PROGRAM = 'sc.parallelize([1, 2], 1).map(lambda x: x * 7).sum()';
/** Resolves to 127.0.0.1 in the test's browser, but is not a secure context, so it has no `crypto.subtle`. */
const INSECURE_HOST = 'kindling.test';
const readPyodideFile = (name) => readFileSync(join('node_modules/pyodide', name));

const HTML_FALLBACK = { type: 'text/html', body: '<!doctype html><title>App</title>' };
const WRONG_TYPE = { type: 'application/octet-stream', body: readPyodideFile(WASM) };
const TRUNCATED = { type: 'application/wasm', body: readPyodideFile(WASM).subarray(0, 100_000) };
const createVersionOverride = (version) => ({
  type: 'text/javascript',
  body: `export { loadPyodide } from './pyodide.mjs?original'; export const version = '${version}';`,
});

/** Responses by file name. The first `skipCount` requests for the file get the correct one. */
let overrides = {};
let server, browser, port;

beforeAll(async () => {
  const serveSite = sirv(getSiteDirectory(), { dev: true });
  const servePackage = sirv(getDistDirectory(), { dev: true });
  server = createServer((request, response) => {
    response.setHeader('Cache-Control', 'no-store');
    const override =
      request.url === '/host.html' ? HTML_FALLBACK : overrides[request.url.replace('/pyodide/', '')];
    if (!override || override.skipCount-- > 0)
      return serveSite(request, response, () => servePackage(request, response));
    response.writeHead(override.status ?? 200, { 'Content-Type': override.type }).end(override.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  port = server.address().port;
  browser = await launchBrowser('chromium', {
    viewport: { width: 1280, height: 800 },
    args: [`--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`, '--no-proxy-server'],
  });
});

afterEach(() => {
  overrides = {};
});

afterAll(async () => {
  await browser?.close();
  server?.close();
});

async function createPage() {
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  onTestFinished(() => page.close());
  return page;
}

async function openHostPage() {
  const page = await createPage();
  await page.goto(`http://${INSECURE_HOST}:${port}/host.html`);
  return page;
}

/** Returns a function that runs Python in one context, and resolves to its value or to the fields of its error. */
async function createPythonRunner(hostPage?) {
  const page = hostPage ?? (await openHostPage());
  await page.evaluate(`Promise.all([import('/index.js'), import('/program.js')]).then(([{ SparkContext }, { runProgram }]) => {
    const sc = new SparkContext({ workers: 1 });
    globalThis.runPython = (source) =>
      runProgram(source, { sc, language: 'python' }).then(({ value }) => value, ({ code, message }) => ({ code, message }));
  })`);
  return (source = PROGRAM) => page.evaluate((text) => globalThis.runPython(text), source);
}

const createExpectedError = (cause) => ({
  code: 'PYTHON_UNAVAILABLE',
  message: expect.stringContaining(cause),
});

describe('runProgram, on plain http', () => {
  test('fails with the cause in the driver and in a task, and succeeds once the host is repaired', async () => {
    const runPython = await createPythonRunner();
    const corruptWasm = readPyodideFile(WASM);
    corruptWasm[corruptWasm.length - 100] ^= 1;
    const truncatedZip = {
      type: 'application/zip',
      body: readPyodideFile('python_stdlib.zip').subarray(0, 1000),
    };
    const cases = [
      ['pyodide.mjs', HTML_FALLBACK, 'an HTML page for pyodide.mjs'],
      [
        'pyodide.asm.mjs',
        { type: 'text/plain', body: '' },
        'pyodide.asm.mjs with the Content-Type "text/plain"',
      ],
      ['pyodide-lock.json', HTML_FALLBACK, 'an HTML page for pyodide-lock.json'],
      ['python_stdlib.zip', truncatedZip, 'python_stdlib.zip is truncated or corrupt'],
      [WASM, HTML_FALLBACK, `an HTML page for ${WASM}`],
      [WASM, WRONG_TYPE, '"application/octet-stream", expected application/wasm'],
      [WASM, TRUNCATED, `${WASM} is truncated or corrupt: its 100000 bytes`],
      [WASM, { type: 'application/wasm', body: corruptWasm }, 'do not match the hash'],
      [WASM, { ...HTML_FALLBACK, status: 404 }, `404 for ${WASM}`],
    ];
    for (const [name, response, cause] of cases) {
      overrides = { [name]: response };
      expect(await runPython()).toEqual(createExpectedError(cause));
    }

    overrides = {};
    expect(await runPython('1 + 1')).toBe(2);
    overrides = { [WASM]: TRUNCATED };
    expect(await runPython()).toEqual(createExpectedError(`${WASM} is truncated or corrupt`));
    overrides = {};
    expect(await runPython()).toBe(21);
  });

  test("times out if only the response to Pyodide's own request is wrong", async () => {
    const page = await openHostPage();
    const runPython = await createPythonRunner(page);
    await page.evaluate(() => {
      const originalSetTimeout = setTimeout;
      window.setTimeout = (callback, delayMs) => originalSetTimeout(callback, delayMs / 100);
    });
    overrides = { [WASM]: { ...HTML_FALLBACK, skipCount: 1 } };
    expect(await runPython()).toEqual(createExpectedError(`${WASM} was not instantiated within`));
  });

  test('accepts another Pyodide 314, whose hashes it does not know', async () => {
    const runPython = await createPythonRunner();
    overrides = { 'pyodide.mjs': createVersionOverride('314.99.0'), [WASM]: TRUNCATED };
    expect(await runPython('1 + 1')).toEqual(createExpectedError(`${WASM} is invalid`));
    const emptyCustomSection = Buffer.from([0, 2, 1, 0x78]);
    overrides[WASM] = {
      type: 'application/wasm',
      body: Buffer.concat([readPyodideFile(WASM), emptyCustomSection]),
    };
    expect(await runPython('1 + 1')).toBe(2);
  });

  test('rejects another major version', async () => {
    overrides = { 'pyodide.mjs': createVersionOverride('0.29.0') };
    expect(await (await createPythonRunner())()).toEqual(
      createExpectedError('version 0.29.0, expected 314.x'),
    );
  });
});

test('the embed shows the cause', async () => {
  overrides = { [WASM]: HTML_FALLBACK };
  const page = await openHostPage();
  await page.setContent(`<script type="module" src="/embed.js"></script>
    <kindling-playground language="python" pyodide-url="/pyodide/"><pre>${PROGRAM}</pre></kindling-playground>`);
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect
    .poll(() => page.getByRole('log').innerText(), { timeout: 60_000 })
    .toContain(`an HTML page for ${WASM}`);
});

test('the playground shows the cause, caches no wrong response, and replaces one that is already cached', async () => {
  const page = await createPage();
  const playground = new PlaygroundPage(page, `http://127.0.0.1:${port}/`);
  await playground.open();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const wasmUrl = `${playground.url}pyodide/${WASM}`;
  const getCachedSize = () =>
    page.evaluate(async (url) => (await (await caches.match(url))?.blob())?.size, wasmUrl);
  await page.getByLabel('Language').selectOption('Python');
  await expect.poll(playground.getSource, { timeout: 30_000 }).toContain('from pyspark');

  for (const [response, cause] of [
    [HTML_FALLBACK, 'an HTML page'],
    [WRONG_TYPE, 'expected application/wasm'],
    [TRUNCATED, 'truncated or corrupt'],
  ]) {
    overrides = { [WASM]: response };
    expect(await playground.run(PROGRAM)).toContain(cause);
    expect(await getCachedSize()).toBeUndefined();
  }

  overrides = {};
  await page.evaluate(
    async ([cacheName, url]) => {
      const response = new Response('\0asm', { headers: { 'Content-Type': 'application/wasm' } });
      await (await caches.open(cacheName)).put(url, response);
    },
    [`kindling ${playground.url} pyodide ${PYODIDE_RELEASE.version}`, wasmUrl],
  );
  expect(await playground.run(PROGRAM)).toContain('21');
  await expect.poll(getCachedSize, { timeout: 30_000 }).toBe(readPyodideFile(WASM).length);
});
