import type { Plugin } from 'vite';
import { computeIntegrity } from './integrity.ts';

/** An HTML parser would read these as the end of a script, or the start of a comment, even within a string. */
const escapeScript = (code: string): string => code.replace(/<(?=\/script|!--)/gi, '\\x3C');

/** Builds the playground as `kindling.html`, with its script, styles and images inside, so that it runs from disk. */
export function buildOneFile(): Plugin {
  return {
    name: 'one-file',
    enforce: 'post',
    config: () => ({
      build: {
        emptyOutDir: false,
        assetsInlineLimit: Infinity,
        chunkSizeWarningLimit: Infinity,
        cssCodeSplit: false,
        modulePreload: false,
        rolldownOptions: { output: { codeSplitting: false } },
      },
    }),
    generateBundle: {
      // Runs after Vite has replaced its own placeholders.
      order: 'post',
      handler(_options, bundle) {
        const extractFile = (extension: string): string => {
          const name = Object.keys(bundle).find((path) => path.endsWith(extension))!;
          const file = bundle[name];
          delete bundle[name];
          return file.type === 'chunk' ? file.code : Buffer.from(file.source).toString();
        };
        let page = extractFile('.html');
        const replaceInPage = (pattern: RegExp, text: string): void => {
          if (!pattern.test(page)) this.error(`index.html has no match for ${pattern}.`);
          page = page.replace(pattern, () => text);
        };

        const script = escapeScript(extractFile('.js'));
        const icon = encodeURIComponent(extractFile('.svg'));
        replaceInPage(/script-src 'self'/, `script-src '${computeIntegrity(script)}'`);
        replaceInPage(/<link rel="icon"[^>]*>/, `<link rel="icon" href="data:image/svg+xml,${icon}">`);
        replaceInPage(/<link rel="stylesheet"[^>]*>/, `<style>${extractFile('.css')}</style>`);
        replaceInPage(/<script type="module"[^>]*>/, `<script type="module">${script}`);

        const remainingFiles = Object.keys(bundle);
        if (remainingFiles.length > 0)
          this.error(`kindling.html cannot inline ${remainingFiles.join(', ')}.`);
        this.emitFile({ type: 'asset', fileName: 'kindling.html', source: page });
      },
    },
  };
}
