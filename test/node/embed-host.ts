// Importing this module starts a browser, a site and a CDN with the built embed, for the importing test file.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';
import { getDistDirectory } from '../setup/shared-builds.js';
import { writePage } from './embed-site.ts';

export const siteDirectory = mkdtempSync(join(tmpdir(), 'kindling-embed-'));
export let browser, site, cdn;

beforeAll(async () => {
  cpSync(getDistDirectory(), join(siteDirectory, 'kindling'), { recursive: true });
  writeFileSync(join(siteDirectory, 'stop-words.txt'), 'to\nor\n');
  site = await serveDirectory(siteDirectory);
  cdn = await serveDirectory(join(siteDirectory, 'kindling'), { 'Access-Control-Allow-Origin': '*' });
  browser = await launchBrowser();
});

afterAll(async () => {
  await Promise.all([browser?.close(), site?.close(), cdn?.close()]);
  rmSync(siteDirectory, { recursive: true, force: true });
});

export const createCdnScriptTag = (attributes = '') =>
  `<script type="module" src="${cdn.url}embed.js" ${attributes}></script>`;

/** Opens a page, and fails the test on an uncaught error. */
export async function openHostPage(
  body,
  { head = createCdnScriptTag(), base = site.url, context = browser } = {},
) {
  const page = await context.newPage();
  const errors = [];
  page.requests = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('request', (request) => page.requests.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(base + writePage(siteDirectory, body, head));
  return page;
}
