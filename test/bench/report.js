// Prints results. A result is `{ name, times }`, with a summary from measure.js in `times` for each engine that ran.
// A ratio is the peer's time over Kindling's, so higher is better.
import { MAX_ENTRY_BYTES } from './entry-size.js';

/** The resolution of `performance.now()`. */
const CLOCK_RESOLUTION_MS = 0.1;

const formatMs = (time) => (time === undefined ? '' : time.toFixed(time < 10 ? 1 : 0));
const formatRatio = (ratio) => (ratio === undefined ? '' : `${ratio.toFixed(ratio < 0.1 ? 3 : 2)}x`);
const computeGeometricMean = (numbers) =>
  Math.exp(numbers.reduce((sum, x) => sum + Math.log(x), 0) / numbers.length);
const formatFirstAndWarm = (summary) =>
  summary ? `${formatMs(summary.first)} / ${formatMs(summary.warm)}` : '';

/** The warm time of the fastest of `labels` over Kindling's, if any of them ran. */
function computeSpeedup({ times }, ...labels) {
  const peers = labels.filter((label) => times[label]).map((label) => times[label].warm);
  return peers.length > 0
    ? Math.max(Math.min(...peers), CLOCK_RESOLUTION_MS) / times.kindling.warm
    : undefined;
}

/** The first run of the faster browser peer over Kindling's first traced run. */
function computeFirstRunSpeedup({ times: { plain, duckdb, traced } }) {
  const peers = [plain, duckdb].filter(Boolean).map(({ first }) => first);
  return traced && peers.length > 0 ? Math.min(...peers) / traced.first : undefined;
}

export function printTable(title, rows) {
  const columns = rows[0]
    .map((_, column) => column)
    .filter((column) => rows.slice(1).some((row) => row[column]));
  const widths = columns.map((column) => Math.max(...rows.map((row) => row[column].length)));
  console.log(`\n${title}`);
  for (const row of rows) {
    const cells = columns.map((column, i) => row[column][i === 0 ? 'padEnd' : 'padStart'](widths[i]));
    console.log(`  ${cells.join('   ')}`);
  }
}

export const formatProgressLine = ({ name, times }) =>
  `${name}: ${Object.entries(times)
    .map(([label, summary]) => `${label} ${formatFirstAndWarm(summary)}`)
    .join(', ')}`;

/** Describes each engine's values, or returns undefined if all runs returned the same value. */
export function describeMismatch({ times }) {
  const values = Object.entries(times).map(([label, summary]) => [label, [...new Set(summary.values)]]);
  if (new Set(values.flatMap(([, distinctValues]) => distinctValues)).size === 1) return undefined;
  return `values differ: ${values.map(([label, distinctValues]) => `${label} returned ${distinctValues.join(' and ').slice(0, 200)}`).join('; ')}`;
}

export function printTimes(title, results) {
  if (results.length === 0) return;
  const labels = {
    kindling: 'Kindling',
    traced: 'Traced',
    plain: 'Plain JS',
    duckdb: 'DuckDB-Wasm',
    spark: 'JVM Spark',
    oneWorker: 'One worker',
    spilled: 'Spilled',
  };
  printTable(`${title} (ms, first / warm)`, [
    ['', 'Value', ...Object.values(labels), 'First traced', 'Warm', 'vs Spark'],
    ...results.map((result) => [
      result.name,
      String(result.times.kindling.values[0]).slice(0, 14),
      ...Object.keys(labels).map((label) => formatFirstAndWarm(result.times[label])),
      formatRatio(computeFirstRunSpeedup(result)),
      formatRatio(computeSpeedup(result, 'plain', 'duckdb')),
      formatRatio(computeSpeedup(result, 'spark')),
    ]),
  ]);
}

export function printAblations(results) {
  printTable('Time without each optimization over time with it', [
    ['', 'First', 'Warm'],
    ...results.map(({ name, times: { kindling, disabled } }) => [
      name,
      ...['first', 'warm'].map((run) => formatRatio(disabled[run] / kindling[run])),
    ]),
  ]);
}

export function printSweep(results) {
  for (const size of ['small', 'large']) {
    const ofSize = results.filter(({ name }) => name.endsWith(size));
    printTimes(
      `Sweep, ${size}, worst last`,
      ofSize.toSorted((a, b) => computeSpeedup(b, 'plain') - computeSpeedup(a, 'plain')),
    );
  }
}

/** Prints each target for which there are results. */
export function printTargets({ workloads, course, pipelines, start, entryBytes }) {
  const rows = [];
  const add = (measure, measured, target, met) =>
    rows.push([measure, measured, target, met ? 'met' : 'MISSED']);
  const computeRatios = (results, computeRatio) =>
    results.map((result) => [result.name, computeRatio(result)]).filter(([, value]) => value !== undefined);
  const ratios = (results, ...labels) =>
    computeRatios(results, (result) => computeSpeedup(result, ...labels));

  function addSpeedUp(measure, named, mean, floor) {
    if (named.length === 0) return;
    const average = computeGeometricMean(named.map(([, value]) => value));
    const [worstName, worst] = named.toSorted((a, b) => a[1] - b[1])[0];
    add(
      `${measure}: geometric mean of ${named.length}`,
      formatRatio(average),
      `>= ${mean}x`,
      average >= mean,
    );
    add(`${measure}: worst (${worstName})`, formatRatio(worst), `>= ${floor}x`, worst >= floor);
  }

  addSpeedUp('Workloads, first traced run', computeRatios(workloads, computeFirstRunSpeedup), 2, 1);
  addSpeedUp('Course jobs, first traced run', computeRatios(course, computeFirstRunSpeedup), 2, 1);
  addSpeedUp('Workloads, warm', ratios(workloads, 'plain', 'duckdb'), 3, 1);
  addSpeedUp('Course jobs, warm', ratios(course, 'plain', 'duckdb'), 2, 1);
  const tracingCosts = ratios([...workloads, ...course], 'traced').map(([, value]) => value);
  if (tracingCosts.length > 0) {
    const cost = computeGeometricMean(tracingCosts);
    add(
      `Traced time over untraced: geometric mean of ${tracingCosts.length}`,
      formatRatio(cost),
      '<= 1.1x',
      cost <= 1.1,
    );
  }
  addSpeedUp('Workloads vs JVM Spark', ratios(workloads, 'spark'), 10, 2);
  addSpeedUp('Pipelines vs plain JS', ratios(pipelines, 'plain'), 2, 1);
  for (const [name, value] of ratios(workloads, 'oneWorker')) {
    add(`Two workers vs one (${name})`, formatRatio(value), '>= 1.7x', value >= 1.7);
  }
  for (const [name, value] of ratios(workloads, 'spilled')) {
    add(`Spilled time over in-memory time (${name})`, formatRatio(value), '<= 3x', value <= 3);
  }
  for (const [, value] of ratios(start, 'duckdb'))
    add("Start vs DuckDB-Wasm's", formatRatio(value), '>= 10x', value >= 10);
  add(
    'Entry with its worker, gzipped',
    `${(entryBytes / 1000).toFixed(1)} kB`,
    `<= ${MAX_ENTRY_BYTES / 1000} kB`,
    entryBytes <= MAX_ENTRY_BYTES,
  );
  printTable('Targets', [['', 'Measured', 'Target', ''], ...rows]);
}
