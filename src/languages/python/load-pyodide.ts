import type { PyodideAPI } from 'pyodide';
import type { PyodideRelease } from './pyodide-release.ts';

/**
 * Checks the server's response for each of Pyodide's files, and then starts Pyodide. Rejects with the file and the
 * cause if a response is wrong. Any Pyodide of the major version of `release` is accepted, but only that exact version
 * has known hashes.
 *
 * Task workers get this function as text, so it must refer to nothing outside itself.
 */
export async function loadCheckedPyodide(indexUrl: string, release: PyodideRelease): Promise<PyodideAPI> {
  const fetchFile = async (name: string, options: RequestInit): Promise<ArrayBuffer> => {
    const throwDownloadError = (cause: unknown): never => {
      throw new Error(`the download of ${name} failed: ${String(cause)}`, { cause });
    };
    const response = await fetch(indexUrl + name, options).catch(throwDownloadError);
    const contentType = response.headers.get('Content-Type') ?? '';
    const expectedType = release.files[name].contentType;
    if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
    if (/html/i.test(contentType)) throw new Error(`the server answered with an HTML page for ${name}`);
    if (expectedType && !new RegExp(expectedType, 'i').test(contentType)) {
      const typeName = expectedType.replace(/[$^]/g, '');
      throw new Error(`the server sent ${name} with the Content-Type "${contentType}", expected ${typeName}`);
    }
    return response.arrayBuffer().catch(throwDownloadError);
  };

  // `integrity` works on plain http, unlike `crypto.subtle`, but its failure gives no cause. The second request finds
  // the cause, and replaces a wrong response in the HTTP cache.
  const checkFile = (name: string, integrity?: string): Promise<ArrayBuffer> =>
    fetchFile(name, { integrity }).catch(async () => {
      const content = await fetchFile(name, { cache: 'reload' });
      if (!integrity) return content;
      return fetchFile(name, { integrity }).catch(() => {
        throw new Error(
          `${name} is truncated or corrupt: its ${content.byteLength} bytes do not match the hash of Pyodide ${release.version}`,
        );
      });
    });

  // A bundler would rewrite a plain import() to call helpers of its own.
  // oxlint-disable-next-line no-implied-eval
  const importModule = new Function('url', 'return import(url)') as (
    url: string,
  ) => Promise<typeof import('pyodide')>;
  // Pyodide expects a module worker, which it detects by this function failing. It needs nothing else of one.
  if ('importScripts' in globalThis) Object.assign(globalThis, { importScripts: undefined });

  // A failed import() cannot be retried, so each script is checked first.
  await checkFile('pyodide.mjs');
  const { loadPyodide, version } = await importModule(`${indexUrl}pyodide.mjs`);
  if (parseInt(version) !== parseInt(release.version))
    throw new Error(`pyodide.mjs has version ${version}, expected ${parseInt(release.version)}.x`);
  const checkStartTime = performance.now();
  for (const [name, file] of Object.entries(release.files)) {
    if (name === 'pyodide.mjs') continue;
    const integrity = file.isBinary && version === release.version ? file.integrity : undefined;
    const content = await checkFile(name, integrity);
    if (name.endsWith('.wasm') && !integrity && !WebAssembly.validate(content))
      throw new Error(`${name} is invalid: its ${content.byteLength} bytes are not a WebAssembly module`);
  }

  // Pyodide fetches its module again. If that response is wrong, it logs the error and never
  // settles, so only a timeout detects it. Pyodide calls `fsInit` once the module is instantiated.
  const timeoutSeconds = 30 + Math.ceil((5 * (performance.now() - checkStartTime)) / 1000);
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<PyodideAPI>((resolve, reject) => {
    const message = `pyodide.asm.wasm was not instantiated within ${timeoutSeconds} s`;
    timer = setTimeout(() => reject(new Error(message)), timeoutSeconds * 1000);
    const fsInit = async (): Promise<void> => clearTimeout(timer);
    loadPyodide({ indexURL: indexUrl, env: { PYTHONHASHSEED: '0' }, fsInit }).then(resolve, reject);
  }).finally(() => clearTimeout(timer));
}
