import type { PrecacheEntry } from 'workbox-precaching';
import { registerRoute } from 'workbox-routing';
import { CacheFirst } from 'workbox-strategies';
import type { HostedAssets, HostedFile } from '../../src/languages/language.ts';
import { createIntegrityPlugin } from './integrity-plugin.ts';

const HOSTED_ASSETS = import.meta.glob<HostedAssets>('../../src/languages/*/hosted-assets.ts', {
  eager: true,
  import: 'HOSTED_ASSETS',
});

/** Returns the name of the language whose runtime script `entry` is, or `undefined` for any other file. */
export function getScriptLanguage({ url }: PrecacheEntry): string | undefined {
  return /^assets\/([\w-]+)\.runtime-[^/]*$/.exec(url)?.[1];
}

/** The runtime script and the hosted assets of one language. They are cached on first use, not for every visitor. */
export class LanguageCache {
  readonly #scope: string;
  readonly #scriptUrl: string;
  readonly #scriptIntegrity: string;
  readonly #assets: HostedAssets | undefined;
  /** Shared by the caches of all versions of the assets. */
  readonly #namePrefix: string;
  readonly #name: string;

  /** `scope` is the service worker's, and `script` is the manifest entry of the runtime script. */
  constructor(scope: string, script: PrecacheEntry) {
    const languageName = getScriptLanguage(script)!;
    this.#scope = scope;
    this.#scriptUrl = scope + script.url;
    this.#scriptIntegrity = script.integrity!;
    this.#assets = HOSTED_ASSETS[`../../src/languages/${languageName}/hosted-assets.ts`];
    // Caches belong to the origin, which other copies of the playground may share.
    this.#namePrefix = `kindling ${scope} ${this.#assets?.directory ?? languageName} `;
    this.#name = this.#namePrefix + (this.#assets?.version ?? 'script');
  }

  registerRoute(): void {
    const assetsUrl = this.#assets && `${this.#scope}${this.#assets.directory}/`;
    const filesByUrl = new Map<string, HostedFile>(
      Object.entries(this.#assets?.files ?? {}).map(([name, file]) => [assetsUrl + name, file]),
    ).set(this.#scriptUrl, { integrity: this.#scriptIntegrity, contentType: 'javascript' });
    registerRoute(
      ({ url }) =>
        url.href === this.#scriptUrl || (!!assetsUrl && url.href.startsWith(assetsUrl) && !url.search),
      // The assets' URLs have no version, so the HTTP cache may hold an earlier one.
      new CacheFirst({
        cacheName: this.#name,
        fetchOptions: { cache: 'no-cache' },
        plugins: [createIntegrityPlugin(filesByUrl)],
      }),
    );
  }

  /** If the language has been used, caches this release's script, so that it still runs offline after the update. */
  async updateScript(): Promise<void> {
    if (!(await caches.has(this.#name))) return;
    const cache = await caches.open(this.#name);
    await cache.add(new Request(this.#scriptUrl, { integrity: this.#scriptIntegrity }));
  }

  /** Deletes other versions of the assets, and the scripts of other releases. */
  async deleteOutdatedFiles(): Promise<void> {
    for (const name of await caches.keys()) {
      if (name.startsWith(this.#namePrefix) && name !== this.#name) await caches.delete(name);
    }
    if (!(await caches.has(this.#name))) return;
    const cache = await caches.open(this.#name);
    for (const request of await cache.keys()) {
      if (request.url.startsWith(`${this.#scope}assets/`) && request.url !== this.#scriptUrl)
        await cache.delete(request);
    }
  }
}
