// Each way of using Kindling, in a browser from which features are removed before the page loads.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { MINIMUM_BROWSER_VERSIONS } from '../../src/browser-support.ts';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';
import { getDistDirectory, getSiteDirectory } from '../setup/shared-builds.js';

const VERSIONS_TEXT = 'Chrome 126, Edge 126, Firefox 131 or Safari 18.4';
const REMOVE_ITERATOR_HELPERS = `
  for (const name of Object.getOwnPropertyNames(Iterator.prototype)) delete Iterator.prototype[name];
  delete globalThis.Iterator;`;
const REMOVE_ES2022_AND_LATER = `${REMOVE_ITERATOR_HELPERS}
  delete URL.parse; delete Promise.withResolvers; delete Object.hasOwn; delete Object.groupBy; delete Map.groupBy;
  delete AbortSignal.any; delete Array.prototype.findLast; delete Array.prototype.toSorted;
  delete globalThis.structuredClone; delete globalThis.DecompressionStream; delete globalThis.CompressionStream;`;
let browser, siteServer, packageServer;

beforeAll(async () => {
  siteServer = await serveDirectory(getSiteDirectory());
  packageServer = await serveDirectory(getDistDirectory());
  browser = await launchBrowser('chromium', { serviceWorkers: 'block' });
});

afterAll(() => Promise.all([browser?.close(), siteServer?.close(), packageServer?.close()]));

async function createPage(initScript) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.addInitScript(initScript);
  return page;
}

async function openHostPage(initScript, body) {
  const page = await createPage(initScript);
  await page.route('**/host.html', (route) => route.fulfill({ contentType: 'text/html', body }));
  await page.goto(`${packageServer.url}host.html`);
  return page;
}

describe.each([
  ['Iterator', 'iterator helpers', REMOVE_ITERATOR_HELPERS],
  ['URL.parse', 'URL.parse', 'delete URL.parse'],
  ['Iterator', 'the built-ins of ES2022 and later', REMOVE_ES2022_AND_LATER],
])('the message names %s in a browser without %s', (feature, _description, initScript) => {
  const expectedMessage = expect.stringContaining(`it lacks ${feature}. Update it to ${VERSIONS_TEXT}`);

  test.each(['the playground', 'kindling.html'])('in %s', async (name) => {
    const page = await createPage(initScript);
    await page.goto(
      name === 'kindling.html' ? pathToFileURL(join(getSiteDirectory(), name)).href : siteServer.url,
    );
    expect(await page.getByRole('alert').innerText()).toEqual(expectedMessage);
    expect(await page.getByRole('button').count()).toBe(0);
  });

  test.each(['type="module" src="embed.js"', 'src="embed.classic.js"'])(
    'in the embed, with %s',
    async (attributes) => {
      const page = await openHostPage(
        initScript,
        `<pre>sc.range(3)</pre><script ${attributes} data-selector="pre"></script>`,
      );
      expect(await page.getByRole('note').innerText()).toEqual(expectedMessage);
      expect(await page.getByText('sc.range(3)').isVisible()).toBe(true);
      const getRunErrorCode = (element) => element.run().catch(({ code }) => code);
      expect(await page.locator('kindling-playground').evaluate(getRunErrorCode)).toBe('BROWSER_UNSUPPORTED');
    },
  );

  test('in the library', async () => {
    const page = await openHostPage(initScript, '');
    const error = await page.evaluate(`Promise.all([import('./index.js'), import('./program.js')])
      .then(([{ SparkContext }]) => new SparkContext())
      .catch(({ code, message }) => ({ code, message }))`);
    expect(error).toEqual({ code: 'BROWSER_UNSUPPORTED', message: expectedMessage });
  });
});

test("the playground shows the message in a browser that cannot parse the playground's script", async () => {
  const page = await createPage(REMOVE_ITERATOR_HELPERS);
  await page.route('**/assets/*.js', (route) =>
    route.fulfill({ contentType: 'text/javascript', body: '@@' }),
  );
  await page.goto(siteServer.url);
  expect(await page.getByRole('alert').innerText()).toContain(VERSIONS_TEXT);
});

test.each(['README.md', 'docs/install.md'])('%s states the minimum versions', (path) => {
  const text = readFileSync(path, 'utf8').replace(/\s+/g, ' ');
  for (const entry of Object.entries(MINIMUM_BROWSER_VERSIONS)) expect(text).toContain(entry.join(' '));
});
