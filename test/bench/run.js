// The benchmark's command line. `npm run bench -- --help` lists the options.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'vite';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';
import { measureEntrySize } from './entry-size.js';
import { timeInterleaved, timeStarts } from './measure.js';
import { profileTask } from './profile.js';
import { reportPython, timeInKindling, timeInPySpark } from './python.js';
import {
  describeMismatch,
  printAblations,
  printSweep,
  printTargets,
  printTimes,
  formatProgressLine,
} from './report.js';
import { runSpark } from './spark.js';
import * as ablations from './suites/ablations.js';
import * as course from './suites/course.js';
import * as pipelines from './suites/pipelines.js';
import * as sweep from './suites/sweep.js';
import * as workloads from './suites/workloads.js';

const USAGE = `Usage: npm run bench -- [options]

With no options: the eight workloads, the six course jobs and the start, beside
plain JavaScript and DuckDB-Wasm.

  --pipelines      add everyday text, string-key, tuple-key and object pipelines
  --scaling        add runs on one worker, and runs that spill
  --ablations      time a job on files with and without each optimization instead
  --sweep          run every operator over five kinds of data at two sizes instead (long)
  --only a,b       only these: cases, suites or "start". With --sweep, any parts of a
                   name, such as join, string/large or sortBy/tuple/small
  --spark          add JVM Spark; spark-shell must be on the PATH
  --python         time the Python workloads instead, beside PySpark; spark-submit must be on
                   the PATH, unless --no-peers is given
  --firefox        run in Firefox
  --no-peers       time Kindling alone
  --no-build       use the benchmark's last build of the package
  --profile name   print a CPU profile of one case's warm runs, on an unminified build
  --first          with --profile, profile the first traced run instead
  --context json   options for the SparkContext, such as '{"workers":1}'
  --runs n         runs of each case (5; 3 in the sweep). The later half gives the warm time
  --pages n        new pages for each engine and case (3; 1 in the sweep). Times are medians
  --scale x        multiply the size of the data files, the pipelines and the sweep (1)`;

const SUITES = { ablations, workloads, course, pipelines, sweep };
const SPILL_OPTIONS = { memoryBytes: 100_000 };
const CPU_BOUND = ['numbers', 'logs'];
const SHUFFLE_BOUND = ['wordcount', 'reduce', 'sort', 'join'];

function exitWithUsage(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  const flags = [
    'ablations',
    'pipelines',
    'scaling',
    'first',
    'sweep',
    'spark',
    'python',
    'firefox',
    'no-peers',
    'no-build',
    'help',
  ];
  const stringOptions = ['only', 'profile', 'context', 'runs', 'pages', 'scale'];
  const options = Object.fromEntries([
    ...flags.map((name) => [name, { type: 'boolean' }]),
    ...stringOptions.map((name) => [name, { type: 'string' }]),
  ]);
  const { values } = parseArgs({ options });
  const runs = Number(values.runs ?? (values.sweep ? 3 : 5));
  const scale = Number(values.scale ?? 1);
  const pages = Number(values.pages ?? (values.sweep ? 1 : 3));
  for (const [name, count] of Object.entries({ runs, pages })) {
    if (!Number.isInteger(count) || count < 1)
      throw new Error(`--${name} is "${values[name]}", expected a positive integer.`);
  }
  if (!(scale > 0)) throw new Error(`--scale is "${values.scale}", expected a positive number.`);
  if (values.profile && values.firefox) throw new Error('--profile requires Chromium; omit --firefox.');
  return {
    ...values,
    runs,
    pages,
    scale,
    only: values.only?.split(','),
    context: JSON.parse(values.context ?? '{}'),
  };
}

/** The cases to run, each with its `suite`. The startup case has no suite. */
function chooseCases(options) {
  const getSuiteCases = (suite) =>
    SUITES[suite].getCases(options.scale).map((benchmarkCase) => ({ ...benchmarkCase, suite }));
  const defaultCases = [
    ...getSuiteCases('workloads'),
    ...getSuiteCases('course'),
    { name: 'start' },
    ...getSuiteCases('pipelines'),
  ];
  if (options.profile) {
    const profiledCase = [...defaultCases, ...getSuiteCases('sweep')].find(
      ({ name, suite }) => suite && name === options.profile,
    );
    return [profiledCase ?? exitWithUsage(`No case is named "${options.profile}".`)];
  }
  const onlySuite = ['sweep', 'ablations'].find((suite) => options[suite]);
  const candidates = onlySuite ? getSuiteCases(onlySuite) : defaultCases;
  if (!options.only) return candidates.filter(({ suite }) => options.pipelines || suite !== 'pipelines');
  const matchesFilter = ({ name, suite }, filter) => filter === suite || `/${name}/`.includes(`/${filter}/`);
  const unknown = options.only.find(
    (filter) => !candidates.some((benchmarkCase) => matchesFilter(benchmarkCase, filter)),
  );
  if (unknown !== undefined) exitWithUsage(`No case is named "${unknown}".`);
  return candidates.filter((benchmarkCase) =>
    options.only.some((filter) => matchesFilter(benchmarkCase, filter)),
  );
}

/** Returns the tasks for a case, keyed by their label in the report. */
function createTasks({ suite, name, plain, sql, spills }, options) {
  const createTask = (engine, context) => ({ engine, suite, name, context });
  if (suite === 'ablations') {
    return {
      kindling: createTask('kindling'),
      disabled: createTask('kindling', { disabledOptimizations: [name] }),
    };
  }
  return {
    kindling: createTask('kindling', spills && SPILL_OPTIONS),
    ...(suite !== 'sweep' && { traced: createTask('kindling', { trace: true }) }),
    ...(!options['no-peers'] && {
      ...(plain && { plain: createTask('plain') }),
      ...(sql && { duckdb: createTask('duckdb') }),
    }),
    ...(options.scaling && {
      ...(CPU_BOUND.includes(name) && { oneWorker: createTask('kindling', { workers: 1 }) }),
      ...(SHUFFLE_BOUND.includes(name) && { spilled: createTask('kindling', SPILL_OPTIONS) }),
    }),
  };
}

/** Times every case. One that throws goes to `failures`, and the rest still run. */
async function measureAll(bench, cases, options, failures) {
  const results = [];
  for (const benchmarkCase of cases) {
    try {
      const times = benchmarkCase.suite
        ? await timeInterleaved(bench, createTasks(benchmarkCase, options))
        : await timeStarts(bench, options['no-peers'] ? ['kindling'] : ['kindling', 'duckdb']);
      results.push({ name: benchmarkCase.name, suite: benchmarkCase.suite, times });
      console.log(formatProgressLine(results.at(-1)));
    } catch (error) {
      failures.push(`${benchmarkCase.name}: ${error.message}`);
      console.log(`${benchmarkCase.name}: failed`);
    }
  }
  return results;
}

/** Serves the project's directory, launches a browser and calls `callback`. */
async function withBench(options, settings, callback) {
  const server = await serveDirectory('.');
  const browser = await (options.firefox
    ? launchBrowser('firefox')
    : launchBrowser('chromium', { args: ['--js-flags=--expose-gc'] }));
  try {
    console.log(
      `${options.firefox ? 'Firefox' : 'Chromium'} ${browser.browser().version()}, ${availableParallelism()} cores of ${cpus()[0].model}`,
    );
    return await callback({
      browser,
      pageUrl: `${server.url}test/bench/page/index.html`,
      settings,
      runs: options.runs,
      pages: options.pages,
    });
  } finally {
    await browser.close();
    await server.close();
  }
}

async function main(options) {
  const cases = chooseCases(options);
  const dataDirectory = `.cache/bench/data-${options.scale}`;
  const packageDirectory = `.cache/bench/${options.profile ? 'profile' : 'package'}`;
  if (!['edges.txt', 'words.txt.gz'].every((file) => existsSync(`${dataDirectory}/${file}`))) {
    execFileSync(process.execPath, ['test/bench/generate-data.js', dataDirectory, String(options.scale)], {
      stdio: 'inherit',
    });
  }
  if (!options['no-build'] || !existsSync(packageDirectory)) {
    const unminified = options.profile && { minify: false, rolldownOptions: { output: { minify: false } } };
    await build({ mode: 'library', logLevel: 'warn', build: { outDir: packageDirectory, ...unminified } });
  }
  const settings = {
    packageUrl: `/${packageDirectory}`,
    dataUrl: `/${dataDirectory}`,
    scale: options.scale,
    // The default on the two cores that the targets are set for, and a match for Spark's local[2].
    context: { workers: 2, ...options.context },
  };
  if (options.python) {
    const kindling = await withBench(options, settings, timeInKindling);
    return reportPython(kindling, options['no-peers'] ? undefined : timeInPySpark(dataDirectory));
  }
  if (options.profile) {
    const { kindling, traced = kindling } = createTasks(cases[0], options);
    return withBench(options, settings, (bench) =>
      profileTask(bench, options.first ? traced : kindling, packageDirectory, options.first),
    );
  }

  const failures = [];
  const results = await withBench(options, settings, (bench) => measureAll(bench, cases, options, failures));
  const getSuiteResults = (suite) => results.filter((result) => result.suite === suite);
  if (options.spark && getSuiteResults('workloads').length > 0) {
    try {
      const spark = runSpark(
        getSuiteResults('workloads').map(({ name }) => name),
        resolve(dataDirectory),
      );
      for (const { name, times } of getSuiteResults('workloads')) times.spark = spark[name];
    } catch (error) {
      failures.push(error.message);
    }
  }

  if (options.sweep) printSweep(results);
  else if (options.ablations) printAblations(results);
  else {
    printTimes('Times', results);
    printTargets({
      workloads: getSuiteResults('workloads'),
      course: getSuiteResults('course'),
      pipelines: getSuiteResults('pipelines'),
      start: getSuiteResults(undefined),
      entryBytes: measureEntrySize(packageDirectory),
    });
  }
  failures.push(
    ...results.filter(describeMismatch).map((result) => `${result.name}: ${describeMismatch(result)}`),
  );
  for (const failure of failures) console.error(`\nFAILED ${failure}`);
  if (failures.length > 0) process.exitCode = 1;
}

process.chdir(resolve(import.meta.dirname, '../..'));
let options;
try {
  options = readOptions();
} catch (error) {
  exitWithUsage(error.message);
}
if (options.help) console.log(USAGE);
else await main(options);
