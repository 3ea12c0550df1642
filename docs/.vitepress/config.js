import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { defineConfig } from 'vitepress';
import { BASE, relocateHtml, relocateScripts } from './any-base.js';
import { literalInlineCode, liveExamples, unlinkSources } from './markdown-rules.js';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** Pages that are not named here come after these. */
const ORDER = [
  'index',
  'install',
  'playground',
  'coming-from-spark',
  'api',
  'functions',
  'files',
  'events',
  'python',
  'embed',
  'guarantees',
  'performance',
];

function sidebar() {
  const names = readdirSync(join(root, 'docs')).flatMap((file) => /^(.+)\.md$/.exec(file)?.[1] ?? []);
  return [...new Set([...ORDER.filter((name) => names.includes(name)), ...names])].map((name) => ({
    text: /^# (.+)$/m.exec(readFileSync(join(root, 'docs', `${name}.md`), 'utf8'))[1],
    link: name === 'index' ? '/' : `/${name}`,
  }));
}

export default defineConfig({
  title: 'Kindling',
  description: "Apache Spark's RDD engine in TypeScript, running wholly in the browser",
  base: BASE,
  outDir: '../site/docs',
  cacheDir: '../.cache/vitepress',
  head: [
    ['link', { rel: 'icon', href: `${BASE}logo.svg` }],
    ['script', { type: 'module', src: `${BASE}kindling/embed.js` }],
  ],
  markdown: { config: (md) => md.use(liveExamples).use(unlinkSources).use(literalInlineCode) },
  vue: { template: { compilerOptions: { isCustomElement: (tag) => tag === 'kindling-playground' } } },
  vite: { plugins: [relocateScripts()] },
  transformHtml: relocateHtml,
  themeConfig: {
    logo: '/logo.svg',
    // The target keeps the router from taking the playground for a page of the docs.
    nav: [{ text: 'Playground', link: '../', target: '_self' }],
    sidebar: sidebar(),
    outline: [2, 3],
    search: { provider: 'local' },
  },
  // The docs load the embed as any other site would: by a script tag, from the files that the package ships.
  async buildEnd({ outDir }) {
    copyFileSync(join(root, 'src/playground/logo.svg'), join(outDir, 'logo.svg'));
    await build({ root, mode: 'embed', logLevel: 'warn', build: { outDir: join(outDir, 'kindling') } });
  },
});
