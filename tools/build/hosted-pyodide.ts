import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import type { Plugin } from 'vite';
import { PYODIDE_RELEASE } from '../../src/languages/python/pyodide-release.ts';
import { computeIntegrity } from './integrity.ts';

const PYODIDE_DIRECTORY = dirname(fileURLToPath(import.meta.resolve('pyodide/package.json')));

/** Serves Pyodide unmodified at `pyodide/` in development, and copies it into the build if `shouldCopy`. */
export function hostPyodide(shouldCopy: boolean): Plugin {
  return {
    name: 'hosted-pyodide',
    configureServer(server) {
      server.middlewares.use('/pyodide', sirv(PYODIDE_DIRECTORY, { dev: true }));
    },
    generateBundle() {
      if (!shouldCopy) return;
      for (const [name, { integrity }] of Object.entries(PYODIDE_RELEASE.files)) {
        const source = readFileSync(join(PYODIDE_DIRECTORY, name));
        const actualIntegrity = computeIntegrity(source);
        if (actualIntegrity !== integrity) {
          this.error(
            `The installed pyodide/${name} has the hash ${actualIntegrity}, expected ${integrity}. ` +
              'After an upgrade, update the version and the hashes in src/languages/python/pyodide-release.ts.',
          );
        }
        this.emitFile({ type: 'asset', fileName: `pyodide/${name}`, source });
      }
    },
  };
}
