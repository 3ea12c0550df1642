import { TAG } from './settings.ts';

/** Wraps each block that matches in a snippet, now and after every change to the page. */
export function upgradeBlocks(selector: string): void {
  function wrapMatches(): void {
    for (const match of document.querySelectorAll(selector)) {
      if (match.closest(TAG)) continue;
      // Markdown renderers put the language's class on the `code` inside the block.
      const block = match.closest('pre') ?? match;
      const snippet = document.createElement(TAG);
      block.replaceWith(snippet);
      snippet.append(block);
    }
  }
  wrapMatches();
  new MutationObserver(wrapMatches).observe(document, { childList: true, subtree: true });
}
