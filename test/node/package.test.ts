// What the package contains and declares. install.test.ts runs it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, parseSync } from 'vite';
import { beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { VERSION } from '../../src/plan/version.ts';
import { measureEntrySize, MAX_ENTRY_BYTES } from '../bench/entry-size.js';
import { runCommand, getToolCommand } from '../setup/checkout.js';
import { getDistDirectory, getTarballPath } from '../setup/shared-builds.js';

let dist, tarball;

beforeAll(() => {
  dist = getDistDirectory();
  tarball = JSON.stringify(getTarballPath());
});

test("the engine's version is the package's", () => {
  expect(VERSION).toBe(manifest.version);
});

test('publint reports no problem', () => {
  expect(runCommand(`${getToolCommand('publint')} run ${tarball} --strict --level warning`)).toContain(
    'All good',
  );
});

test('Are The Types Wrong finds no problem', () => {
  const report = runCommand(`${getToolCommand('attw')} ${tarball} --profile esm-only --no-definitely-typed`);
  expect(report).toContain('kindling-rdd/program');
});

test('it depends on the packages that its files import, and on no others', () => {
  const imported = readdirSync(dist, { recursive: true })
    .filter((file) => file.endsWith('.js'))
    .flatMap((file) => parseSync(file, readFileSync(join(dist, file), 'utf8')).module.staticImports)
    .map(({ moduleRequest }) => moduleRequest.value)
    .filter((specifier) => !specifier.startsWith('.') && !(specifier in manifest.peerDependencies));
  expect(new Set(imported)).toEqual(new Set(Object.keys(manifest.dependencies)));
});

test('the main entry imports no editor, view or program transform', async () => {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    // Without tree shaking, so that whatever the entry imports is counted.
    build: {
      write: false,
      minify: false,
      lib: { entry: 'src/index.ts', formats: ['es'] },
      rolldownOptions: { treeshake: false, external: /\?(worker|script)/ },
    },
  });
  const modules = output.flatMap((chunk) => chunk.moduleIds ?? []);
  expect(modules).toContainEqual(expect.stringContaining('src/rdd/context.ts'));
  const forbiddenModules =
    /\/src\/(ui|playground|embed)\/|node_modules\/(@codemirror|@lezer|preact|@sveltejs)\//;
  expect(modules.filter((id) => forbiddenModules.test(id))).toEqual([]);
});

test('the main entry with its worker is at most 160 kB gzipped', () => {
  const bytes = measureEntrySize(dist);
  expect(bytes).toBeLessThanOrEqual(MAX_ENTRY_BYTES);
  expect(bytes).toBeGreaterThan(gzipSync(readFileSync(join(dist, 'worker.js'))).length);
});
