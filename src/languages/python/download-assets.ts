import { PYODIDE_RELEASE } from './pyodide-release.ts';
import { createUnavailableError } from './support.ts';

/** The approximate total size of the files. Content-Length is unusable, since the server may compress them. */
const TOTAL_BYTES = 13.5e6;
const downloadedUrls = new Set<string>();

/** Fetches Pyodide once, so that the workers that need it find it in the browser's cache. */
export async function downloadPyodide(
  directoryUrl: string,
  onProgress: (fraction: number) => void,
  signal: AbortSignal,
): Promise<void> {
  if (downloadedUrls.has(directoryUrl)) return;
  let byteCount = 0;
  const write = ({ length }: Uint8Array): void =>
    onProgress(Math.min((byteCount += length) / TOTAL_BYTES, 1));
  onProgress(0);
  try {
    for (const name of Object.keys(PYODIDE_RELEASE.files)) {
      const response = await fetch(directoryUrl + name, { signal });
      if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
      await response.body!.pipeTo(new WritableStream({ write }));
    }
  } catch (error) {
    throw createUnavailableError(directoryUrl, error);
  }
  downloadedUrls.add(directoryUrl);
}
