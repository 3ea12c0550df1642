// Times engines against each other. Each gets a new tab for each case, so none inherits a heap or compiled code.
import { setTimeout as sleep } from 'node:timers/promises';

const computeMedian = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Opens a tab and prepares `task`; see `prepare` in page/engines.js. */
export async function openTab({ browser, pageUrl, settings }, task) {
  const page = await browser.newPage();
  const callPage = (name, argument) =>
    page.evaluate(([name, argument]) => window.bench[name](argument), [name, argument]);
  const close = () => callPage('finish').finally(() => page.close());
  try {
    await page.goto(pageUrl);
    await callPage('prepare', { ...settings, ...task, context: { ...settings.context, ...task.context } });
  } catch (error) {
    await page.close();
    throw error;
  }
  return { page, run: (options) => callPage('run', options), close };
}

/** Returns `{ first, warm, values }`. Each time is a median over `tabs`, which holds the runs of each tab. */
export const summarizeRuns = (...tabs) => ({
  first: computeMedian(tabs.map((runs) => runs[0].ms)),
  warm: computeMedian(tabs.flatMap((runs) => runs.slice(runs.length >> 1).map(({ ms }) => ms))),
  values: tabs.flat().map(({ value }) => value),
});

/** Runs each of `tasks` in a new tab, round-robin, `bench.runs` times. Returns the runs of each. */
async function runInNewTabs(bench, tasks) {
  const engines = [];
  try {
    for (const task of tasks) engines.push({ tab: await openTab(bench, task), runs: [] });
    // Chromium continues to initialize a new tab in the background, on one core.
    await sleep(1000);
    for (let round = 0; round < bench.runs; round++) {
      for (const { tab, runs } of engines) {
        runs.push(await tab.run());
        // Lets background compilation and garbage collection finish before the next engine is timed.
        await sleep(Math.min(runs.at(-1).ms / 4, 200));
      }
    }
  } finally {
    for (const { tab } of engines) await tab.close();
  }
  return engines.map(({ runs }) => runs);
}

/** Times each of `tasks` (label to task) in `bench.pages` new tabs. Returns a summary for each label. */
export async function timeInterleaved(bench, tasks) {
  const rounds = [];
  for (let round = 0; round < bench.pages; round++)
    rounds.push(await runInNewTabs(bench, Object.values(tasks)));
  return Object.fromEntries(
    Object.keys(tasks).map((label, index) => [label, summarizeRuns(...rounds.map((runs) => runs[index]))]),
  );
}

/** Times each engine's start in a new tab each time. Returns a summary for each engine. */
export async function timeStarts(bench, engines) {
  const runs = Object.fromEntries(engines.map((engine) => [engine, []]));
  for (let round = 0; round < bench.runs; round++) {
    for (const engine of engines) {
      const tab = await openTab(bench, { engine });
      await sleep(300);
      runs[engine].push(await tab.run().finally(tab.close));
    }
  }
  return Object.fromEntries(engines.map((engine) => [engine, summarizeRuns(runs[engine])]));
}
