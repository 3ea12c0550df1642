// Linked snippets in the built embed, on real workers.
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { serveDirectory } from '../setup/serve-directory.js';
import { openHostPage } from './embed-host.ts';
import { createSnippetHtml, getSnippet } from './embed-site.ts';

const createLinkedSnippet = (code, attributes = '', parts = '') =>
  createSnippetHtml(code, `notebook=n ${attributes}`, parts);

async function openSnippets(htmlSnippets) {
  const page = await openHostPage(htmlSnippets.join(''));
  return [page, ...htmlSnippets.map((_, index) => getSnippet(page, index))];
}

async function focusEditor(target) {
  if (await target.getButton('Edit').count()) await target.getButton('Edit').click();
  await target.editor.focus();
}

async function typeCode(target, code) {
  await focusEditor(target);
  await target.editor.press('ControlOrMeta+a');
  await target.editor.pressSequentially(code);
}

async function clickRun(target, expectedStatus = 'succeeded') {
  await target.getButton('Run').click();
  await target.waitForStatus(expectedStatus);
  return target.log.innerText();
}

const getOutdatedFlags = (page) =>
  page
    .locator('kindling-playground')
    .evaluateAll((hosts) =>
      hosts.map((host) => host.shadowRoot.querySelector('[data-status=outdated]') !== null),
    );

test('an edit or Reset marks the outputs below it as outdated, and the next run uses the current code', async () => {
  const [page, first, second, third] = await openSnippets(
    ['const factor = 1', 'const xs = sc.range(1, 4).map((x) => x * factor)', 'await xs.sum()'].map((code) =>
      createLinkedSnippet(code, 'views=flow'),
    ),
  );
  await clickRun(second);
  expect(await clickRun(third)).toBe('6');
  await typeCode(first, 'const factor = 10');
  await third.element.getByText('The code has changed since this output').waitFor();
  expect(await getOutdatedFlags(page)).toEqual([false, true, true]);
  expect(await clickRun(third)).toBe('60');
  expect(await getOutdatedFlags(page)).toEqual([false, true, false]);

  await first.getButton('Reset').click();
  await third.waitForStatus('outdated');
  expect(await getOutdatedFlags(page)).toEqual([false, false, true]);
  expect(await clickRun(third)).toBe('6');
});

test('a failure names and links the earlier snippet, which does not count as run', async () => {
  const [page, , second, third] = await openSnippets([
    createLinkedSnippet('let count = 0'),
    createLinkedSnippet('count++;\nmissing()') + '<div style="height: 300vh"></div>',
    createLinkedSnippet('count'),
  ]);
  await clickRun(second, 'failed');
  expect(await clickRun(third, 'failed')).toMatch(
    /^Earlier snippet 2 \(count\+\+;\) failed at its line 2: missing/,
  );
  await third.element.getByRole('link', { name: 'Go to snippet 2' }).click();
  await second.editor.and(page.locator(':focus')).waitFor();
  expect((await second.element.boundingBox()).y).toBeGreaterThanOrEqual(0);

  await typeCode(second, 'count += 5');
  expect(await clickRun(third)).toBe('5');
  expect(await third.element.getByRole('link').count()).toBe(0);
});

test('a snippet draws the lineage from the top through itself, with only its own line numbers', async () => {
  const [, first, second] = await openSnippets([
    createLinkedSnippet('let xs = sc.range(0, 2)', 'views=flow'),
    createLinkedSnippet('xs = xs.map((x) => x + 1);\nawait xs.collect()', 'views=flow'),
  ]);
  await clickRun(first);
  for (let round = 0; round < 2; round++) expect(await clickRun(second)).toContain('[1, 2]');
  const getPicture = (target) => target.element.locator('.k-flow-diagram');
  await expect.poll(() => getPicture(second).getByText('map', { exact: true }).count()).toBe(1);
  expect(await getPicture(second).getByText('line 1').count()).toBe(1);
  expect(await getPicture(first).getByText('range', { exact: true }).count()).toBe(1);
  expect(await getPicture(first).getByText('map', { exact: true }).count()).toBe(0);
});

test('running in order executes each snippet once, and the top snippet sets the partitions', async () => {
  const [, first, second, third] = await openSnippets([
    createLinkedSnippet('const token = Math.random(); token', 'partitions=3'),
    createLinkedSnippet('token', 'partitions=5'),
    createLinkedSnippet('[token, sc.defaultParallelism]', 'partitions=7'),
  ]);
  expect((await third.run()).value[1]).toBe(3);
  const { value: token } = await first.run();
  expect((await second.run()).value).toBe(token);
  expect((await third.run()).value).toEqual([token, 3]);
});

test('Stop ends only its own run, and snippets can be added, changed and removed', async () => {
  const [page, first, second, third] = await openSnippets([
    createLinkedSnippet('let count = 1', 'readonly'),
    createLinkedSnippet('count', 'readonly'),
    createLinkedSnippet("count = 100; console.log('looping'); await sc.range(0, 1).count(); for (;;);"),
  ]);
  await third.getButton('Run').click();
  await third.waitForOutput('looping');
  await first.getButton('Run').click();
  await second.getButton('Run').click();
  await first.getButton('Stop').click();
  await first.waitForStatus('stopped');
  await third.waitForStatus('running');
  await third.getButton('Stop').click();
  await second.waitForStatus('succeeded');
  expect(await second.log.innerText()).toBe('1');

  await first.element.evaluate(
    (host, html) => host.insertAdjacentHTML('afterend', html),
    createLinkedSnippet('count++'),
  );
  const [inserted, printer] = [getSnippet(page, 1), getSnippet(page, 2)];
  await printer.waitForStatus('outdated');
  expect(await clickRun(printer)).toBe('2');
  await first.element.locator('code').evaluate((code) => (code.textContent = 'let count = 7'));
  await printer.waitForStatus('outdated');
  expect(await clickRun(printer)).toBe('8');
  await inserted.element.evaluate((host) => host.remove());
  await second.waitForStatus('outdated');
  expect(await clickRun(second)).toBe('7');
});

test('a second run of a Python snippet starts from the same variables, files and module state', async () => {
  const pyodide = await serveDirectory('node_modules/pyodide', { 'Access-Control-Allow-Origin': '*' });
  onTestFinished(pyodide.close);
  const source = `
    math.run_count = getattr(math, "run_count", 0) + 1
    xs = xs.map(lambda x: x * 2)
    xs.saveAsTextFile("out")
    with open("in.txt", "a") as file:
        file.write("!")
    [math.run_count, xs.collect(), open("in.txt").read()]`;
  const [, , second] = await openSnippets([
    createLinkedSnippet(
      'import math\nxs = sc.parallelize([1, 2], 1)',
      `language=python pyodide-url="${pyodide.url}"`,
      '<pre data-file="in.txt">text</pre>',
    ),
    createLinkedSnippet(source, 'language=python'),
  ]);
  for (let round = 0; round < 2; round++) expect((await second.run()).value).toEqual([1, [2, 4], 'text!']);
});

/** Each operation's source, and its effect on the model's state. `apply` returns false if the source fails. */
const OPERATIONS = {
  map: {
    source: 'xs = xs.map((x) => x * 2).cache()',
    apply: (state) => (state.records = state.records.map((x) => x * 2)),
  },
  accumulate: {
    source: 'await xs.foreach((x) => total.add(x))',
    apply: (state) => (state.total += state.records[0] + state.records[1]),
  },
  save: {
    source: "await xs.saveAsTextFile('out')",
    apply: (state) => !state.isSaved && (state.isSaved = true),
  },
  append: {
    source: "await sc.fs.write('in.txt', (await sc.textFile('in.txt').first()) + '!')",
    apply: (state) => (state.text += '!'),
  },
  fail: { source: "total.add(1000); throw new Error('expected')", apply: () => false },
};
const REPORT = "[await xs.collect(), total.value, await sc.textFile('in.txt').first()]";
const SETUP = `<pre data-file="in.txt">text</pre>
  <pre data-setup>let xs = sc.parallelize([1, 2]); const total = sc.accumulator(0)</pre>`;
const INITIAL_OPERATIONS = ['map', 'save', 'append', 'accumulate'];
const getSource = (operation) => `${OPERATIONS[operation].source}; ${REPORT}`;

/** Returns the result of `run()` for the last of `operations`, when they run from the top. */
function getExpectedResult(operations) {
  const state = { records: [1, 2], total: 0, text: 'text', isSaved: false };
  const failedIndex = operations.findIndex((operation) => OPERATIONS[operation].apply(state) === false);
  if (failedIndex < 0) return { value: [state.records, state.total, state.text] };
  const isOwnFailure = failedIndex === operations.length - 1;
  const pattern = isOwnFailure ? '^(expected|Cannot save)' : `^Earlier snippet ${failedIndex + 1} `;
  return { message: expect.stringMatching(pattern) };
}

const commandArbitrary = fc.record({
  action: fc.constantFrom('run', 'run', 'run', 'edit', 'edit', 'reset', 'stop'),
  index: fc.nat(INITIAL_OPERATIONS.length - 1),
  operation: fc.constantFrom(...Object.keys(OPERATIONS)),
  stopDelayMs: fc.nat(150),
});

test('random sequences of edit, run, fail, Stop and Reset match a top-to-bottom model', async () => {
  const property = fc.asyncProperty(
    fc.array(commandArbitrary, { minLength: 14, maxLength: 14 }),
    async (commands) => {
      const operations = [...INITIAL_OPERATIONS];
      const [page, ...snippets] = await openSnippets(
        operations.map((operation, index) =>
          createLinkedSnippet(getSource(operation), '', index === 0 ? SETUP : ''),
        ),
      );
      const getPrefix = (index) => operations.slice(0, index + 1);
      /** For each snippet with an output, the operations from which it was computed. */
      const outputPrefixes = operations.map(() => undefined);

      for (const { action, index, operation, stopDelayMs } of commands) {
        const target = snippets[index];
        if (action === 'edit') {
          await focusEditor(target);
          await target.editor.fill(getSource((operations[index] = operation)));
        } else if (action === 'reset') {
          await target.element.evaluate((host) => host.reset());
          operations[index] = INITIAL_OPERATIONS[index];
          outputPrefixes[index] = undefined;
        } else {
          if (action === 'stop')
            await target.element.evaluate(async (host, delayMs) => {
              const run = host.run().catch(() => {});
              await new Promise((resolve) => setTimeout(resolve, delayMs));
              host.stop();
              await run;
            }, stopDelayMs);
          expect(await target.run()).toMatchObject(getExpectedResult(getPrefix(index)));
          outputPrefixes[index] = getPrefix(index);
        }
        await expect
          .poll(() => getOutdatedFlags(page), { timeout: 10_000 })
          .toEqual(
            outputPrefixes.map(
              (prefix, i) => prefix !== undefined && String(prefix) !== String(getPrefix(i)),
            ),
          );
      }
      await page.close();
    },
  );
  const { VITE_RUNS = 1, VITE_SEED = 1 } = process.env;
  await fc.assert(property, { seed: Number(VITE_SEED), numRuns: 3 * Number(VITE_RUNS), endOnFailure: true });
});
