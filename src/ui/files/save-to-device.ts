const REVOKE_DELAY_MS = 60_000;

const getBaseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export function saveFile(path: string, blob: Blob): void {
  const href = URL.createObjectURL(new Blob([blob], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: getBaseName(path) }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_DELAY_MS);
}

/** Downloads `files`, which are below `directory`, as a zip archive that unpacks to that one directory. */
export async function saveDirectory(directory: string, files: { path: string; blob: Blob }[]): Promise<void> {
  const { downloadZip } = await import('client-zip');
  const name = getBaseName(directory);
  const entries = files.map(({ path, blob }) => ({ name: name + path.slice(directory.length), input: blob }));
  saveFile(`${name}.zip`, await downloadZip(entries).blob());
}
