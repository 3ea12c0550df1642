// VitePress wants to know at build time where a site will be served. This has each page work it out from its own
// address instead, which holds as long as all pages lie in one directory.

/** Stands for the base during the build. */
export const BASE = '/__docs_base__/';

const FOUND_BASE = 'window.__VP_SITE_DATA__.base';
const FIND_BASE = `<script>${FOUND_BASE} = new URL('.', location).pathname</script>`;

export function relocateHtml(html) {
  return html.replaceAll(BASE, './').replace('</body>', `${FIND_BASE}</body>`);
}

/** The Vite plugin that does the same for the scripts, and for the search index, which is one long string. */
export function relocateScripts() {
  return {
    name: 'relocate-scripts',
    enforce: 'pre',
    config: () => ({ experimental: { renderBuiltUrl: (_file, { ssr }) => ({ relative: !ssr }) } }),
    transform(code, id, { ssr } = {}) {
      const relocated = id.includes('@localSearchIndex')
        ? code.replaceAll(BASE, `" + ${FOUND_BASE} + "`)
        : code.replaceAll('import.meta.env.BASE_URL', FOUND_BASE);
      return ssr || relocated === code ? undefined : { code: relocated, map: null };
    },
  };
}
