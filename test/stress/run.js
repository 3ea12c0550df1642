// Runs a gigabyte through each wide operator and the file store, in a small heap. See docs/guarantees.md.
import { copyFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { buildPackage } from '../setup/build-package.js';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';

const CASES = ['sortByKey', 'groupByKey', 'reduceByKey', 'join', 'file'];
const USAGE = `Usage: npm run stress -- [options]

  --only a,b   only these of ${CASES.join(', ')}
  --scale x    the size in gigabytes (1)
  --budget n   memoryBytes, in megabytes (64)`;

const WORKERS = 2;
const HEAP_MEGABYTES = 512;
const MAX_TASK_MS = 100;
/** How much longer ten times the data may take, once both sizes spill. */
const MAX_RATIO = 12;

function readOptions() {
  try {
    const { values } = parseArgs({
      options: Object.fromEntries(['only', 'scale', 'budget'].map((name) => [name, { type: 'string' }])),
    });
    const [names, scale] = [values.only?.split(',') ?? CASES, Number(values.scale ?? 1)];
    const unknown = names.find((name) => !CASES.includes(name));
    if (unknown !== undefined) throw new Error(`There is no case "${unknown}".`);
    if (!(scale >= 0.001 && scale <= 8))
      throw new Error(`--scale is "${values.scale}", expected 0.001 to 8.`);
    const memoryBytes = Number(values.budget ?? 64) * 1e6;
    if (!(memoryBytes > 0)) throw new Error(`--budget is "${values.budget}", expected a positive number.`);
    return { names, bytes: scale * 1e9, memoryBytes };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

/** Each run has a new browser and profile, so that none inherits a heap or includes another's cleanup time. */
async function measureCase(url, name, bytes) {
  const browser = await launchBrowser('chromium', {
    args: [`--js-flags=--max-old-space-size=${HEAP_MEGABYTES}`],
  });
  try {
    const page = await browser.newPage();
    await page.goto(url);
    return await page.evaluate(
      async (parameters) => (await import('./cases.js')).run(...parameters),
      [name, bytes, { workers: WORKERS, memoryBytes }],
    );
  } finally {
    await browser.close();
  }
}

/** Prints the measurements of case `name`, and returns its failure messages. */
async function runCase(url, name, bytes) {
  const runs = [await measureCase(url, name, bytes / 10), await measureCase(url, name, bytes)];
  const [smallRun, fullRun] = runs;
  const ratio = fullRun.seconds / smallRun.seconds;
  const longestTaskMs = Math.max(smallRun.longestTaskMs, fullRun.longestTaskMs);
  const formatRun = (run) => `${run.seconds.toFixed(1)} s, ${Math.round(run.spilledBytes / 1e6)} MB spilled`;
  console.log(
    `${name.padEnd(12)} ${formatRun(fullRun)}; a tenth: ${formatRun(smallRun)}; ${ratio.toFixed(1)} times as long; ` +
      `longest task on the page ${longestTaskMs ? Math.round(longestTaskMs) : 'under 50'} ms`,
  );

  const failures = runs
    .filter(({ actual, expected }) => !isDeepStrictEqual(actual, expected))
    .map(
      ({ actual, expected }) => `returned ${JSON.stringify(actual)}, expected ${JSON.stringify(expected)}`,
    );
  if (longestTaskMs > MAX_TASK_MS) failures.push(`a task on the page exceeded ${MAX_TASK_MS} ms`);
  if (smallRun.spilledBytes > 0 && ratio > MAX_RATIO)
    failures.push(`ten times the data took over ${MAX_RATIO} times as long`);
  return failures;
}

const { names, bytes, memoryBytes } = readOptions();
const builtPackage = await buildPackage();
copyFileSync(new URL('cases.js', import.meta.url), join(builtPackage.directory, 'cases.js'));
const server = await serveDirectory(builtPackage.directory);
console.log(
  `${bytes / 1e6} MB, a budget of ${memoryBytes / 1e6} MB, a heap of ${HEAP_MEGABYTES} MB, ` +
    `${WORKERS} workers, ${availableParallelism()} cores of ${cpus()[0].model}`,
);
for (const name of names) {
  for (const failure of await runCase(server.url, name, bytes).catch((error) => [error.message])) {
    console.error(`FAILED ${name}: ${failure}`);
    process.exitCode = 1;
  }
}
await server.close();
builtPackage.remove();
