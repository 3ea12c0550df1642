/**
 * A programming language that programs can be written in. Every page loads this descriptor, so it must be small and
 * import its large parts lazily.
 */
export interface Language<Name extends string = string> {
  /** The value of the `language` option. Share links and drafts store it. */
  readonly name: Name;
  readonly displayName: string;
  /** Without the dot. `findLanguage` also accepts it as a name. */
  readonly fileExtension: string;
  /** The name of the language whose directory and editor support this one shares. */
  readonly dialectOf?: string;
  readonly assets?: LanguageAssets;
  /** Whether a driver worker is kept for the next run, because the runtime is slow to start. */
  readonly reusesDriver?: boolean;
  /** Throws if this browser cannot run the language. Called before anything is downloaded. */
  assertSupported?(): void;
  /**
   * Loads the language's `LanguageRuntime` as text, which the page can send to a driver worker: the body of a function
   * that takes `sharedModules` and returns the runtime. `import('./runtime.ts?runtime-script')` gives such a script.
   * A language without one runs on the TypeScript runtime, which is built into every driver.
   */
  loadScript?(): Promise<string>;
}

/** Large files that a site hosts beside the page. The one-file playground cannot run a language that has them. */
export interface LanguageAssets {
  /** The `SparkContext` option that gives the URL of their directory. */
  readonly urlOption: string;
  /** Relative to the page. */
  readonly defaultUrl: string;
  /** Fills the HTTP cache from `directoryUrl`. `fraction` goes from 0 to 1. */
  download(directoryUrl: string, onProgress: (fraction: number) => void, signal: AbortSignal): Promise<void>;
}

/** The assets that the playground ships, for its offline cache. A language exports them as `HOSTED_ASSETS` of `hosted-assets.ts`. */
export interface HostedAssets {
  /** Relative to the playground, without a trailing slash. */
  directory: string;
  version: string;
  files: Record<string, HostedFile>;
}

export interface HostedFile {
  /** The file's hash, in the format of Subresource Integrity. */
  integrity: string;
  /** The Content-Type without which a browser refuses the file, as a regular expression. */
  contentType?: string;
}

/** The URLs of asset directories, by `urlOption`. */
export type AssetUrls = Readonly<Record<string, string | undefined>>;

/** Returns the absolute URL of the directory of `assets`, with a trailing slash. */
export function resolveAssetUrl(assets: LanguageAssets, assetUrls: AssetUrls | undefined): string {
  const directoryUrl = (assetUrls?.[assets.urlOption] ?? assets.defaultUrl).replace(/\/?$/, '/');
  return URL.parse(directoryUrl, globalThis.document?.baseURI ?? location.href)?.href ?? directoryUrl;
}
