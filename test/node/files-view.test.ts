// The Files view of the built site, in two tabs.
import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';
import { getSiteDirectory } from '../setup/shared-builds.js';
import { PlaygroundPage } from './playground-page.ts';

const LESSON_FILE = 'data/sample.txt';
const pageErrors = [];
let server, browser, first, second;

const pollValue = (read) => expect.poll(read, { timeout: 15_000 });

class FilesPage extends PlaygroundPage {
  getTrash = () => this.page.getByRole('region', { name: 'Trash' });
  getFileNames = () => this.page.locator('.k-files-list .k-file-name').allInnerTexts();

  async openFiles(fragment = '') {
    await this.page.goto('about:blank');
    await this.page.goto(this.url + fragment);
    await this.showTab('Files');
    await this.page.getByText('used by').waitFor();
  }

  async addFiles(texts) {
    const files = Object.entries(texts).map(([name, text]) => ({
      name,
      buffer: Buffer.from(text),
      mimeType: 'text/plain',
    }));
    await this.page.locator('input[type=file]').first().setInputFiles(files);
  }
}

/** The names and texts in a zip archive of stored entries, from its central directory. */
function readZip(zip) {
  const texts = {};
  let offset = zip.readUInt32LE(zip.length - 6);
  while (zip.readUInt32LE(offset) === 0x02014b50) {
    const [nameLength, extraLength] = [zip.readUInt16LE(offset + 28), zip.readUInt16LE(offset + 30)];
    const header = zip.readUInt32LE(offset + 42);
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    const name = zip.toString('utf8', offset + 46, offset + 46 + nameLength);
    texts[name] = zip.toString('utf8', start, start + zip.readUInt32LE(offset + 24));
    offset += 46 + nameLength + extraLength;
  }
  return texts;
}

beforeAll(async () => {
  server = await serveDirectory(getSiteDirectory());
  browser = await launchBrowser('chromium', { viewport: { width: 1280, height: 800 } });
  browser.setDefaultTimeout(20_000);
  [first, second] = [browser.pages()[0], await browser.newPage()].map((page) => {
    page.on('pageerror', (error) => pageErrors.push(error.message));
    return new FilesPage(page, server.url);
  });
});

afterEach(() => expect(pageErrors.splice(0)).toEqual([]));

afterAll(async () => {
  await browser?.close();
  await server?.close();
});

test('a lesson that is opened and run leaves no file database', async () => {
  await first.openFiles('#lesson=log-analysis');
  await pollValue(first.getFileNames).toContain('lessons/access.log');
  await first.run();
  expect(await first.status.innerText()).toContain('Finished');
  const databases = await first.page.evaluate(() => indexedDB.databases());
  expect(databases.filter(({ name }) => name.includes('files'))).toEqual([]);
});

test('a double click deletes one file, and the trash survives a setting change and a reload, in both tabs', async () => {
  await Promise.all([first.openFiles(), second.openFiles()]);
  await first.page.evaluate(() => {
    navigator.storage.persist = async () => (globalThis.hasRequestedPersistence = true);
  });
  const names = Array.from({ length: 40 }, (_, index) => `a${index + 10}.txt`);
  await first.addFiles(Object.fromEntries(names.map((name) => [name, 'text'])));
  await pollValue(second.getFileNames).toEqual([...names, 'data/', LESSON_FILE]);
  expect(await first.page.evaluate(() => globalThis.hasRequestedPersistence)).toBe(true);

  // The second click follows the deletion, when the next row has moved under the pointer.
  const { mouse } = first.page;
  await first.getButton('Delete a10.txt').click();
  await first.getButton('Restore a10.txt').waitFor();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
  await first.getButton('Delete a20.txt').dblclick({ delay: 80 });
  await first.getButton('Restore a20.txt').waitFor();
  const { y, height } = await first.getTrash().boundingBox();
  expect(y + height).toBeLessThan(800);
  expect(await first.getSeriousAxeViolations()).toEqual([]);

  await first.page.getByLabel('Partitions', { exact: true }).selectOption('4');
  expect(await first.getTrash().innerText()).toMatch(/2 files, 8\sB/);
  await second.getButton('Restore a10.txt').dblclick({ delay: 80 });
  await first.getButton('Delete a10.txt').waitFor();
  await first.openFiles();
  await first.getButton('Restore a20.txt').click();
  await pollValue(second.getFileNames).toEqual([...names, 'data/', LESSON_FILE]);
  await second.getTrash().waitFor({ state: 'detached' });
});

test("a replacement reaches the other tab's preview and its next run, and can be restored", async () => {
  await Promise.all([first.openFiles(), second.openFiles()]);
  const readPreview = () => second.page.locator('.k-file-preview').innerText();
  await first.addFiles({ 'e\u0301.txt': 'older' });
  await second.getButton('é.txt').click();
  expect(await second.run("await sc.textFile('é.txt').first()")).toBe("'older'");
  await first.addFiles({ 'e\u0301.txt': 'newer' });
  await pollValue(readPreview).toBe('newer');
  expect(await second.run()).toBe("'newer'");
  await second.getButton('Restore é.txt').click();
  await pollValue(readPreview).toBe('older');

  await first.getButton('Empty trash').dblclick();
  await first.getButton('Delete permanently').click();
  await second.getTrash().waitFor({ state: 'detached' });
});

test('a directory that is restored after a later save downloads as its own zip', async () => {
  await first.openFiles('#lesson=log-analysis');
  await first.run("await sc.parallelize(['a', 'é'], 2).saveAsTextFile('runs/out')");
  await first.getButton('Delete the files in runs/out/').click();
  await first.getTrash().waitFor();
  await first.run("await sc.parallelize(['new'], 1).saveAsTextFile('runs/out')");
  await first.getButton('Restore 3 files in runs/out/').click();
  for (const [name, parts] of [
    ['out', ['new\n']],
    ['out-restored', ['a\n', 'é\n']],
  ]) {
    const [download] = await Promise.all([
      first.page.waitForEvent('download'),
      first.getButton(`Download runs/${name}/ as a zip`).click(),
    ]);
    expect(download.suggestedFilename()).toBe(`${name}.zip`);
    expect(readZip(readFileSync(await download.path()))).toEqual({
      [`${name}/_SUCCESS`]: '',
      ...Object.fromEntries(parts.map((text, index) => [`${name}/part-0000${index}`, text])),
    });
  }
});

test("a reload retains the user's changes to a lesson's files, and Reset reverts them", async () => {
  await first.openFiles('#lesson=log-analysis');
  await first.run(`await sc.fs.write('${LESSON_FILE}', 'mine')`);
  await first.getButton('Delete lessons/access.log').click();
  await first.getButton('Restore lessons/access.log').waitFor();
  await first.openFiles('#lesson=log-analysis');
  await first.getButton(LESSON_FILE).click();
  const readPreview = () => first.page.locator('.k-file-preview pre').innerText();
  await pollValue(readPreview).toBe('mine');
  expect(await first.getFileNames()).not.toContain('lessons/access.log');

  await first.getButton('Reset').click();
  await pollValue(first.getFileNames).toContain('lessons/access.log');
  await pollValue(readPreview).toContain('river');
  await first.getButton(`Restore ${LESSON_FILE}`).click();
  await pollValue(readPreview).toBe('mine');
  await first.getButton('Restore the original files').click();
  await pollValue(readPreview).toContain('river');
});
