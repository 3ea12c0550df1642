import { join } from 'node:path';
import type { Plugin } from 'vite';
import { bundleScript } from './bundle-script.ts';
import { computeIntegrity } from './integrity.ts';

const ENTRY = join(import.meta.dirname, '../../src/playground/check-browser.ts');

/** Inlines the check for an old browser into index.html, and adds its hash to the page's Content Security Policy. */
export function inlineBrowserCheck(): Plugin {
  return {
    name: 'browser-check',
    async transformIndexHtml(html) {
      if (!html.includes('id="app"')) return html;
      const { code } = await bundleScript(ENTRY, { build: { target: 'es2017' } });
      return html
        .replace("script-src 'self'", (directive) => `${directive} '${computeIntegrity(code)}'`)
        .replace('</body>', (endTag) => `<script>${code}</script>${endTag}`);
    },
  };
}
