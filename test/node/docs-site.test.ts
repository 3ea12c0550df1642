// The built docs, served under a base path that is unknown at build time.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { runCommand } from '../setup/checkout.js';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';
import { getSnippet } from './embed-site.ts';

const rootDirectory = mkdtempSync(join(tmpdir(), 'kindling-docs-'));
const outputDirectory = join(rootDirectory, 'some/project/docs');
let browser, server, docsUrl, page, pageErrors;

beforeAll(async () => {
  runCommand(`npm run build:docs -- --outDir ${JSON.stringify(outputDirectory)}`);
  writeFileSync(
    join(outputDirectory, '../index.html'),
    '<!doctype html><title>Beside the docs</title><link rel="icon" href="data:,">',
  );
  server = await serveDirectory(rootDirectory);
  docsUrl = `${server.url}some/project/docs/`;
  browser = await launchBrowser();
});

afterAll(async () => {
  await Promise.all([browser?.close(), server?.close()]);
  rmSync(rootDirectory, { recursive: true, force: true });
});

beforeEach(async () => {
  page = await browser.newPage();
  pageErrors = [];
  page.on('pageerror', (error) => pageErrors.push(error.message));
  page.on(
    'console',
    (line) => line.type() === 'error' && pageErrors.push(`${line.text()} ${line.location().url}`),
  );
});

afterEach(async () => {
  await page.close();
  expect(pageErrors).toEqual([]);
});

async function openDocsPage(path) {
  await page.goto(docsUrl + path);
  await page.waitForFunction(() => document.querySelector('#app').__vue_app__);
}

test('each runnable block of each page is a snippet, and no other block is', () => {
  for (const name of readdirSync('docs').filter((file) => file.endsWith('.md'))) {
    const blocks = readFileSync(join('docs', name), 'utf8').match(/^ *```ts\r?$/gm) ?? [];
    const html = readFileSync(join(outputDirectory, name.replace(/md$/, 'html')), 'utf8');
    expect(html.split('<kindling-playground>').length - 1, name).toBe(blocks.length);
  }
});

test('examples run on the first page, and on the next without a reload', async () => {
  await openDocsPage('');
  const first = getSnippet(page);
  await first.getButton('Run').click();
  await first.waitForStatus('succeeded');
  expect(await first.log.innerText()).toMatch(/be.*2.*not.*1/s);

  await page.evaluate(() => (window.isSameDocument = true));
  await page.locator('aside').getByRole('link', { name: 'Embedding' }).click();
  await page.getByRole('heading', { level: 1, name: 'Embedding' }).waitFor();
  expect(page.url()).toBe(`${docsUrl}embed.html`);
  expect((await first.run()).value).toEqual([1, 4, 9]);
  expect(await page.evaluate(() => window.isSameDocument)).toBe(true);
});

test("the reference's hundred examples load no editor, engine or worker until one is used", async () => {
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await openDocsPage('api.html');
  expect(await page.locator('kindling-playground .k-primary').count()).toBeGreaterThan(100);
  expect(requests.filter((url) => /code-editor|running|worker/.test(url))).toEqual([]);
  expect(page.workers()).toEqual([]);

  expect((await getSnippet(page, 1).run()).value).toBe('Kindling');
  expect(requests.filter((url) => /running/.test(url))).toHaveLength(1);
});

test("snippets follow the site's theme switch", async () => {
  await openDocsPage('');
  const getColorScheme = () =>
    getSnippet(page)
      .getButton('Run')
      .evaluate((node) => getComputedStyle(node).colorScheme);
  expect(await getColorScheme()).toBe('light');
  await page.getByRole('switch').first().click();
  await expect.poll(getColorScheme, { timeout: 20_000 }).toBe('dark');
});

test('search and the link to the playground stay under the path', async () => {
  await openDocsPage('files.html');
  await page.getByRole('button', { name: 'Search' }).click();
  await page.getByRole('searchbox').fill('reduceByKeyLocally');
  await page.getByRole('link', { name: /> reduceByKeyLocally$/ }).click();
  await page.waitForURL(`${docsUrl}api.html#reducebykeylocally`);
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Playground' }).click();
  await page.waitForURL(new URL('..', docsUrl).href);
  await expect.poll(() => page.title()).toBe('Beside the docs');
});
