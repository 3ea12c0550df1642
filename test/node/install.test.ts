// The package as a user gets it: installed in a new app outside the checkout, and run in a browser.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createServer } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { copyCheckout, runCommand, getToolCommand } from '../setup/checkout.js';
import { launchBrowser } from '../setup/launch-browser.js';
import { serveDirectory } from '../setup/serve-directory.js';
import { getTarballPath } from '../setup/shared-builds.js';
import { createAppSource, EXPECTED } from './package-app.ts';

const DIST = '/node_modules/kindling-rdd/dist';
const APP_SOURCE = createAppSource('kindling-rdd', 'kindling-rdd/program');

const temporaryDirectory = realpathSync(mkdtempSync(join(tmpdir(), 'kindling-install-')));
let browser;

function createGitRepository() {
  const repository = copyCheckout(join(temporaryDirectory, 'repository'));
  const settings = '-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false';
  runCommand(`git init && git add --all && git ${settings} commit --message test`, repository);
  return `git+${pathToFileURL(repository)}`;
}

function installPackage(app, specifier) {
  mkdirSync(app);
  writeFileSync(join(app, 'package.json'), '{ "type": "module" }');
  runCommand(`npm install --prefer-offline --no-audit --no-fund ${JSON.stringify(specifier)}`, app);
  symlinkSync(resolve('node_modules/vite'), join(app, 'node_modules/vite'), 'junction');
}

/** Writes a page whose module script is `source` into the new `directory`, and returns `directory`. */
function writePage(directory, source, attributes = 'type="module" src="./main.js"') {
  mkdirSync(directory);
  writeFileSync(join(directory, 'index.html'), `<!doctype html><script ${attributes}></script>`);
  writeFileSync(join(directory, 'main.js'), source);
  return directory;
}

async function readPageResult(url) {
  const page = await browser.newPage();
  try {
    await page.goto(url);
    return await page.evaluate(() => globalThis.result);
  } finally {
    await page.close();
  }
}

async function serveAndReadResult(directory, path = '', headers = {}) {
  const server = await serveDirectory(directory, headers);
  onTestFinished(server.close);
  return readPageResult(server.url + path);
}

beforeAll(async () => {
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  rmSync(temporaryDirectory, { recursive: true, force: true });
});

describe.each([
  ['tarball', getTarballPath],
  ['git', createGitRepository],
])('installed from %s, it counts words', (method, specifier) => {
  const app = join(temporaryDirectory, method);
  beforeAll(() => installPackage(app, specifier()));

  test("under Vite's dev server", async () => {
    const root = writePage(join(app, 'vite-dev'), APP_SOURCE);
    const server = await createServer({ root, logLevel: 'warn', server: { host: '127.0.0.1', port: 0 } });
    onTestFinished(() => server.close());
    await server.listen();
    expect(await readPageResult(server.resolvedUrls.local[0])).toEqual(EXPECTED);
  });

  test("in Vite's minified build, with no configuration", async () => {
    const directory = writePage(join(app, 'vite-build'), APP_SOURCE);
    runCommand(`${getToolCommand('vite')} build`, directory);
    expect(await serveAndReadResult(join(directory, 'dist'))).toEqual(EXPECTED);
  });

  test("in webpack's minified build, with no warning", async () => {
    // webpack emits a classic script, which locates its chunks through `document.currentScript`.
    const context = writePage(join(app, 'webpack'), APP_SOURCE, 'defer src="./dist/main.js"');
    const config = { context, mode: 'production', entry: './main.js', performance: false };
    const stats = await new Promise((resolveStats, reject) => {
      webpack({ ...config, output: { path: join(context, 'dist') } }, (error, result) =>
        error ? reject(error) : resolveStats(result),
      );
    });
    expect(stats.toJson('errors-warnings')).toMatchObject({ errors: [], warnings: [] });
    expect(await serveAndReadResult(context)).toEqual(EXPECTED);
  });

  test('from a plain module script, under the smallest policy', async () => {
    writePage(join(app, 'plain'), createAppSource(`${DIST}/index.js`, `${DIST}/program.js`));
    const policy = "default-src 'none'; script-src 'self' 'unsafe-eval'; worker-src blob:";
    expect(await serveAndReadResult(app, 'plain/', { 'Content-Security-Policy': policy })).toEqual(EXPECTED);
  });
});

describe('an app that has Vite 5 and another Pyodide', () => {
  const app = join(temporaryDirectory, 'older-peers');

  function packStubPackage(name, version, source) {
    const directory = join(temporaryDirectory, `stub-${name}`);
    mkdirSync(directory);
    writeFileSync(
      join(directory, 'package.json'),
      JSON.stringify({ name, version, type: 'module', main: 'index.js' }),
    );
    writeFileSync(join(directory, 'index.js'), source);
    runCommand('npm pack', directory);
    return `file:${join(directory, `${name}-${version}.tgz`)}`;
  }

  test('installs the package, and only the Vite plugin reports the version', () => {
    const dependencies = {
      vite: packStubPackage('vite', '5.4.0', "export const version = '5.4.0', createFilter = () => {};"),
      pyodide: packStubPackage('pyodide', '0.29.0', ''),
    };
    mkdirSync(app);
    writeFileSync(join(app, 'package.json'), JSON.stringify({ type: 'module', dependencies }));
    runCommand(`npm install --prefer-offline --no-audit --no-fund ${JSON.stringify(getTarballPath())}`, app);
    writeFileSync(
      join(app, 'library.js'),
      "import { SparkContext } from 'kindling-rdd'; console.log(typeof SparkContext);",
    );
    expect(runCommand('node library.js', app)).toContain('function');
    writeFileSync(join(app, 'plugin.js'), "import kindling from 'kindling-rdd/vite'; kindling();");
    expect(() => runCommand('node plugin.js', app)).toThrow(
      'requires Vite 6 or later, but this app has Vite 5.4.0',
    );
  });
});

describe('an app', () => {
  const app = join(temporaryDirectory, 'app');
  beforeAll(() => installPackage(app, getTarballPath()));

  test('has its variables captured by the Vite plugin in a minified build', async () => {
    const directory = writePage(
      join(app, 'with-plugin'),
      `import { SparkContext } from 'kindling-rdd';
      const scale = (factor) => new SparkContext().parallelize([1, 2]).map((x) => x * factor).collect();
      globalThis.result = scale(Number(location.search.slice(1)));`,
    );
    writeFileSync(
      join(directory, 'vite.config.js'),
      "import kindling from 'kindling-rdd/vite'; export default { plugins: [kindling()] };",
    );
    runCommand(`${getToolCommand('vite')} build`, directory);
    expect(await serveAndReadResult(join(directory, 'dist'), '?7')).toEqual([7, 14]);
  });

  test("runs jobs in worker.js when its page's policy forbids Blob workers and eval", async () => {
    const directory = writePage(
      join(app, 'strict'),
      `import { SparkContext } from '${DIST}/index.js';
      globalThis.result = new SparkContext({ workerUrl: '${DIST}/worker.js' }).range(3).map((x) => x * x).collect();`,
    );
    writeFileSync(
      join(directory, 'index.html'),
      `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'self'">
      <script type="module" src="./main.js"></script>`,
    );
    expect(await serveAndReadResult(app, 'strict/')).toEqual([0, 1, 4]);
  });

  test('can import every entry on a server', () => {
    writeFileSync(
      join(app, 'server.js'),
      `for (const entry of ['', '/program', '/embed', '/vite']) console.log(Object.keys(await import('kindling-rdd' + entry)));`,
    );
    expect(runCommand('node server.js', app)).toMatch(/SparkContext.*runProgram.*default/s);
  });

  test.each([
    ['bundler', 'esnext'],
    ['node16', 'node16'],
  ])('finds the declarations under %s', (resolution, module) => {
    writeFileSync(
      join(app, 'types.ts'),
      `import { SparkContext } from 'kindling-rdd';
      import { runProgram } from 'kindling-rdd/program';
      import kindling from 'kindling-rdd/vite';
      const sc = new SparkContext();
      const pairs = sc.textFile('a').map((word) => [word, 1]).reduceByKey((a, b) => a + b);
      export const counts: [string, number][] = await pairs.collect();
      // @ts-expect-error: were the types lost, this would pass.
      export const lines: number[] = await sc.textFile('a').collect();
      export const output: string[] = (await runProgram('1', { sc })).output;
      export const plugins: import('vite').PluginOption[] = [kindling()];`,
    );
    const flags = `--noEmit --strict --target esnext --module ${module} --moduleResolution ${resolution}`;
    expect(() => runCommand(`${getToolCommand('tsc')} ${flags} types.ts`, app)).not.toThrow();
  });
});
