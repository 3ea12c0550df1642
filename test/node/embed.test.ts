// The built embed, in pages of a site that loads it from another origin unless a test says otherwise.
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { findBrowser } from '../../tools/browsers/executables.ts';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';
import { browser, cdn, siteDirectory, createCdnScriptTag, openHostPage } from './embed-host.ts';
import { findDocumentedBlock, createSnippetHtml, getSnippet } from './embed-site.ts';

const SQUARES = 'await sc.parallelize([1, 2, 3]).map((x) => x * x).collect()';
const INFINITE_LOOP = "console.log('spinning'); await sc.range(0, 1).count(); for (;;);";
const POLL_OPTIONS = { timeout: 20_000 };

const createPolicyTag = (rules) => `<meta http-equiv="Content-Security-Policy" content="${rules}">`;

describe('a snippet', () => {
  test('loads at most 15 kB and starts no worker until it is run', async () => {
    const page = await openHostPage(findDocumentedBlock('x * x).collect()</code>').replace(/<script.*/, ''));
    const first = getSnippet(page);
    await first.getButton('Run').waitFor();
    const files = page.requests
      .filter((url) => url.startsWith(cdn.url))
      .map((url) => url.slice(cdn.url.length));
    const sizes = files.map((file) => gzipSync(readFileSync(join(siteDirectory, 'kindling', file))).length);
    expect(files).toContain('embed.js');
    expect(sizes.reduce((a, b) => a + b)).toBeLessThanOrEqual(15_000);
    expect(page.workers()).toEqual([]);

    await first.getButton('Run').click();
    await first.waitForStatus('succeeded');
    expect(await first.log.innerText()).toContain('[1, 4, 9]');
  });

  test('is edited, run by the keyboard and reset, and does not propagate key events to the page', async () => {
    const page = await openHostPage(
      `${createSnippetHtml(SQUARES)}<script>onkeydown = () => (document.title = 'heard')</script>`,
    );
    const first = getSnippet(page);
    await first.element.locator('code').click();
    await first.editor.and(page.locator(':focus')).waitFor();
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.insertText("console.log('<b>bold</b>');\nnothing();");
    await page.keyboard.press('Control+Enter');
    await first.waitForStatus('failed');
    expect(await first.log.innerText()).toMatch(/<b>bold<\/b>.*Line 2.*nothing is not defined/s);
    expect(await first.run()).toMatchObject({ line: 2, output: ['<b>bold</b>'] });
    expect(await page.title()).toBe('Host');

    await first.getButton('Reset').click();
    await first.log.waitFor({ state: 'detached' });
    expect(await first.editor.innerText()).toBe(SQUARES);
    expect(await first.run()).toEqual({ value: [1, 4, 9], output: [] });
  });

  test('has its declared files, set-up code and views', async () => {
    const page = await openHostPage(findDocumentedBlock('data-setup'));
    const first = getSnippet(page);
    await first.getButton('Run').click();
    await first.waitForStatus('succeeded');
    const counts = await first.element.evaluate(async (host) => Object.fromEntries((await host.run()).value));
    expect(counts).toEqual({ be: 2, not: 1 });
    await first.element.getByRole('tabpanel').getByText('subtract').first().waitFor();
  });

  test('starts each run from its own files, and sees no DOM', async () => {
    const source = `await sc.textFile('in.txt', 1).saveAsTextFile('out');
      await sc.fs.remove('in.txt');
      [await sc.textFile('out').collect(), (await sc.fs.list()).length, typeof document]`;
    const createSnippetWithFile = (text) =>
      createSnippetHtml(source, '', `<pre data-file="in.txt">${text}</pre>`);
    const page = await openHostPage(createSnippetWithFile('one') + createSnippetWithFile('two'));
    for (let round = 0; round < 2; round++) {
      const results = await Promise.all([getSnippet(page, 0).run(), getSnippet(page, 1).run()]);
      expect(results.map(({ value }) => value)).toEqual([
        [['one'], 2, 'undefined'],
        [['two'], 2, 'undefined'],
      ]);
    }
    const databases = await page.evaluate(() => indexedDB.databases());
    expect(databases.filter(({ name }) => name.includes('files'))).toEqual([]);
  });

  test('obeys partitions, readonly and autorun', async () => {
    const code = 'await sc.range(0, 9).getNumPartitions()';
    const page = await openHostPage(
      `<div style="height: 300vh"></div>${createSnippetHtml(code, 'partitions=5 readonly autorun views=jobs')}`,
    );
    const first = getSnippet(page);
    await page.evaluate(
      () =>
        new Promise((resolvePromise) => requestAnimationFrame(() => requestAnimationFrame(resolvePromise))),
    );
    expect(await first.element.getByRole('status').count()).toBe(0);
    await first.element.locator('code').click();
    await first.waitForStatus('succeeded');
    expect(await first.log.innerText()).toBe('5');
    expect(await first.editor.or(first.getButton('Edit')).count()).toBe(0);
    expect(await first.element.getByRole('tab').allInnerTexts()).toEqual(['Jobs']);
  });

  test('reports an invalid declaration', async () => {
    const invalidDeclarations = [
      [`<p>${createSnippetHtml('1')}</p>`, 'holds no code'],
      [
        createSnippetHtml('1', 'partitions="two"'),
        'partitions="two", but partitions must be a positive integer',
      ],
      [createSnippetHtml('1', 'language="scala"'), 'language="scala", but language must be typescript'],
      [createSnippetHtml('1', 'views="flow dag"'), 'views="flow dag", but views must be flow, jobs or both'],
      [
        createSnippetHtml('1', '', '<a data-file="a" href="gone.txt"></a>'),
        'from gone.txt: the server answered 404',
      ],
      [
        createSnippetHtml('1', '', '<template data-setup>1;\noops</template>'),
        'set-up code failed at its line 2: oops',
      ],
    ];
    const page = await openHostPage(invalidDeclarations.map(([html]) => html).join(''));
    for (const [index, [, message]] of invalidDeclarations.entries()) {
      expect((await getSnippet(page, index).run()).message).toContain(message);
      await getSnippet(page, index).element.getByText(message).waitFor();
    }
  });

  test("follows the page's theme and its custom properties, but not its other styles", async () => {
    const style =
      '<style>button { display: none } body { letter-spacing: 9px } .night { color: #eee }</style>';
    const page = await openHostPage(
      style + createSnippetHtml('1') + createSnippetHtml('1', 'theme=light style="--k-accent: rgb(1, 2, 3)"'),
    );
    const getStyle = (locator, name) => locator.evaluate((node, name) => getComputedStyle(node)[name], name);
    const getFrame = (index) => page.getByRole('group').nth(index);
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await getStyle(getFrame(0), 'backgroundColor')).toBe('rgb(255, 255, 255)');
    expect(await getStyle(getFrame(0), 'letterSpacing')).toBe('normal');

    await page.evaluate(() => document.body.classList.add('night'));
    await expect.poll(() => getStyle(getFrame(0), 'backgroundColor'), POLL_OPTIONS).toBe('rgb(29, 27, 26)');
    expect(await getStyle(getFrame(1), 'backgroundColor')).toBe('rgb(255, 255, 255)');
    expect(await getStyle(getSnippet(page, 1).getButton('Run'), 'backgroundColor')).toBe('rgb(1, 2, 3)');
  });
});

test('a selector upgrades the blocks of several renderers, and blocks that are inserted later', async () => {
  const page = await openHostPage(
    `<pre><code class="language-ts">1 + 1</code></pre><pre><code class="language-sh">ls</code></pre>
    <div class="highlight-ts"><pre><span class="linenos">1</span>// two\n<span class="linenos">2</span>3</pre></div>`,
    { head: createCdnScriptTag('data-selector=".language-ts, .highlight-ts"') },
  );
  const insertedBlock =
    '<pre class="language-ts"><code><span>// three<br></span><span>4<br></span></code></pre>';
  await page.evaluate((html) => document.body.insertAdjacentHTML('beforeend', html), insertedBlock);
  expect(await page.locator('kindling-playground').count()).toBe(3);
  const results = await Promise.all([0, 1, 2].map((index) => getSnippet(page, index).run()));
  expect(results.map(({ value }) => value)).toEqual([2, 3, 4]);
});

test('line breaks are neither lost nor doubled in the markup of any highlighter, visible or hidden', async () => {
  const lines = ['// comment', '`a', '', '  b', '', '', '42', '`'];
  const wrapLines = (wrapLine, separator = '') => lines.map(wrapLine).join(separator);
  const wrapInPre = (html) => `<pre><code>${html}</code></pre>`;
  const lineNumbers = wrapLines((_, index) => index + 1, '\n');
  const blocks = {
    divs: wrapInPre(wrapLines((line) => `<div>${line}</div>`)),
    divsWithNewlines: wrapInPre(wrapLines((line) => `<div>${line}</div>`, '\n')),
    divsEndingInNewlines: wrapInPre(wrapLines((line) => `<div>${line}\n</div>`)),
    divsAfterText: wrapInPre(wrapLines((line, index) => (index ? `<div>${line || '<br>'}</div>` : line))),
    indentedDivs: `<div>${wrapLines((line) => `\n    <div>${line.replaceAll('  ', '&nbsp; ')}</div>`)}\n</div>`,
    expressiveCode: `<figure><figcaption>a.ts</figcaption>${wrapInPre(
      wrapLines(
        (line, index) =>
          `<div class="ec-line"><div class="gutter"><div class="ln">${index + 1}</div></div><div class="code">${line || '\n'}</div></div>`,
      ),
    )}<div class="copy"><button>Copy</button></div></figure>`,
    docusaurusSpans: wrapInPre(
      wrapLines((line) => `<span class="token-line"><span>${line || '\n'}</span><br></span>`),
    ),
    docusaurusDivs: wrapInPre(wrapLines((line) => `<div class="token-line"><span>${line}</span><br></div>`)),
    shiki: wrapInPre(wrapLines((line) => `<span class="line">${line}</span>`, '\n')),
    spansWithoutBreaks: wrapInPre(wrapLines((line) => `<span class="line">${line}</span>`)),
    hexo: wrapInPre(wrapLines((line) => `<span class="line">${line}</span><br>`)),
    chroma: wrapInPre(
      wrapLines((line, index) => `<span class="line"><span class="ln">${index + 1}</span>${line}\n</span>`),
    ),
    rehypePrism: wrapInPre(wrapLines((line) => `<span class="code-line line-number">${line}\n</span>`)),
    breaks: wrapInPre(lines.join('<br>')),
    breaksWithNewlines: wrapInPre(lines.join('<br>\n')),
    copyButton: `<pre><button>Copy</button>${lines.join('\n')}</pre>`,
    numberColumn: `<table><tr><td><pre>${lineNumbers}</pre><td><pre>${lines.join('\n')}</pre></table>`,
    numberedRows: wrapInPre(
      `<table>${wrapLines((line, index) => `<tr><td>${index + 1}</td> <td>${line}</td></tr>\n`)}</table>`,
    ),
    preInEachRow: `<table>${wrapLines((line, index) => `<tr><td>${index + 1}<td><pre>${line}</pre>`)}</table>`,
  };
  const page = await openHostPage(
    Object.entries(blocks)
      .map(
        ([name, html], index) =>
          `<div ${index % 2 ? 'hidden' : ''}><kindling-playground id=${name} readonly>${html}</kindling-playground></div>`,
      )
      .join(''),
  );
  const values = await page
    .locator('kindling-playground')
    .evaluateAll((hosts) =>
      Promise.all(hosts.map(async (host) => [host.id, (await host.run().catch(String)).value])),
    );
  expect(values).toEqual(Object.keys(blocks).map((name) => [name, 'a\n\n  b\n\n\n42\n']));
});

test("the script tag's attributes apply after a CDN's redirect", async () => {
  const latest = `${cdn.url}latest/dist/embed.js`;
  const headers = { Location: `${cdn.url}embed.js`, 'Access-Control-Allow-Origin': '*' };
  const page = await openHostPage('<pre>6 * 7</pre>', { head: '' });
  await page.route(latest, (route) => route.fulfill({ status: 302, headers }));
  await page.evaluate((src) => {
    const script = Object.assign(document.createElement('script'), { type: 'module', src });
    script.dataset.selector = 'pre';
    document.head.append(script);
  }, latest);
  expect((await getSnippet(page).run()).value).toBe(42);
});

test('a Python block runs on the Pyodide that the page names, with its files and set-up code', async () => {
  const pyodide = await serveDirectory('node_modules/pyodide', { 'Access-Control-Allow-Origin': '*' });
  onTestFinished(pyodide.close);
  const code = `
    for pair in sorted(words.countByValue().items()):
        print(pair)`;
  const parts = `<pre data-file="a.txt">b a b</pre><pre data-setup>words = sc.textFile("a.txt", 1).flatMap(str.split)</pre>`;
  const first = getSnippet(
    await openHostPage(createSnippetHtml(code, `language=python pyodide-url="${pyodide.url}"`, parts)),
  );
  expect(await first.run()).toEqual({ value: undefined, output: ["('a', 1)", "('b', 2)"] });
  expect(await first.editor.locator('.tok-keyword').first().innerText()).toBe('for');
});

describe('notebooks', () => {
  test('share variables and files, only with the snippets of the same name', async () => {
    const counts = "await sc.fs.write('log/' + (await sc.fs.list()).length, ''); (await sc.fs.list()).length";
    const page = await openHostPage(
      findDocumentedBlock('notebook="squares"') +
        createSnippetHtml(counts, 'notebook=squares') +
        createSnippetHtml('typeof squares', 'notebook=other'),
    );
    expect((await getSnippet(page, 1).run()).value).toBe(14);
    expect((await getSnippet(page, 2).run()).value).toBe(1);
    expect((await getSnippet(page, 2).run()).value).toBe(1);
    expect((await getSnippet(page, 3).run()).value).toBe('undefined');

    await getSnippet(page, 1).getButton('Reset').click();
    expect((await getSnippet(page, 2).run()).value).toBe(1);
    expect((await getSnippet(page, 1).run()).value).toBe(14);
  });

  test('retain at most three workers in total, and an evicted notebook still runs', async () => {
    const names = ['a', 'b', 'c', 'd', 'e'];
    const createCells = (name) =>
      createSnippetHtml(`const x = '${name}'`, `notebook=${name}`) +
      createSnippetHtml('x', `notebook=${name}`);
    const page = await openHostPage(names.map(createCells).join(''));
    for (const index of names.keys()) await getSnippet(page, index * 2).run();
    await expect.poll(() => page.workers().length, POLL_OPTIONS).toBe(3);
    expect((await getSnippet(page, 1).run()).value).toBe('a');
  });
});

describe('many snippets', () => {
  test('twenty share six workers, and stopping one does not affect the others', async () => {
    const hangingSnippet = createSnippetHtml(
      'await sc.range(0, 2).foreach(() => { for (;;); })',
      'views=jobs',
    );
    const sums = Array.from({ length: 19 }, (_, i) =>
      createSnippetHtml(`await sc.parallelize([${i}, 100]).sum()`, 'readonly'),
    );
    const workerCountScript = `<script>
      let liveWorkers = new Set(), maxWorkerCount = 0;
      Worker = class extends Worker {
        constructor(...args) { super(...args); maxWorkerCount = Math.max(maxWorkerCount, liveWorkers.add(this).size); }
        terminate() { liveWorkers.delete(this); super.terminate(); }
      };</script>`;
    const page = await openHostPage(workerCountScript + hangingSnippet + sums.join(''));
    const first = getSnippet(page);
    const stopped = first.run();
    await first.element.locator('.k-jobs-running').waitFor();

    const results = sums.map((_, i) => getSnippet(page, i + 1).run());
    await results[0];
    await first.getButton('Stop').click();
    expect(await stopped).toMatchObject({ name: 'CancelledError' });
    expect((await Promise.all(results)).map(({ value }) => value)).toEqual(sums.map((_, i) => i + 100));
    expect(await page.evaluate('maxWorkerCount')).toBeLessThanOrEqual(6);
  });

  test('a queued snippet shows that it is waiting, and can be stopped', async () => {
    const sleepingSnippet = createSnippetHtml(
      "console.log('in'); await new Promise((done) => setTimeout(done, 1e6))",
      'readonly',
    );
    const page = await openHostPage(sleepingSnippet.repeat(4) + createSnippetHtml('5'));
    const snippets = [0, 1, 2, 3, 4].map((index) => getSnippet(page, index));
    for (const [index, target] of snippets.entries()) {
      await target.getButton('Run').click();
      await target.waitForOutput(index < 3 ? 'in' : 'Waiting for another example');
    }
    await snippets[3].getButton('Stop').click();
    await snippets[3].waitForStatus('stopped');
    await snippets[0].getButton('Stop').click();
    await snippets[4].waitForStatus('succeeded');
    await snippets[1].waitForStatus('running');
  });

  test('a moved snippet continues to run, and a removed one terminates its workers and can be reattached', async () => {
    const page = await openHostPage(`${createSnippetHtml(INFINITE_LOOP)}<aside></aside>`);
    const first = getSnippet(page);
    await first.getButton('Run').click();
    await first.waitForOutput('spinning');
    await first.editor.waitFor();
    const host = await first.element.elementHandle();
    await host.evaluate(async (node) => {
      document.querySelector('aside').append(node);
      await new Promise((resolvePromise) => setTimeout(resolvePromise));
    });
    expect(await first.getButton('Stop').isEnabled()).toBe(true);

    await first.editor.fill(SQUARES);
    await host.evaluate((node) => node.remove());
    await expect.poll(() => page.workers().length, POLL_OPTIONS).toBe(0);
    await host.evaluate((node) => document.body.append(node));
    expect(await first.editor.innerText()).toBe(SQUARES);
    expect((await first.run()).value).toEqual([1, 4, 9]);
  });
});

describe('under a Content Security Policy', () => {
  const sameOriginScriptTag = '<script type="module" src="/kindling/embed.js"></script>';
  const selfHostedScriptTag = findDocumentedBlock('data-worker-folder');
  const strictPolicy = findDocumentedBlock("default-src 'none'");

  test.each([
    ['self-hosted workers', createPolicyTag(strictPolicy) + selfHostedScriptTag],
    [
      'inline workers',
      createPolicyTag(findDocumentedBlock("'unsafe-eval'; worker-src")) + sameOriginScriptTag,
    ],
  ])('the documented policy is sufficient for %s, and nothing violates it', async (_, head) => {
    const page = await openHostPage(createSnippetHtml(SQUARES, 'views="flow jobs"'), { head });
    const violations = [];
    page.on('console', (line) => /Content Security Policy/.test(line.text()) && violations.push(line.text()));
    const first = getSnippet(page);
    expect((await first.run()).value).toEqual([1, 4, 9]);
    await first.editor.waitFor();
    expect(await page.locator('.cm-scroller').evaluate((node) => getComputedStyle(node).display)).toBe(
      'flex',
    );
    expect(violations).toEqual([]);
  });

  test.each([
    ["script-src 'self' 'unsafe-eval'; worker-src 'self'", '', /blocked.*blob: in worker-src/],
    ["script-src 'self'; worker-src blob:", '', /lacks 'unsafe-eval' in script-src/],
    ["connect-src 'none'", '<a data-file="a" href="stop-words.txt"></a>', /connect-src/],
  ])('%s causes an error that names the directive', async (rules, parts, message) => {
    const first = getSnippet(
      await openHostPage(createSnippetHtml(SQUARES, '', parts), {
        head: createPolicyTag(rules) + sameOriginScriptTag,
      }),
    );
    expect((await first.run()).message).toMatch(message);
    await first.waitForOutput(message);
  });

  test('a header that covers the worker files too is named', async () => {
    const server = await serveDirectory(siteDirectory, { 'Content-Security-Policy': strictPolicy });
    onTestFinished(server.close);
    const page = await openHostPage(createSnippetHtml(SQUARES), {
      head: selfHostedScriptTag,
      base: server.url,
    });
    expect((await getSnippet(page).run()).message).toMatch(/lacks 'unsafe-eval' in script-src.*driver\.js/);
  });
});

test.for(['chromium', 'firefox'])('the classic script runs from disk in %s', async (name, { skip }) => {
  if (!findBrowser(name)) skip();
  const context = name === 'chromium' ? browser : await launchBrowser(name);
  if (context !== browser) onTestFinished(() => context.close());
  const body = `<pre><code class="language-ts">${SQUARES}</code></pre>`;
  const head = findDocumentedBlock('<script src="kindling/embed.classic.js"');
  const first = getSnippet(
    await openHostPage(body, { head, base: `${pathToFileURL(siteDirectory)}/`, context }),
  );
  expect((await first.run()).value).toEqual([1, 4, 9]);
  await first.editor.waitFor();
});

test('every entry can be imported on a server', () => {
  // The exports that are named like files are worker scripts and package.json.
  const files = Object.entries(manifest.exports).flatMap(([name, entry]) =>
    /\.js(on)?$/.test(name) ? [] : entry.default,
  );
  expect(files).toContain('./dist/embed.js');
  symlinkSync(resolve('node_modules'), join(siteDirectory, 'node_modules'), 'junction');
  writeFileSync(join(siteDirectory, 'package.json'), '{ "type": "module" }');
  const script = `for (const file of ${JSON.stringify(files)}) await import(file.replace('dist', 'kindling'));
    (await import('./kindling/embed.js')).configure({ selector: 'pre' });
    console.log('imported');`;
  const stdout = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: siteDirectory,
  });
  expect(String(stdout).trim()).toBe('imported');
});
