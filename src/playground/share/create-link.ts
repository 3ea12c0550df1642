import { formatBytes } from '../../ui/activity/format.ts';
import { SAMPLE_FILES } from '../lessons/index.ts';
import type { PlaygroundModel } from '../playground-model.ts';
import { getLinkFragment } from '../workspace/workspace.ts';
import { encodeProgram, parseSameOriginUrl, type SharedProgram } from '../workspace/link.ts';

export const MAX_INLINE_BYTES = 64 * 2 ** 10;

/** The files to share, by path: `true` for one that the link embeds, or else its URL. */
export type FileSelection = ReadonlyMap<string, true | string>;

/** Returns a string if encoding it as UTF-8 reproduces `bytes`, including any byte-order mark. */
function decodeIfLossless(bytes: Uint8Array<ArrayBuffer>): string | Uint8Array<ArrayBuffer> {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return bytes;
  }
}

/** Rejects with a message for the user if a file of `selection` cannot be included. */
export async function createLink(model: PlaygroundModel, selection: FileSelection): Promise<string> {
  const { source, settings, sc, workspace } = model;
  const files = new Map<string, SharedProgram['files'][string]>();
  const urls = new Map<string, string>();
  for (const [path, url] of selection) {
    if (url === true) {
      const content = decodeIfLossless(new Uint8Array(await (await sc.fs.readBlob(path)).arrayBuffer()));
      if (content !== SAMPLE_FILES[path]) files.set(path, content);
    } else if (url && parseSameOriginUrl(url)) urls.set(path, url);
    else {
      throw new Error(
        `${path} is too large for a link, which holds files up to ${formatBytes(MAX_INLINE_BYTES)}. ` +
          `Give its address on this site, ${location.origin}, or untick it.`,
      );
    }
  }
  const encoded = await encodeProgram({
    source,
    language: workspace.language,
    settings,
    files: Object.fromEntries(files),
    urls: Object.fromEntries(urls),
  });
  return new URL(getLinkFragment(encoded), location.href).href;
}
