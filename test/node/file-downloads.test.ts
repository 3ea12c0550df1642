// Data files from Vite's server, which decodes `.gz` files in transit and answers a missing path with index.html.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { preview } from 'vite';
import { afterAll, expect, test } from 'vitest';
import { getDistDirectory, getSiteDirectory } from '../setup/shared-builds.js';
import { createSnippetHtml, getSnippet, writePage } from './embed-site.ts';
import { createLinkFragment, setUpPlayground } from './playground-fixture.ts';

const COUNT_TRIPS = "await sc.textFile('trips.csv.gz').count()";
const siteDirectory = mkdtempSync(join(tmpdir(), 'kindling-downloads-'));
afterAll(() => rmSync(siteDirectory, { recursive: true, force: true }));

const openTab = setUpPlayground(async () => {
  cpSync(getSiteDirectory(), siteDirectory, { recursive: true });
  cpSync(getDistDirectory(), join(siteDirectory, 'kindling'), { recursive: true });
  mkdirSync(join(siteDirectory, 'data'));
  writeFileSync(join(siteDirectory, 'data/trips.csv.gz'), gzipSync('a\nb\nc\n'));
  const server = await preview({
    configFile: false,
    build: { outDir: siteDirectory },
    preview: { host: '127.0.0.1', port: 0 },
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
});

async function runSnippet(source, path, url) {
  const body = createSnippetHtml(source, '', `<a data-file="${path}" href="${url}" hidden></a>`);
  const { page } = await openTab(
    writePage(siteDirectory, body, '<script type="module" src="kindling/embed.js"></script>'),
  );
  return getSnippet(page).run();
}

test('a .gz file is readable after the documented download, from a link and in the embed', async () => {
  const [documentedSource] = readFileSync('docs/files.md', 'utf8').match(/const response = await fetch[^`]+/);
  const tab = await openTab();
  // A program's worker has a blob: URL, so it needs an absolute address.
  expect(await tab.run(documentedSource.replace('/data/', `${tab.url}data/`) + COUNT_TRIPS)).toBe('3');
  const link = createLinkFragment({ source: COUNT_TRIPS, urls: { 'trips.csv.gz': '/data/trips.csv.gz' } });
  expect(await (await openTab(link)).run()).toMatch(/3$/);
  expect(await runSnippet(COUNT_TRIPS, 'trips.csv.gz', '/data/trips.csv.gz')).toMatchObject({ value: 3 });
});

test("an HTML fallback page is not stored as a link's file", async () => {
  const tab = await openTab(
    createLinkFragment({ source: "await sc.fs.readText('late.csv')", urls: { 'late.csv': '/late.csv' } }),
  );
  expect(await tab.run()).toContain(
    'Could not fetch late.csv from /late.csv: the server answered with an HTML page',
  );
  writeFileSync(join(siteDirectory, 'late.csv'), 'uploaded');
  expect(await tab.run()).toMatch(/'uploaded'$/);
});

test('the embed refuses an HTML fallback page, and accepts a file that is named as HTML', async () => {
  const source = "(await sc.fs.readText('input')).slice(0, 9)";
  expect((await runSnippet(source, 'input', '/missing.csv')).message).toContain('answered with an HTML page');
  expect(await runSnippet(source, 'input', '/index.html')).toMatchObject({ value: '<!doctype' });
});
