import { readFileSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { normalizePath, type Plugin, type ResolvedConfig } from 'vite';
import { bundleScript } from './bundle-script.ts';

const QUERY = /\?(runtime-)?script$/;
const ID_PREFIX = '\0runtime-script:';
const SHARED_MODULES_PATH = 'src/languages/shared-modules.ts';

const resolveImport = (source: string, importer: string): string =>
  normalizePath(resolve(dirname(importer), source));

/** Keeps the engine out of a runtime's bundle. A second copy would have its own classes and module state. */
function externalizeEngine(root: string): Plugin {
  const listPath = resolve(root, SHARED_MODULES_PATH);
  const exportMatches = readFileSync(listPath, 'utf8').matchAll(/^export \* from '(.+)';$/gm);
  const sharedIds = new Set(exportMatches.map(([, source]) => resolveImport(source, listPath)));
  return {
    name: 'external-engine',
    enforce: 'pre',
    resolveId: {
      filter: { id: /^\.\.\// },
      handler(source, importer) {
        const id = resolveImport(source, importer!);
        if (sharedIds.has(id)) return { id, external: true };
        const path = normalizePath(relative(root, id));
        if (/^(src\/(?!languages\/)|workers\/)/.test(path))
          this.error(`${importer} imports ${path}. Add an \`export *\` of it to ${SHARED_MODULES_PATH}.`);
        return undefined;
      },
    },
  };
}

/**
 * `import('./runtime.ts?runtime-script')` gives a script for `Language.loadScript`: that module with its imports, as
 * the body of a function that takes `sharedModules` and returns the module's default export. Its chunk is named
 * `<directory>.runtime`, by which the service worker recognizes it. `?script` gives the same for any other module.
 */
export function bundleRuntimeScripts(): Plugin {
  let config: ResolvedConfig;
  return {
    name: 'runtime-scripts',
    enforce: 'pre',
    configResolved(resolvedConfig) {
      config = resolvedConfig;
    },
    resolveId: {
      filter: { id: QUERY },
      handler(source, importer) {
        const entry = resolveImport(source.replace(QUERY, ''), importer!);
        const isRuntime = source.endsWith('?runtime-script');
        return `${ID_PREFIX}${entry}/${isRuntime ? `${basename(dirname(entry))}.runtime` : basename(entry, '.ts')}.js`;
      },
    },
    load: {
      filter: { id: new RegExp(`^${ID_PREFIX}`) },
      async handler(id) {
        const { code, moduleIds } = await bundleScript(dirname(id.slice(ID_PREFIX.length)), {
          root: config.root,
          plugins: [externalizeEngine(config.root)],
          build: {
            target: config.build.target,
            license: true,
            minify: config.command === 'build',
            rolldownOptions: { output: { globals: () => 'sharedModules', exports: 'default' } },
          },
        });
        for (const moduleId of moduleIds)
          if (!moduleId.startsWith('\0')) this.addWatchFile(moduleId.replace(/\?.*/, ''));
        return `export default ${JSON.stringify(`${code}\nreturn script;`)};`;
      },
    },
  };
}
