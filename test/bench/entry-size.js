import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parseSync } from 'vite';

export const MAX_ENTRY_BYTES = 160_000;

/** The gzipped size of a built `index.js` and the chunks that it imports. The worker is inlined in them. */
export function measureEntrySize(distDirectory) {
  const files = new Set([join(distDirectory, 'index.js')]);
  let bytes = 0;
  for (const file of files) {
    const code = readFileSync(file, 'utf8');
    bytes += gzipSync(code).length;
    for (const { source } of parseSync(file, code).program.body) {
      if (source) files.add(join(dirname(file), source.value));
    }
  }
  return bytes;
}
