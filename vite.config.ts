import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { playwright } from '@vitest/browser-playwright';
import { defineConfig, type ViteUserConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import manifest from './package.json' with { type: 'json' };
import { MINIMUM_BROWSER_VERSIONS } from './src/browser-support.ts';
import { OPTIMIZATIONS } from './src/plan/optimizations.ts';
import { type BrowserName, findBrowser, getLaunchOptions } from './tools/browsers/executables.ts';
import { createWebKitProvider } from './tools/browsers/webkit-provider.ts';
import { inlineBrowserCheck } from './tools/build/browser-check.ts';
import { bundleWorkers } from './tools/build/bundled-workers.ts';
import { EMBED_BUILDS } from './tools/build/embed-builds.ts';
import { hostPyodide } from './tools/build/hosted-pyodide.ts';
import { createOfflinePlugins } from './tools/build/offline-site.ts';
import { buildOneFile } from './tools/build/one-file.ts';
import { bundleRuntimeScripts } from './tools/build/runtime-scripts.ts';
import { serveReferenceModule } from './tools/reference/reference-module.ts';

const resolveFromRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Holds a dependency cache for each test project. Projects that share one overwrite each other's files. */
const TEST_CACHE_DIRECTORY = resolveFromRoot(`node_modules/.vite-${process.pid}`);
if (process.env.VITEST)
  process.once('exit', () => rmSync(TEST_CACHE_DIRECTORY, { recursive: true, force: true }));

const BROWSER_TESTS: Record<BrowserName, string[]> = {
  chromium: ['test/**/*.test.ts'],
  // The excluded files are slow, and check algorithms and lesson text rather than the use of the browser.
  firefox: [
    'test/**/*.test.ts',
    '!test/lessons/**',
    '!test/properties/{immutability,large-shuffles,provenance,scaling}.*',
  ],
  // The engine's tests. The views' tests need input events, Python needs JSPI, and the rest take too long.
  webkit: [
    'test/{api,closure,conformance,docs,optimizer,program,programs,runner}/**/*.test.ts',
    'test/faults/{storage,trash}.test.ts',
  ],
};

function createBrowserProject(
  browser: BrowserName,
  groupOrder: number,
  name: string = browser,
): TestProjectInlineConfiguration {
  return {
    extends: true,
    cacheDir: `${TEST_CACHE_DIRECTORY}/${name}`,
    optimizeDeps: { include: ['axe-core', 'fast-check'] },
    test: {
      include: BROWSER_TESTS[browser],
      exclude: ['test/node/**', 'test/bench/**', 'test/stress/**'],
      testTimeout: 60_000,
      api: { host: '127.0.0.1' },
      sequence: { groupOrder },
      browser: {
        enabled: true,
        headless: true,
        screenshotFailures: false,
        provider:
          browser === 'webkit'
            ? createWebKitProvider()
            : playwright({ launchOptions: getLaunchOptions(browser) }),
        instances: [{ browser, name }],
      },
    },
  };
}

/** The conformance and property suites on the general path alone. */
function createUnoptimizedProject(groupOrder: number): TestProjectInlineConfiguration {
  const project = createBrowserProject('chromium', groupOrder, 'unoptimized');
  const include = ['test/{conformance,properties}/**/*.test.ts'];
  return {
    ...project,
    test: { ...project.test, include, provide: { disabledOptimizations: OPTIMIZATIONS } },
  };
}

declare module 'vitest' {
  interface ProvidedContext {
    disabledOptimizations: typeof OPTIMIZATIONS;
  }
}

/** The engine's libraries that only the browser builds hold, so that an app need not install them. */
const BUNDLED_DEPENDENCIES = ['@sveltejs/acorn-typescript', 'comlink', 'idb-keyval', 'pako'];

const VIEW_DEPENDENCIES = [
  ...Object.keys(manifest.devDependencies).filter((name) => /^@(codemirror|lezer)\//.test(name)),
  'client-zip',
  'preact',
  'preact/hooks',
  'preact/jsx-runtime',
  'preact/jsx-dev-runtime',
];

/** They apply to CSS too. An older target would lower `light-dark()`, which then ignores the host page's `color-scheme`. */
const BUILD_TARGETS = Object.entries(MINIMUM_BROWSER_VERSIONS).map(
  ([name, version]) => name.toLowerCase() + version,
);

/** The parts of the package, by `vite build --mode`. Any other mode builds the site. */
const PACKAGE_BUILDS: Record<string, ViteUserConfig['build']> = {
  // One build for both browser entries, so that they share one copy of the engine. It goes first: it empties dist/.
  library: {
    lib: { entry: { index: 'src/index.ts', program: 'src/program/index.ts' }, formats: ['es'] },
    // Vite keeps a library's white space for a later bundler, but a plain module script has none.
    rolldownOptions: {
      output: {
        minify: true,
        chunkFileNames: 'chunks/[name]-[hash].js',
        // The task worker stays in the engine's chunk, so that the first job needs no further request.
        codeSplitting: { groups: [{ name: 'engine', test: /src[\\/]index\.ts$|task-worker\.ts\?worker/ }] },
      },
    },
  },
  // The script that the `workerUrl` option points to.
  worker: {
    emptyOutDir: false,
    lib: {
      entry: 'workers/task-worker.ts',
      formats: ['iife'],
      name: 'kindlingWorker',
      fileName: () => 'worker.js',
    },
  },
  plugin: { emptyOutDir: false, ssr: true, rolldownOptions: { input: { vite: 'src/vite/index.ts' } } },
  ...EMBED_BUILDS,
};

/** Where the builds that between them bundle every library list those libraries' licences. */
const LICENCE_FILES: Record<string, string> = {
  library: 'licences/library.md',
  worker: 'licences/worker.md',
  embed: 'licences/embed.md',
  production: 'licences.md',
};

export default defineConfig(({ mode }) => ({
  base: './',
  plugins: [
    bundleWorkers(),
    bundleRuntimeScripts(),
    inlineBrowserCheck(),
    serveReferenceModule(),
    hostPyodide(mode === 'production'),
    mode === 'production' && createOfflinePlugins(),
    mode === 'one-file' && buildOneFile(),
  ],
  resolve: {
    alias: [
      { find: /^kindling-rdd$/, replacement: resolveFromRoot('src/index.ts') },
      { find: /^kindling-rdd\/(\w+)$/, replacement: resolveFromRoot('src/$1/index.ts') },
    ],
  },
  // Only a classic Blob worker starts everywhere: from another origin, from file:// and in a sandboxed frame.
  worker: { format: 'iife' },
  // Vite finds what only a worker imports too late, and then reloads the page.
  optimizeDeps: {
    include: [...Object.keys(manifest.dependencies), ...BUNDLED_DEPENDENCIES, ...VIEW_DEPENDENCIES],
  },
  build: {
    target: BUILD_TARGETS,
    license: mode in LICENCE_FILES && { fileName: LICENCE_FILES[mode] },
    ...(PACKAGE_BUILDS[mode] ?? { outDir: 'site', chunkSizeWarningLimit: 1000 }),
  },
  test: {
    projects: [
      createBrowserProject('chromium', 1),
      createUnoptimizedProject(1),
      ...(findBrowser('firefox') ? [createBrowserProject('firefox', 2)] : []),
      ...(findBrowser('webkit') ? [createBrowserProject('webkit', 3)] : []),
      {
        test: {
          name: 'node',
          include: ['test/node/*.test.ts'],
          testTimeout: 120_000,
          hookTimeout: 300_000,
          globalSetup: 'test/setup/shared-builds-directory.js',
          // Each file drives a browser with several workers, and they share their builds.
          fileParallelism: false,
          sequence: { groupOrder: 4 },
        },
      },
    ],
  },
}));
