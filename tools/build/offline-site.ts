import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { computeIntegrity } from './integrity.ts';

const ICONS = [192, 512].map((size) => ({
  src: `icon-${size}.png`,
  sizes: `${size}x${size}`,
  type: 'image/png',
}));

/** Returns the plugins that make the site work offline and install as an app. */
export function createOfflinePlugins(): Plugin[] {
  let rootDirectory: string;
  let outputDirectory: string;

  /** During a deployment a host serves files of two releases. With these hashes the browser caches neither. */
  function addIntegrity<Entry extends { url: string }>(entry: Entry): Entry {
    return { ...entry, integrity: computeIntegrity(readFileSync(join(outputDirectory, entry.url))) };
  }

  const iconsPlugin: Plugin = {
    name: 'app-icons',
    configResolved(config) {
      rootDirectory = config.root;
      outputDirectory = resolve(rootDirectory, config.build.outDir);
    },
    generateBundle() {
      for (const { src } of ICONS) {
        const source = readFileSync(join(rootDirectory, 'src/playground/offline', src));
        this.emitFile({ type: 'asset', fileName: src, source });
      }
    },
    transformIndexHtml: () => [
      { tag: 'link', attrs: { rel: 'apple-touch-icon', href: ICONS[0].src }, injectTo: 'head' },
    ],
  };

  return [
    iconsPlugin,
    ...VitePWA({
      strategies: 'injectManifest',
      srcDir: 'workers',
      filename: 'service-worker.ts',
      injectRegister: false,
      includeManifestIcons: false,
      injectManifest: {
        rollupFormat: 'iife',
        globPatterns: ['index.html', 'assets/**', 'icon-*.png'],
        manifestTransforms: [(entries) => ({ manifest: entries.map(addIntegrity) })],
      },
      manifest: {
        name: 'Kindling playground',
        short_name: 'Kindling',
        theme_color: '#f7f5f2',
        background_color: '#f7f5f2',
        // The logo is inside the safe zone of a maskable icon.
        icons: [...ICONS, { ...ICONS[1], purpose: 'maskable' }],
      },
    }),
  ];
}
