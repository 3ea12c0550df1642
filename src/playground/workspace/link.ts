/** A program in the fragment of a link: JSON, deflated, in base64url. */
import { DEFAULT_LANGUAGE, getLanguages } from '../../languages/registry.ts';
import { formatBytes } from '../../ui/activity/format.ts';
import { type Settings, parseSettings } from './settings.ts';

export interface SharedProgram {
  source: string;
  /** The `name` of a registered language. */
  language: string;
  settings: Settings;
  /** Content by path. A string is stored as UTF-8. */
  files: Record<string, string | Uint8Array<ArrayBuffer>>;
  /** Same-origin URLs, by path. */
  urls: Record<string, string>;
}

/** Version 2 adds `binaryFiles`. A link without that field has version 1, so that release 0.1.0 opens it. */
const FORMAT_VERSION = 2;
export const MAX_LINK_BYTES = 2 ** 20;

/** Resolves `url`. Returns `undefined` unless it is same-origin. */
export function parseSameOriginUrl(url: string): URL | undefined {
  const parsed = URL.parse(url, location.href);
  return parsed?.origin === location.origin && parsed.protocol === location.protocol ? parsed : undefined;
}

function encodeBase64Url(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
  return btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function decodeBase64Url(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (char) => char.charCodeAt(0));
}

export async function encodeProgram({ files, ...program }: SharedProgram): Promise<string> {
  const textFiles = Object.entries(files).filter(([, content]) => typeof content === 'string');
  const binaryFiles = Object.entries(files).flatMap(([path, content]) =>
    typeof content === 'string' ? [] : [[path, encodeBase64Url(content)]],
  );
  const versionFields =
    binaryFiles.length > 0
      ? { version: FORMAT_VERSION, binaryFiles: Object.fromEntries(binaryFiles) }
      : { version: 1 };
  const json = new Blob([
    JSON.stringify({ ...versionFields, ...program, files: Object.fromEntries(textFiles) }),
  ]);
  if (json.size > MAX_LINK_BYTES) {
    throw new Error(
      `The program and its files are too large for a link: ${formatBytes(json.size)}, and the limit is ` +
        `${formatBytes(MAX_LINK_BYTES)}. Untick some files.`,
    );
  }
  const encoded = await new Response(
    json.stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  return encodeBase64Url(new Uint8Array(encoded));
}

/** Throws a user-facing error if `encoded` is corrupt, too new, or refers to an unknown language or another origin. */
export async function decodeProgram(encoded: string): Promise<SharedProgram> {
  const {
    version,
    source,
    language: languageName = DEFAULT_LANGUAGE.name,
    settings,
    files = {},
    binaryFiles = {},
    urls = {},
  } = Object(await inflateJson(encoded).catch(() => undefined));
  if (version > FORMAT_VERSION) throw new Error('This link was made by a newer release of the playground.');
  const decodedFiles = decodeBinaryFiles(binaryFiles);
  if (typeof source !== 'string' || !isTextByPath(files) || !isTextByPath(urls) || !decodedFiles)
    throw new Error('This link is damaged. It may have been cut short when it was copied.');
  const language = getLanguages().find(({ name }) => name === languageName);
  if (!language) {
    const names = new Intl.ListFormat('en-GB').format(getLanguages().map(({ name }) => `"${name}"`));
    throw new Error(
      `This link's language is ${JSON.stringify(languageName).slice(0, 80)}. The playground runs only ${names}.`,
    );
  }
  const crossOriginUrl = Object.values(urls).find((url) => !parseSameOriginUrl(url));
  if (crossOriginUrl !== undefined)
    throw new Error(`This link asks for a file from another site, ${crossOriginUrl.slice(0, 200)}.`);
  return {
    source,
    language: language.dialectOf ?? language.name,
    settings: parseSettings(settings),
    files: { ...files, ...decodedFiles },
    urls,
  };
}

/** Returns `undefined` unless `value` maps paths to base64. */
function decodeBinaryFiles(value: unknown): SharedProgram['files'] | undefined {
  if (!isTextByPath(value)) return undefined;
  try {
    return Object.fromEntries(Object.entries(value).map(([path, text]) => [path, decodeBase64Url(text)]));
  } catch {
    return undefined;
  }
}

function isTextByPath(value: unknown): value is Record<string, string> {
  return (
    typeof value === 'object' &&
    value !== null &&
    Object.values(value).every((text) => typeof text === 'string')
  );
}

async function inflateJson(encoded: string): Promise<unknown> {
  const bytes = decodeBase64Url(encoded);
  let size = 0;
  const sizeLimiter = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, stream) =>
      (size += chunk.length) > MAX_LINK_BYTES ? stream.error() : stream.enqueue(chunk),
  });
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate')).pipeThrough(sizeLimiter),
  ).json();
}
