import { getUnsupportedBrowserMessage } from '../browser-support.ts';
import type { EmbedSettings } from './api.ts';
import { defineElement } from './element.tsx';
import { settings } from './settings.ts';
import { defineUnsupportedElement } from './unsupported-element.ts';
import { upgradeBlocks } from './upgrade.ts';

export type { EmbedSettings, KindlingPlaygroundElement, SnippetResult } from './api.ts';

const isInPage = typeof customElements !== 'undefined';

/** Does what the script tag's attributes do, for a page that imports the embed. Call it before the first run. */
export function configure(changes: EmbedSettings): void {
  Object.assign(settings, changes);
  if (isInPage && changes.selector) upgradeBlocks(changes.selector);
}

/** `currentScript` is null in a module, and `import.meta.url` differs from `src` after a CDN redirect. */
function findScriptElement(): HTMLOrSVGScriptElement | null {
  return (
    document.currentScript ??
    [...document.scripts].find(({ src }) => src === import.meta.url) ??
    document.querySelector<HTMLScriptElement>('script[type=module][src*="/dist/embed.js"]')
  );
}

if (isInPage) {
  const unsupportedMessage = getUnsupportedBrowserMessage();
  if (unsupportedMessage) defineUnsupportedElement(unsupportedMessage);
  else defineElement();
  configure(findScriptElement()?.dataset ?? {});
}
