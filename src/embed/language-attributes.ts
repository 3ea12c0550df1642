/** Reads the attributes and classes whose names come from the language registry. */
import {
  type AssetUrls,
  DEFAULT_LANGUAGE,
  findLanguage,
  getLanguages,
  type Language,
} from '../languages/registry.ts';
import { settings } from './settings.ts';

/** Whether a highlighter's class in or around `host` names the language. */
function hasLanguageClass(host: Element, { name, fileExtension }: Language): boolean {
  const classNames = [`language-${name}`, `language-${fileExtension}`, `highlight-${name}`];
  const selector = classNames.map((className) => `.${CSS.escape(className)}`).join();
  return (host.closest(selector) ?? host.querySelector(selector)) !== null;
}

/** Returns `undefined` if the `language` attribute names no registered language. */
export function readLanguage(host: Element): Language | undefined {
  const attribute = host.getAttribute('language');
  if (attribute !== null) return findLanguage(attribute.toLowerCase());
  const candidates = getLanguages().filter(
    (language) => language !== DEFAULT_LANGUAGE && !language.dialectOf,
  );
  return candidates.find((language) => hasLanguageClass(host, language)) ?? DEFAULT_LANGUAGE;
}

/**
 * Returns the URL of each language's assets, from the first of `hosts` that has the attribute, or else from the page's
 * settings. The attribute's name is the kebab case of `urlOption`.
 */
export function readAssetUrls(hosts: Element[]): AssetUrls {
  const optionNames = getLanguages().flatMap(({ assets }) => assets?.urlOption ?? []);
  return Object.fromEntries(
    optionNames.map((optionName) => {
      const attributeName = optionName.replace(/[A-Z]/g, '-$&').toLowerCase();
      const host = hosts.find((candidate) => candidate.hasAttribute(attributeName));
      return [optionName, host?.getAttribute(attributeName) ?? (settings as AssetUrls)[optionName]];
    }),
  );
}
