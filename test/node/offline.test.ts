// The built site with no network, across two releases, and as one file on disk.
import {
  appendFileSync,
  copyFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { VERSION } from '../../src/plan/version.ts';
import { findBrowser } from '../../tools/browsers/executables.ts';
import { copyCheckout, linkPackages, runCommand, getToolCommand } from '../setup/checkout.js';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';
import { getSiteDirectory } from '../setup/shared-builds.js';
import { PlaygroundPage } from './playground-page.ts';

const BROWSERS = ['chromium', 'firefox'].filter(findBrowser);
const NEXT_VERSION = '99.0.0';
const temporaryDirectory = mkdtempSync(join(tmpdir(), 'kindling-offline-'));
const pollValue = (read) => expect.poll(read, { timeout: 30_000 });
const words = readFileSync('src/playground/lessons/data/sample.txt', 'utf8')
  .toLowerCase()
  .match(/[a-z']+/g);
const WORD_COUNT = new RegExp(`the\\s+${words.filter((word) => word === 'the').length}\\b`);

beforeAll(() => void getSiteDirectory());
afterAll(() => rmSync(temporaryDirectory, { recursive: true, force: true }));

async function launchTestBrowser(name = 'chromium') {
  const browser = await launchBrowser(name, { viewport: { width: 1280, height: 800 } });
  onTestFinished(() => browser.close());
  return browser;
}

async function openTab(browser, url) {
  const tab = new PlaygroundPage(await browser.newPage(), url);
  await tab.open();
  return tab;
}

async function reloadTab({ page, editor }) {
  await page.reload();
  await editor.waitFor();
}

/** Hosts the site below a sub-path and visits it once, without running anything. */
async function deployAndVisit(browserName) {
  const root = mkdtempSync(join(temporaryDirectory, 'host-'));
  const siteDirectory = join(root, 'course/spark');
  const deploySite = (site) => {
    rmSync(siteDirectory, { recursive: true, force: true });
    cpSync(site, siteDirectory, { recursive: true });
  };
  const publishFile = (path, text) => {
    mkdirSync(dirname(join(siteDirectory, path)), { recursive: true });
    writeFileSync(join(siteDirectory, path), text);
  };
  deploySite(getSiteDirectory());
  // The browser's own cache must not mask the service worker's.
  const server = await serveDirectory(root, { 'Cache-Control': 'no-store' });
  let serverClosed;
  const stopServer = () => (serverClosed ??= server.close());
  onTestFinished(stopServer);

  const browser = await launchTestBrowser(browserName);
  const tab = await openTab(browser, `${server.url}course/spark/`);
  await pollValue(() => tab.page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe('activated');
  return { browser, tab, siteDirectory, deploySite, publishFile, stopServer };
}

const getCachedUrls = (page) =>
  page.evaluate(async () => {
    const openCaches = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    return (await Promise.all(openCaches.map((cache) => cache.keys()))).flat().map(({ url }) => url);
  });

describe('after one visit', () => {
  test.each(BROWSERS)('the playground and its lessons run with the server stopped, in %s', async (name) => {
    const { tab, stopServer } = await deployAndVisit(name);
    await stopServer();
    await reloadTab(tab);
    expect(await tab.run()).toMatch(WORD_COUNT);
    expect(await tab.run('typeof globalThis.caches + typeof navigator.serviceWorker')).toContain(
      'undefinedundefined',
    );
    expect(await tab.getButton('Reload').count()).toBe(0);

    await tab.open(`${tab.url}?from=mail#lesson=caching`);
    expect(await tab.getSource()).toContain('cache()');
    await tab.run();
    expect(await tab.status.getAttribute('data-status')).toBe('succeeded');
  });

  test('it can be installed as an app', async () => {
    const { browser, tab } = await deployAndVisit();
    const devTools = await browser.newCDPSession(tab.page);
    expect(await devTools.send('Page.getInstallabilityErrors')).toEqual({ installabilityErrors: [] });
    const { manifest } = await devTools.send('Page.getAppManifest');
    expect(manifest).toMatchObject({ name: 'Kindling playground', startUrl: tab.url, scope: tab.url });
  });

  test('the docs and kindling.html still come from the server', async () => {
    const { tab, publishFile } = await deployAndVisit();
    for (const [file, path] of [
      ['docs/index.html', 'docs/'],
      ['docs/api.html', 'docs/api.html'],
      ['kindling.html', 'kindling.html'],
    ]) {
      publishFile(file, `<title>${file}</title>`);
      await tab.page.goto(tab.url + path);
      expect(await tab.page.title()).toBe(file);
    }
  });

  test("Pyodide's files are cached on first use, and not before", async () => {
    const { tab, publishFile, stopServer } = await deployAndVisit();
    expect((await getCachedUrls(tab.page)).filter((url) => /pyodide|python\.runtime/.test(url))).toEqual([]);
    publishFile('pyodide/part.txt', 'a part of Python');
    const program = `await (await fetch('${tab.url}pyodide/part.txt')).text()`;
    expect(await tab.run(program)).toContain('a part of Python');
    await pollValue(() => getCachedUrls(tab.page)).toContain(`${tab.url}pyodide/part.txt`);
    await stopServer();
    await reloadTab(tab);
    expect(await tab.run(program)).toContain('a part of Python');
  });
});

describe('a new release', () => {
  const REPORT = "console.log(sc.version, await sc.textFile('notes.txt').first());";
  let nextSite;

  beforeAll(() => {
    const copy = linkPackages(copyCheckout(join(temporaryDirectory, 'next')));
    writeFileSync(join(copy, 'src/plan/version.ts'), `export const VERSION = '${NEXT_VERSION}';`);
    appendFileSync(join(copy, 'src/languages/python/lib/pyspark/__init__.py'), '# The next release.\n');
    runCommand(`${getToolCommand('vite')} build`, copy);
    nextSite = join(copy, 'site');
  });

  test('waits until it is accepted, and keeps drafts and files', async () => {
    const { browser, tab, deploySite, stopServer } = await deployAndVisit();
    const other = await openTab(browser, tab.url);
    await tab.run("await sc.fs.write('notes.txt', 'kept')");
    await tab.insertSource(REPORT);
    const previousUrls = await getCachedUrls(tab.page);

    deploySite(nextSite);
    await reloadTab(tab);
    await tab.getButton('Reload').waitFor();
    // The server no longer has this release's driver, and a driver of the next one would be refused.
    expect(await tab.run()).toBe(`${VERSION} kept`);

    await stopServer();
    await other.getButton('Later').click();
    await Promise.all([tab.page.waitForEvent('load'), tab.getButton('Reload').click()]);
    await tab.editor.waitFor();
    expect(await tab.getSource()).toBe(REPORT);
    expect(await tab.run()).toBe(`${NEXT_VERSION} kept`);
    expect(await tab.getButton('Reload').count()).toBe(0);
    expect(await getCachedUrls(tab.page)).toHaveLength(previousUrls.length);

    // The other tab is prompted again, and is not reloaded automatically.
    await Promise.all([other.page.waitForEvent('load'), other.getButton('Reload').click()]);
    expect(await other.run(REPORT)).toBe(`${NEXT_VERSION} kept`);
  });

  test('replaces the cached Python bundle of the previous release', async () => {
    const getPythonBundlePath = (site) =>
      `assets/${readdirSync(join(site, 'assets')).find((name) => name.startsWith('python.runtime'))}`;
    const { tab, deploySite, stopServer } = await deployAndVisit();
    const getCachedBundleUrls = async () =>
      (await getCachedUrls(tab.page)).filter((url) => url.includes('python.runtime'));
    await tab.page.evaluate(
      async (path) => (await fetch(path)).text(),
      getPythonBundlePath(getSiteDirectory()),
    );
    await pollValue(getCachedBundleUrls).toEqual([tab.url + getPythonBundlePath(getSiteDirectory())]);

    deploySite(nextSite);
    await reloadTab(tab);
    await tab.getButton('Reload').waitFor();
    await stopServer();
    await Promise.all([tab.page.waitForEvent('load'), tab.getButton('Reload').click()]);
    await pollValue(getCachedBundleUrls).toEqual([tab.url + getPythonBundlePath(nextSite)]);
  });

  test('is rejected while the host still serves a file of the old one', async () => {
    const { tab, siteDirectory, deploySite } = await deployAndVisit();
    const checkForUpdate = () =>
      tab.page.evaluate(async () => {
        const { installing } = await (await navigator.serviceWorker.ready).update();
        await new Promise((resolve) => installing.addEventListener('statechange', resolve));
        return installing.state;
      });

    deploySite(nextSite);
    copyFileSync(join(getSiteDirectory(), 'index.html'), join(siteDirectory, 'index.html'));
    expect(await checkForUpdate()).toBe('redundant');
    expect(await tab.run('sc.version')).toContain(VERSION);

    deploySite(nextSite);
    expect(await checkForUpdate()).toBe('installed');
    await tab.getButton('Reload').waitFor();
  });
});

describe.each(BROWSERS)('kindling.html, alone on disk, in %s', (name) => {
  test('runs programs and lessons, and keeps drafts and files', async () => {
    const file = join(mkdtempSync(join(temporaryDirectory, 'disk-')), 'kindling.html');
    copyFileSync(join(getSiteDirectory(), 'kindling.html'), file);
    const tab = await openTab(await launchTestBrowser(name), pathToFileURL(file).href);
    const pageErrors = [];
    tab.page.on('pageerror', (error) => pageErrors.push(error.message));
    tab.page.on('console', (message) => message.type() === 'error' && pageErrors.push(message.text()));

    expect(await tab.run()).toMatch(WORD_COUNT);
    await tab.run("await sc.range(3).saveAsTextFile('out')");
    await tab.insertSource("'sum ' + await sc.textFile('out').map(Number).sum()");
    await reloadTab(tab);
    expect(await tab.run()).toContain('sum 3');

    expect(await tab.page.locator('#app').textContent()).not.toContain('Python');
    await tab.open(`${tab.url}#lesson=caching`);
    await tab.run();
    expect(await tab.status.getAttribute('data-status')).toBe('succeeded');
    expect(pageErrors).toEqual([]);
  });
});
