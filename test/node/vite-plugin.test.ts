import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { build, createServer, type InlineConfig, preview } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import kindling from '../../src/vite/index.ts';
import { launchBrowser } from '../setup/launch-browser.js';
import { getDistDirectory } from '../setup/shared-builds.js';
import { APP } from './vite-plugin-app.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'kindling-plugin-')));
const address = { host: '127.0.0.1', port: 0 };
const createConfig = (): InlineConfig => ({
  root,
  configFile: false,
  logLevel: 'warn',
  plugins: [kindling()],
  server: address,
  preview: address,
});
let browser;

beforeAll(async () => {
  const manifest = JSON.stringify({ name: 'kindling-rdd', type: 'module', main: 'dist/index.js' });
  for (const [path, text] of Object.entries({ ...APP, 'node_modules/kindling-rdd/package.json': manifest })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  cpSync(getDistDirectory(), join(root, 'node_modules/kindling-rdd/dist'), { recursive: true });
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  rmSync(root, { recursive: true, force: true });
});

async function readReport(server) {
  const page = await browser.newPage();
  try {
    const failed = new Promise((_resolve, reject) => page.on('pageerror', reject));
    await Promise.race([failed, page.goto(server.resolvedUrls.local[0])]);
    return await page.evaluate('window.report');
  } finally {
    await page.close();
    await server.close();
  }
}

const EXPECTED = {
  classicWorker: 4,
  addedProperties: [],
  hoisting: ['Ada2', 'Ada3'],
  constants: [9, 12],
  helpers: [9, 13],
  namespace: [3, 4],
  recursion: [false, true],
  factory: [3, 6],
  made: [5, 10],
  enums: ['Odd', 'Even'],
  classes: [4, 7],
  jsx: ['Ada1', 'Ada2'],
  methods: [3, 4],
  closure: [4, 6],
  taskContext: [true, true],
  loop: [12],
  shared: [[1, 2], 6, 0],
  untouched: ['hoisted', true, 'member'],
  dom: { code: 'CANNOT_TRAVEL', message: expect.stringContaining('DOM node') },
  npm: { code: 'VARIABLE_NOT_CAPTURED', message: expect.stringContaining('npm package') },
  failing: { code: 'USER_FUNCTION_FAILED', message: expect.stringContaining('boom 3') },
};

test('variables are captured under the dev server, and an error reports the original line', async () => {
  const report = await readReport(await (await createServer(createConfig())).listen());
  expect(report).toMatchObject({ ...EXPECTED, workerByPath: 7 });
  expect(APP['main.tsx'].split('\n')[report.failing.line - 1]).toContain("throw new Error('boom");
});

test('variables are captured in a minified build, which still drops unused code', async () => {
  await build(createConfig());
  expect(await readReport(await preview(createConfig()))).toMatchObject(EXPECTED);

  const assets = join(root, 'dist/assets');
  const bundle = readdirSync(assets)
    .map((file) => readFileSync(join(assets, file), 'utf8'))
    .join();
  expect(bundle.match(/UNUSED_\w+/g)).toBeNull();
});
