import { type AssetUrls, type Language, resolveAssetUrl } from './language.ts';

/** All that a driver needs to run a language, as plain data that the page can send to a driver worker. */
export interface LoadedLanguage {
  name: string;
  /** The result of `Language.loadScript`. */
  script: string | undefined;
  assetUrl: string | undefined;
}

/** Call it on the page: a driver worker is one classic script, which can neither import a chunk nor resolve a relative URL. */
export async function loadLanguage(
  language: Language,
  assetUrls: AssetUrls | undefined,
): Promise<LoadedLanguage> {
  language.assertSupported?.();
  return {
    name: language.name,
    script: await language.loadScript?.(),
    assetUrl: language.assets && resolveAssetUrl(language.assets, assetUrls),
  };
}
