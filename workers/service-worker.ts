/**
 * The playground's offline cache. It serves one release's own files and the assets of its languages. All other
 * requests, such as those for the docs and kindling.html, go to the network.
 */
import { clientsClaim } from 'workbox-core';
import { precacheAndRoute, type PrecacheEntry } from 'workbox-precaching';
import { getScriptLanguage, LanguageCache } from './offline/language-cache.ts';

/** TypeScript cannot load a service worker's types beside the DOM's. */
declare const self: {
  __WB_MANIFEST: PrecacheEntry[];
  registration: ServiceWorkerRegistration;
  skipWaiting(): Promise<void>;
  addEventListener(
    type: 'install' | 'activate' | 'message',
    listener: (event: { data?: unknown; waitUntil(work: Promise<unknown>): void }) => void,
  ): void;
};

const manifest = self.__WB_MANIFEST;

precacheAndRoute(
  manifest.filter((entry) => !getScriptLanguage(entry)),
  { ignoreURLParametersMatching: [/./] },
);

for (const script of manifest.filter(getScriptLanguage)) {
  const cache = new LanguageCache(self.registration.scope, script);
  cache.registerRoute();
  self.addEventListener('install', (event) => event.waitUntil(cache.updateScript()));
  self.addEventListener('activate', (event) => event.waitUntil(cache.deleteOutdatedFiles()));
}

clientsClaim();
self.addEventListener('message', ({ data }) => {
  if (data === 'take over') void self.skipWaiting();
});
