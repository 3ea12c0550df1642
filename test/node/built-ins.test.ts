// The built package must not change the globals or the built-ins of the page that uses it.
import { symlinkSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';
import { getDistDirectory } from '../setup/shared-builds.js';

/** Sets `result` to the programs' values and to the names of the properties that were seen to change. */
const PAGE_SCRIPT = `
const getDescriptors = (object) => Object.getOwnPropertyDescriptors(object);
const owners = new Map([[globalThis, 'globalThis'], [Object.getPrototypeOf(Int8Array.prototype), 'TypedArray']]);
for (const [name, { value }] of Object.entries(getDescriptors(globalThis))) {
  if (Object(value) === value && !owners.has(value)) owners.set(value, name);
  if (typeof value === 'function' && value.prototype) owners.set(value.prototype, name + '.prototype');
}
const changedNames = new Set();
const baselines = [];
function recordChanges() {
  for (const [owner, before] of baselines) {
    const after = getDescriptors(owner);
    for (const key of new Set([...Reflect.ownKeys(before), ...Reflect.ownKeys(after)])) {
      if (['value', 'get', 'set'].some((field) => !Object.is(before[key]?.[field], after[key]?.[field])))
        changedNames.add(owners.get(owner) + '.' + String(key));
    }
  }
}
globalThis.result = Promise.resolve().then(async () => {
  for (const owner of owners.keys()) baselines.push([owner, getDescriptors(owner)]);
  const timer = setInterval(recordChanges, 100);
  const observer = new PerformanceObserver(recordChanges);
  observer.observe({ type: 'resource' });

  const { SparkContext } = await import('./dist/index.js');
  const { runProgram } = await import('./dist/program.js');
  await import('./dist/embed.js');
  const sc = new SparkContext({ workers: 1 });
  const programs = {
    typescript: 'const k: number = 2; console.log(k); await sc.range(3).map((x) => [0, x * k]).reduceByKey((a, b) => a + b).values().sum()',
    python: 'print(1); sc.range(3, numSlices=1).map(lambda x: x * 3).sum()',
  };
  const values = [];
  for (const [language, source] of Object.entries(programs))
    values.push((await runProgram(source, { sc, language, onOutput: recordChanges })).value);
  await sc.stop();
  document.body.innerHTML = '<kindling-playground views="flow"><pre>await sc.range(5).sum()</pre></kindling-playground>';
  values.push((await document.body.firstChild.run()).value);

  clearInterval(timer);
  recordChanges();
  return { values, changedNames: [...changedNames] };
});`;

/** Additions that replace nothing: the interpreter cache, CodeMirror's style counter, and a type annotation by Pyodide. */
const HARMLESS_ADDITIONS = ['globalThis.Symbol(kindling.python)', 'globalThis.Symbol(ͼ)', 'clearTimeout.sig'];

test('no global or built-in changes during or after a job, a program in each language and a snippet', async () => {
  const directory = mkdtempSync(join(tmpdir(), 'kindling-built-ins-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  symlinkSync(getDistDirectory(), join(directory, 'dist'), 'junction');
  symlinkSync(resolve('node_modules/pyodide'), join(directory, 'pyodide'), 'junction');
  writeFileSync(join(directory, 'page.js'), PAGE_SCRIPT);
  writeFileSync(
    join(directory, 'index.html'),
    '<!doctype html><script type="module" src="page.js"></script>',
  );
  const server = await serveDirectory(directory);
  onTestFinished(server.close);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());

  const page = await browser.newPage();
  await page.goto(server.url);
  const { values, changedNames } = await page.evaluate('result');
  expect(values).toEqual([6, 9, 10]);
  expect(changedNames.filter((name) => !HARMLESS_ADDITIONS.includes(name))).toEqual([]);
});
