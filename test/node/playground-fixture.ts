import { deflateSync } from 'node:zlib';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';
import { getSiteDirectory } from '../setup/shared-builds.js';
import { PlaygroundPage } from './playground-page.ts';

export const pollValue = (read) => expect.poll(read, { timeout: 15_000 });

export const createLinkFragment = (program) =>
  `#program=${deflateSync(JSON.stringify(program)).toString('base64url')}`;

/**
 * Starts one server and one browser profile for a test file. Returns `openTab(address, initScript)`, whose tabs close
 * when the test ends. Each test starts with an empty `localStorage`, and fails on an uncaught error in a tab.
 */
export function setUpPlayground(startServer = () => serveDirectory(getSiteDirectory())) {
  let server, browser;
  beforeAll(async () => {
    server = await startServer();
    browser = await launchBrowser('chromium', {
      viewport: { width: 1280, height: 800 },
      serviceWorkers: 'block',
    });
    browser.setDefaultTimeout(20_000);
  });
  afterAll(async () => {
    await browser?.close();
    await server?.close();
  });

  return async function openTab(address = '', initScript?: () => void) {
    const page = await browser.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    onTestFinished(async () => {
      await page.evaluate(() => localStorage.clear());
      await page.close();
      expect(errors).toEqual([]);
    });
    if (initScript) await page.addInitScript(initScript);
    await page.goto(new URL(address, server.url).href);
    const tab = new PlaygroundPage(page, server.url);
    await tab.getButton('Run').first().waitFor();
    return tab;
  };
}
