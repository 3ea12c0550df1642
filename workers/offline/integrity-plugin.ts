import type { WorkboxPlugin } from 'workbox-core';
import type { HostedFile } from '../../src/languages/language.ts';

async function computeIntegrity(response: Response): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', await response.clone().arrayBuffer());
  return `sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}`;
}

async function isValidResponse(response: Response, file: HostedFile | undefined): Promise<boolean> {
  const contentType = response.headers.get('Content-Type') ?? '';
  if (response.status !== 200 || /html/i.test(contentType)) return false;
  if (!file) return true;
  if (!new RegExp(file.contentType ?? '', 'i').test(contentType)) return false;
  return (await computeIntegrity(response).catch(() => undefined)) === file.integrity;
}

/**
 * Keeps wrong responses out of a language's cache. `filesByUrl` has the files with known hashes. A wrong response still
 * reaches the page, which reports the cause.
 */
export function createIntegrityPlugin(filesByUrl: Map<string, HostedFile>): WorkboxPlugin {
  return {
    cacheWillUpdate: async ({ request, response }) =>
      (await isValidResponse(response, filesByUrl.get(request.url))) ? response : null,

    // Release 0.1.0 stored any response with status 200 in the same cache.
    async cachedResponseWillBeUsed({ cacheName, request, cachedResponse }) {
      if (!cachedResponse || (await isValidResponse(cachedResponse, filesByUrl.get(request.url))))
        return cachedResponse;
      await (await caches.open(cacheName)).delete(request);
      return null;
    },
  };
}
