import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';

/**
 * Builds the package's browser files into `dist/` of a temporary directory, beside an empty `index.html`.
 * Returns `{ directory, remove }`.
 */
export async function buildPackage() {
  const directory = mkdtempSync(join(tmpdir(), 'kindling-built-'));
  for (const mode of ['library', 'worker'])
    await build({ mode, logLevel: 'error', build: { outDir: join(directory, 'dist') } });
  writeFileSync(join(directory, 'index.html'), '<!doctype html><title>Kindling</title>');
  return { directory, remove: () => rmSync(directory, { recursive: true, force: true }) };
}
