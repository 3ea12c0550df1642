// Python in the built site, from the first download to a run with no network.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';
import { getSiteDirectory } from '../setup/shared-builds.js';
import { PlaygroundPage } from './playground-page.ts';

const pollValue = (read) => expect.poll(read, { timeout: 40_000 });
const downloads = [];
let server, browser, page, site, serverClosed;

const stopServer = () => (serverClosed ??= server.close());
async function selectLanguage(language) {
  await page.getByLabel('Language').selectOption(language);
  await pollValue(site.getSource).toContain(language === 'Python' ? 'from pyspark' : 'const ');
}

beforeAll(async () => {
  // The browser's own cache must not mask the service worker's.
  server = await serveDirectory(getSiteDirectory(), { 'Cache-Control': 'no-store' });
  browser = await launchBrowser('chromium', { viewport: { width: 1280, height: 800 } });
  browser.on(
    'request',
    (request) => /\/pyodide\/|python\.runtime/.test(request.url()) && downloads.push(request.url()),
  );
  page = browser.pages()[0];
  page.setDefaultTimeout(60_000);
  site = new PlaygroundPage(page, server.url);
  await site.open();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
});

afterAll(async () => {
  await browser?.close();
  await stopServer();
});

test("the Python layer's source is in one file of the site, and so not in the driver's script", () => {
  const assets = join(getSiteDirectory(), 'assets');
  const matchingFiles = readdirSync(assets).filter((name) =>
    /class SparkContext:|kindling\.task/.test(readFileSync(join(assets, name), 'utf8')),
  );
  expect(matchingFiles).toEqual([expect.stringMatching(/^python\.runtime-/)]);
});

test('nothing of Python is downloaded for TypeScript, or by a browser that cannot run it', async () => {
  await site.run();
  await selectLanguage('Python');
  await page.evaluate(() => delete WebAssembly.Suspending);
  expect(await site.run()).toContain('This browser cannot run Python');
  expect(downloads).toEqual([]);
});

test('the first run shows its download, and then Python records in the data flow', async () => {
  await page.reload();
  const bar = page.getByRole('progressbar', { name: "Python's download" });
  const isUncovered = bar.evaluate((element) => {
    const { right, y, height } = element.getBoundingClientRect();
    return document.elementFromPoint(right - 2, y + height / 2) === element;
  });
  await site.startRun();
  expect(await isUncovered).toBe(true);
  expect(await site.waitForRun()).toMatch(/the\s+\d+/);
  await page.getByText("('river', 1)").first().waitFor();
});

test('an error shows its traceback and line, and the next run starts with new state', async () => {
  expect(await site.run('kept = 1\nsc.range(2).map(lambda x: 1 / x).collect()')).toContain(
    'ZeroDivisionError',
  );
  expect(await site.status.textContent()).toBe('Failed at line 2');
  expect(await site.run('print("kept" in globals(), sc.range(3).id())')).toContain('False 0');
});

test('the program downloads as a file that creates its own context', async () => {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: '.py' }).click(),
  ]);
  expect(download.suggestedFilename()).toBe('program_rdd.py');
  expect(readFileSync(await download.path(), 'utf8')).toMatch(/^from pyspark.*\nsc = .*\nprint\("kept"/s);
});

test('a shared link keeps its language', async () => {
  await site.getButton('Share').click();
  const field = page.getByRole('textbox', { name: 'Link' });
  await pollValue(() => field.inputValue()).toContain('#program=');
  const link = await field.inputValue();
  await site.getButton('Close').click();
  const other = await browser.newPage();
  await page.evaluate(() => localStorage.removeItem('kindling/playground/preferences/language'));
  await other.goto(link);
  expect(await other.getByLabel('Language').inputValue()).toBe('python');
  await other.close();
});

test('the shell accepts blocks and keeps its variables', async () => {
  await site.showTab('Shell');
  for (const line of ['def triple(x):', 'return 3 * x', '', 'str(sc.range(3).map(triple).collect())'])
    await site.enterLine(line);
  await pollValue(() => site.log.innerText()).toContain("'[0, 3, 6]'");
});

test('Stop ends an infinite loop, and a lesson then runs with no network', async () => {
  await site.startRun('print("looping", flush=True)\nwhile True: pass');
  await pollValue(() => site.log.innerText()).toContain('looping');
  await site.getButton('Stop').click();
  expect(await site.waitForRun()).toContain('Stopped');

  await stopServer();
  await site.open(`${site.url}#lesson=join`);
  await selectLanguage('Python');
  expect(await site.run()).toContain("(1, ('Ada', 'oats'))");
});
