// The built site, used as a visitor would.
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateSync, gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';
import { getSiteDirectory } from '../setup/shared-builds.js';
import { PlaygroundPage } from './playground-page.ts';

const rootDirectory = mkdtempSync(join(tmpdir(), 'kindling-site-'));
const pageErrors = [];
let server, browser, page, site;

const pollValue = (read) => expect.poll(read, { timeout: 15_000 });
const createLink = (program) =>
  `${site.url}#program=${deflateSync(JSON.stringify(program)).toString('base64url')}`;

beforeAll(async () => {
  // Served from a subdirectory, as on most static hosts.
  cpSync(getSiteDirectory(), join(rootDirectory, 'site'), { recursive: true });
  server = await serveDirectory(rootDirectory);
  browser = await launchBrowser('chromium', { viewport: { width: 1280, height: 800 } });
  page = browser.pages()[0];
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => pageErrors.push(error.message));
  site = new PlaygroundPage(page, `${server.url}site/`);
});

afterEach(() => expect(pageErrors.splice(0)).toEqual([]));

afterAll(async () => {
  await browser?.close();
  await server?.close();
  rmSync(rootDirectory, { recursive: true, force: true });
});

test('the first screen takes at most 350 kB gzipped, all from its own directory', async () => {
  const requestedUrls = [];
  const recordRequest = (request) => requestedUrls.push(request.url());
  page.on('request', recordRequest);
  await site.open();
  await page.waitForLoadState('networkidle');
  page.off('request', recordRequest);
  expect(requestedUrls.filter((url) => !url.startsWith(site.url))).toEqual([]);
  const files = requestedUrls.map((url) =>
    join(rootDirectory, 'site', url.slice(site.url.length) || 'index.html'),
  );
  expect(files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0)).toBeLessThan(350_000);
});

describe('the editor', () => {
  test('opens on a word count, whose result is a chart, a table or text', async () => {
    await site.open();
    const words = readFileSync('src/playground/lessons/data/sample.txt', 'utf8')
      .toLowerCase()
      .match(/[a-z']+/g);
    const count = String(words.filter((word) => word === 'the').length);
    expect(await site.run()).toMatch(new RegExp(`the\\s+${count}\\b`));
    await site.getButton('Table').click();
    expect((await site.log.getByRole('cell').allTextContents()).slice(0, 2)).toEqual(['the', count]);
    await site.getButton('Text').click();
    expect(await site.log.innerText()).toContain(`[['the', ${count}], `);

    await page.locator('.k-flow-label', { hasText: 'flatMap' }).hover();
    expect(await page.locator('.k-highlighted-line').innerText()).toContain('.flatMap(');
    await page.locator('.k-flow-record').first().hover();
    await page.getByText('turned it into').waitFor();
  });

  test('console.table is one unwrapped entry, which can switch to a table', async () => {
    await site.run("console.table([{ word: 'a'.repeat(150), count: 2 }]); console.table([1])");
    const textTables = page.locator('.k-output-text-table');
    await pollValue(() => textTables.count()).toBe(2);
    const [wide, narrow] = await textTables.evaluateAll((all) => all.map((table) => table.scrollHeight));
    expect(wide).toBe(narrow);
    await site.getButton('Table').click();
    expect(await site.log.getByRole('columnheader').allTextContents()).toEqual(['word', 'count']);
    expect(await textTables.count()).toBe(1);
  });

  test('completes and explains the API', async () => {
    await site.insertSource('const pairs = sc.range(3).keyBy(String);\npairs');
    await page.keyboard.type('.reduceByK');
    await site.selectFirstCompletion();
    await pollValue(() => page.locator('.cm-completionInfo').innerText()).toContain(
      'Merges the values of each key',
    );
    await site.insertSource('sc.fs');
    await page.keyboard.type('.read');
    await pollValue(() => page.locator('[role=listbox] li').allTextContents()).toEqual([
      'readBlob',
      'readText',
    ]);
    await page.keyboard.press('Escape');
    await site.insertSource('sc.broadcast(1)');
    await site.editor.getByText('broadcast').hover();
    await pollValue(() => page.locator('.k-api-doc').innerText()).toContain(
      'Sends a value to each worker once',
    );
  });

  test('marks the line of an error, and shows the error as text', async () => {
    await site.insertSource(
      "const r = sc.range(2);\nawait r.map(() => {\n  throw new Error('<b>no</b>');\n}).count();",
    );
    await page.keyboard.press('Control+Enter');
    await pollValue(() => site.log.innerText()).toMatch(/Line 3 .*<b>no<\/b>/s);
    await site.waitForRun();
    expect(await page.locator('.k-error-line').innerText()).toContain('throw');
  });

  test('keeps edits and settings over a reload, until Reset', async () => {
    await page.getByLabel('Partitions', { exact: true }).selectOption('3');
    await site.insertSource('await sc.range(3).foreach(console.log)');
    await page.reload();
    expect(await site.run()).toMatch(/^partition 0\s+0\s+partition 1\s+1\s+partition 2\s+2$/);
    await site.getButton('Reset').click();
    expect(await site.getSource()).toContain('reduceByKey');
  });
});

describe('running', () => {
  test.each([
    ['the driver', "console.log('looping'); for (;;);"],
    ['a task', "await sc.range(1).foreach(() => { console.log('looping'); for (;;); })"],
    [
      'a file call with no await',
      "console.log('looping'); while (sc.fs.exists('a')) for (let i = 0; i < 1e4; i++);",
    ],
    ['a print loop', "for (;;) console.log('looping');"],
  ])('Stop ends an infinite loop in %s', async (_location, source) => {
    await site.startRun(source);
    await site.log.getByText('looping').first().waitFor();
    await site.getButton('Stop').click();
    expect(await site.waitForRun()).toMatch(/Stopped\.$/);
    expect(await site.run('await sc.range(5).sum()')).toBe('10');
  });

  test('a million rows render fewer than 500 elements', async () => {
    await site.run('await sc.range(1e6).map((x) => [x, x]).collect()');
    expect(await site.log.innerText()).toContain('of 1,000,000 rows');
    expect(await site.log.locator('*').count()).toBeLessThan(500);
  });

  test('the views count all 200 partitions', async () => {
    await site.run('await sc.range(0, 1000, 1, 200).map((x) => [x % 7, x]).groupByKey().count()');
    await page.getByText('1,000 records').first().waitFor();
    await site.showTab('Jobs');
    await page.getByText('200/200 tasks').first().waitFor();
  });

  test('a forgotten await gets a hint', async () => {
    expect(await site.run('console.log(sc.range(3).count())')).toContain('await seems to be missing');
  });

  test('a job recovers from a killed worker', async () => {
    await site.showTab('Jobs');
    await site.startRun(`await sc.range(2).map((x) => {
      console.log('started');
      while (x === 0 && TaskContext.get().attemptNumber() === 0);
      return x + 1;
    }).coalesce(1).sum()`);
    await site.log.getByText('started').waitFor();
    for (const kill of await page.getByRole('button', { name: /^Kill worker/ }).all())
      await kill.click({ force: true });
    expect(await site.waitForRun()).toMatch(/3$/);
  });

  test('the shell keeps variables and caches, and recalls lines', async () => {
    await site.showTab('Shell');
    await site.enterLine('const runs = sc.accumulator(0), factor = 7');
    await site.enterLine('const r = sc.range(3).map((x) => {');
    await site.enterLine('runs.add(1); return x * factor }).cache()');
    await site.enterLine('[await r.sum(), runs.value]');
    await pollValue(() => site.log.innerText()).toMatch(/\[21, 3\]$/);
    await page.keyboard.press('ArrowUp');
    await page.keyboard.press('Enter');
    await pollValue(() => site.log.innerText()).toMatch(/\[21, 3\].*\[21, 3\]$/s);
    await site.getButton('Restart').click();
    await site.enterLine('factor');
    await pollValue(() => site.log.innerText()).toContain('factor is not defined');
  });
});

describe('files', () => {
  const getFileListText = () => page.getByRole('list', { name: 'Files' }).innerText();

  test('are picked, dropped, previewed, downloaded, deleted and restored', async () => {
    await site.open();
    const dataTransfer = await page.evaluateHandle(() => {
      const dropped = new DataTransfer();
      dropped.items.add(new File(['<b>bold</b>'], '<i>.txt'));
      return dropped;
    });
    await site.editor.dispatchEvent('drop', { dataTransfer });
    await site.getButton('<i>.txt').click();
    await pollValue(getFileListText).toContain('<b>bold</b>');
    expect(await site.getSource()).not.toContain('bold');

    mkdirSync(join(rootDirectory, 'logs/old'), { recursive: true });
    writeFileSync(join(rootDirectory, 'logs/old/a.log'), 'one\ntwo\n');
    await page.locator('input[webkitdirectory]').setInputFiles(join(rootDirectory, 'logs'));
    await pollValue(getFileListText).toContain('logs/old/a.log');
    await site.run("await sc.textFile('logs/old', 1).map((line) => line.length).saveAsTextFile('out')");
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      site.getButton('Download out/part-00000').click(),
    ]);
    expect(readFileSync(await download.path(), 'utf8')).toBe('3\n3\n');

    await site.getButton('Delete the files in out/').click();
    await pollValue(getFileListText).not.toContain('out/');
    await site.getButton('Restore 2 files in out/').click();
    await pollValue(getFileListText).toContain('out/part-00000');
    expect(await page.locator('.k-files-use').innerText()).toContain('used by 5 files');
  });

  test('a cancelled upload stores no file', async () => {
    await page.evaluate(() => {
      const stalled = new File(['12345678'], 'slow.txt');
      stalled.stream = () => new ReadableStream({ start: (stream) => stream.enqueue(new Uint8Array(2)) });
      const dataTransfer = {
        types: ['Files'],
        items: [{ webkitGetAsEntry: () => null, getAsFile: () => stalled }],
      };
      dispatchEvent(Object.assign(new Event('drop'), { dataTransfer }));
    });
    await pollValue(() => page.getByLabel('Adding files').evaluate((bar) => bar.position)).toBe(0.25);
    await site.getButton('Cancel').click();
    await page.getByText('Cancelled. No file was added.').waitFor();
    expect(await getFileListText()).not.toContain('slow.txt');
  });
});

describe('lessons and links', () => {
  test('a lesson runs, leads to the next, and does not modify the draft', async () => {
    await site.insertSource("'mine'");
    await site.getButton('Lessons').click();
    await page.getByRole('dialog').getByRole('link').first().click();
    await page.getByText('Lesson 1 of').waitFor();
    await site.run();
    expect(await site.status.innerText()).toContain('Finished');
    await page.getByRole('link', { name: 'Next lesson' }).click();
    await page.getByText('Lesson 2 of').waitFor();
    await page.getByRole('link', { name: 'My program' }).click();
    await pollValue(site.getSource).toBe("'mine'");
  });

  test("a link restores its program, settings and files, waits for Run and does not modify the recipient's files", async () => {
    const source =
      "console.log(sc.defaultParallelism, await sc.fs.readText('é.txt')); await sc.fs.remove('é.txt')";
    await site.showTab('Files');
    await site.addFile('é.txt', 'the teacher’s');
    await site.getButton('é.txt').waitFor();
    await page.getByLabel('Partitions', { exact: true }).selectOption('4');
    await site.insertSource(source);
    await site.getButton('Share').click();
    const field = page.getByRole('textbox', { name: 'Link' });
    await pollValue(() => field.inputValue()).toContain('#program=');
    const link = await field.inputValue();

    await site.open();
    await site.run("await sc.fs.write('é.txt', 'the reader’s')");
    await site.insertSource("await sc.fs.readText('é.txt')");
    await page.goto(link);
    await pollValue(site.getSource).toBe(source);
    expect([await site.status.innerText(), await site.log.innerText()]).toEqual(['', '']);
    expect(await site.run()).toBe('4 the teacher’s');
    await page.getByRole('link', { name: 'My program' }).click();
    await pollValue(site.getSource).not.toBe(source);
    expect(await site.run()).toBe("'the reader’s'");
  });

  test('a link fetches a large file from its own site, and reports a failed download', async () => {
    writeFileSync(join(rootDirectory, 'large.txt'), 'line\n'.repeat(50_000));
    const source = "await sc.textFile('big').count()";
    await site.open(createLink({ source, urls: { big: '/large.txt' } }));
    expect(await site.run()).toMatch(/50000$/);
    await site.open(createLink({ source, urls: { big: '/missing.txt' } }));
    expect(await site.run()).toContain('the server answered 404');
  });

  test('a truncated or oversized link opens the draft and reports the cause', async () => {
    for (const link of [
      createLink({ source: 'abc' }).slice(0, -8),
      createLink({ source: ' '.repeat(2 ** 21) }),
    ]) {
      await site.open(link);
      expect(await page.getByRole('alert').innerText()).toContain('This link is damaged');
      expect(await site.getSource()).toContain('reduceByKey');
    }
  });
});

test('neither a program, its tasks nor a link reaches another origin', async () => {
  let connectionCount = 0;
  const other = createServer((_request, response) => {
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*', 'Content-Type': 'text/javascript' }).end();
  }).on('connection', () => connectionCount++);
  await once(other.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${other.address().port}/`;
  try {
    await site.open(createLink({ source: '', urls: { a: url } }));
    expect(await page.getByRole('alert').innerText()).toContain('from another site');

    const output = await site.run(`
      const attempts = (url) => [
        () => { const request = new globalThis.XMLHttpRequest(); request.open('GET', url, false); request.send(); },
        () => globalThis.importScripts(url),
        () => new globalThis.Worker(url),
        () => globalThis.caches.keys(),
        () => globalThis.indexedDB.open('kindling/files/default'),
        () => globalThis.fetch(url),
        () => globalThis.eval('(url) => import(url)')(url),
        () => new Promise((onopen, onerror) => Object.assign(new globalThis.WebSocket(url), { onopen, onerror })),
        () => new Promise((onopen, onerror) => Object.assign(new globalThis.EventSource(url), { onopen, onerror })),
      ].map((attempt) => new Promise((resolve) => resolve(attempt())).then(() => 'reached', () => 'refused'));
      console.log('task', await sc.range(1).map(() => attempts('${url}').length).first());
      console.log('driver', ...(await Promise.all(attempts('${url}'))));
      console.log('own site', (await fetch('${site.url}')).status);
      await WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]));
      await new Promise((resolve) => setTimeout(resolve, 300));`);
    expect(output).toBe(`task 9\ndriver${' refused'.repeat(9)}\nown site 200`);
    expect(connectionCount).toBe(0);
  } finally {
    other.close();
  }
});

describe('accessibility', () => {
  test.each([
    ['light', 1280],
    ['dark', 375],
  ])('axe finds no serious violation, and nothing overflows: %s, %i px wide', async (colorScheme, width) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await site.open(`${site.url}#lesson=caching`);
    await site.run(`${await site.getSource()}\nconsole.log([['a', 1]], sc.range(1).count());\nnull.x;`);
    const findings = await site.getSeriousAxeViolations();
    for (const tabs of [['Jobs', 'Shell'], ['Files']]) {
      for (const tab of tabs) await site.showTab(tab);
      findings.push(...(await site.getSeriousAxeViolations()));
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    }
    for (const dialog of ['Lessons', 'Share']) {
      await site.getButton(dialog).click();
      findings.push(...(await site.getSeriousAxeViolations()));
      await page.keyboard.press('Escape');
    }
    expect([...new Set(findings)]).toEqual([]);
  });

  test('the keyboard leaves the editor and moves between tabs, and the theme is remembered', async () => {
    await site.open();
    await site.editor.focus();
    for (const key of ['Escape', 'Tab', 'ArrowRight']) await page.keyboard.press(key);
    await site.prompt.waitFor();

    const getBackgroundColor = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const dark = await getBackgroundColor();
    await site.getButton('Switch between light and dark').press('Enter');
    await page.reload();
    await pollValue(getBackgroundColor).not.toBe(dark);
  });
});
