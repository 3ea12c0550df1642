import type { Plugin } from 'vite';
import { bundleScript } from './bundle-script.ts';

const INLINE_WORKER_QUERY = /\?worker&inline$/;

/**
 * Vite's dev server loads a worker module by module, which takes a second for each worker. This plugin serves it as
 * the package does: as one classic script in a Blob.
 */
export function bundleWorkers(): Plugin {
  return {
    name: 'bundled-workers',
    apply: 'serve',
    enforce: 'pre',
    resolveId: {
      filter: { id: INLINE_WORKER_QUERY },
      async handler(source, importer) {
        const resolved = await this.resolve(source.replace(INLINE_WORKER_QUERY, ''), importer);
        return resolved && `\0worker:${resolved.id}.bundle`;
      },
    },
    load: {
      // oxlint-disable-next-line no-control-regex -- the id of a virtual module starts with NUL
      filter: { id: /^\0worker:/ },
      async handler(id) {
        const { code, moduleIds } = await bundleScript(id.slice('\0worker:'.length, -'.bundle'.length), {
          plugins: [{ ...bundleWorkers(), apply: undefined }],
          build: { minify: false },
        });
        for (const moduleId of moduleIds) if (!moduleId.startsWith('\0')) this.addWatchFile(moduleId);
        return `let url;
          export default function InlineWorker() {
            url ??= URL.createObjectURL(new Blob([${JSON.stringify(code)}], { type: 'text/javascript' }));
            return new Worker(url);
          }`;
      },
    },
  };
}
