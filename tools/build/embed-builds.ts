import type { BuildEnvironmentOptions } from 'vite';

const ENTRY = 'src/embed/index.ts';

/** The embed's parts of the package, by `vite build --mode`. */
export const EMBED_BUILDS: Record<string, BuildEnvironmentOptions> = {
  embed: {
    emptyOutDir: false,
    lib: { entry: { embed: ENTRY }, formats: ['es'] },
    rolldownOptions: {
      output: {
        minify: true,
        chunkFileNames: 'embed/[name]-[hash].js',
        // One chunk for all static imports. The entry stays separate, because it finds its script tag by its URL.
        codeSplitting: {
          groups: [{ name: 'element', tags: ['$initial'], test: (id) => !id.endsWith(ENTRY) }],
        },
      },
    },
  },
  // A page opened from disk may load no module, so this one file holds the editor and the engine too.
  'embed-classic': {
    emptyOutDir: false,
    lib: { entry: ENTRY, formats: ['iife'], name: 'Kindling', fileName: () => 'embed.classic.js' },
    rolldownOptions: { transform: { define: { 'import.meta': '{}' } } },
  },
  // The driver worker, for pages that host it themselves.
  driver: {
    emptyOutDir: false,
    lib: {
      entry: 'workers/driver-worker.ts',
      formats: ['iife'],
      name: 'kindlingDriver',
      fileName: () => 'driver.js',
    },
  },
};
