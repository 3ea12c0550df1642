// Times workloads.py in Kindling, without and with tracing, and in real PySpark on local[2].
import { readFileSync } from 'node:fs';
import { runSparkSubmit } from '../python/spark-submit.js';
import { summarizeRuns } from './measure.js';

const WORKLOADS = new URL('workloads.py', import.meta.url);

/** Parses the program's `output` into a summary for each workload. */
function parseSummaries(output) {
  const runs = {};
  for (const [, name, value, ms] of output.matchAll(/RESULT (\w+) (\d+) ([\d.]+)/g))
    (runs[name] ??= []).push({ value, ms: Number(ms) });
  return Object.fromEntries(
    Object.entries(runs).map(([name, workloadRuns]) => [name, summarizeRuns(workloadRuns)]),
  );
}

/** Runs in the page. Returns the output of an untraced and of a traced context, whose runs alternate. */
async function runWorkloads({ packageUrl, dataUrl, context, source, runs }) {
  const { SparkContext } = await import(`${packageUrl}/index.js`);
  const { ProgramScope, runProgram } = await import(`${packageUrl}/program.js`);
  const words = await (await fetch(`${dataUrl}/words.txt`)).blob();
  const engines = [];
  let names;
  for (const trace of [false, true]) {
    const sc = new SparkContext({ ...context, trace, pyodideUrl: '/node_modules/pyodide' });
    await sc.fs.write('words.txt', words);
    const options = { sc, scope: new ProgramScope(), language: 'python' };
    names = (await runProgram(`${source}\n[workload.__name__ for workload in WORKLOADS]`, options)).value;
    engines.push({ options, lines: [] });
  }
  for (const name of names) {
    for (let round = 0; round < runs; round++) {
      for (const { options, lines } of engines)
        lines.push(...(await runProgram(`time_workload(${name})`, options)).output);
    }
  }
  return engines.map(({ lines }) => lines.join('\n'));
}

/** Returns a summary for each workload, which has that of the traced runs as `traced`. */
export async function timeInKindling({ browser, pageUrl, settings, runs }) {
  const page = await browser.newPage();
  await page.goto(pageUrl);
  const source = readFileSync(WORKLOADS, 'utf8');
  const outputs = await page.evaluate(runWorkloads, { ...settings, source, runs });
  const [untraced, traced] = outputs.map(parseSummaries);
  for (const [name, summary] of Object.entries(untraced)) summary.traced = traced[name];
  return untraced;
}

export const timeInPySpark = (dataDirectory) => parseSummaries(runSparkSubmit(WORKLOADS, [], dataDirectory));

/** Prints milliseconds, and fails if any results differ. */
export function reportPython(kindling, pyspark) {
  const rows = Object.entries(kindling).map(([name, kindlingSummary]) => {
    const pysparkSummary = pyspark?.[name];
    const { first, warm, values, traced } = kindlingSummary;
    if (new Set([...values, ...traced.values, ...(pysparkSummary?.values ?? [])]).size > 1) {
      console.error(`FAILED ${name}: the results differ`);
      process.exitCode = 1;
    }
    const peer = pysparkSummary && {
      'PySpark first': Math.round(pysparkSummary.first),
      'PySpark warm': Math.round(pysparkSummary.warm),
      'speed-up': Number((pysparkSummary.warm / warm).toFixed(2)),
    };
    return [
      name,
      {
        first: Math.round(first),
        warm: Number(warm.toFixed(1)),
        'traced / warm': Number((traced.warm / warm).toFixed(2)),
        ...peer,
      },
    ];
  });
  console.table(Object.fromEntries(rows));
}
