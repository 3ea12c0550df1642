/** Why Python is unavailable. Every page loads this module, so that it can check before it downloads. */
import { KindlingError } from '../../errors.ts';

export function assertPythonSupported(): void {
  if (typeof WebAssembly === 'object' && 'Suspending' in WebAssembly) return;
  throw new KindlingError(
    'PYTHON_UNAVAILABLE',
    'This browser cannot run Python programs: it lacks WebAssembly promise integration (JSPI), with which an action ' +
      'waits for its job. Use Chrome or Edge 137, Firefox 153, Safari 27 or a later version, or write the program in TypeScript.',
  );
}

export function throwModuleLoadError(cause: unknown): never {
  throw new KindlingError(
    'PYTHON_UNAVAILABLE',
    `Kindling's Python modules could not be loaded (${String(cause)}). Check the connection, and reload the page.`,
    { cause },
  );
}

export function createUnavailableError(directoryUrl: string, cause: unknown): KindlingError {
  return new KindlingError(
    'PYTHON_UNAVAILABLE',
    `Python could not be loaded from ${directoryUrl} (${String(cause)}). Check the connection, and that the pyodideUrl ` +
      'option names a directory that serves the files of the npm package pyodide.',
    { cause },
  );
}
