import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';

/**
 * Serves `directory` on a free port of 127.0.0.1, with `headers` on every response.
 * Returns `{ url, close }`; the URL ends in a slash.
 */
export async function serveDirectory(directory, headers = {}) {
  const serveFile = sirv(directory, { dev: true });
  const server = createServer((request, response) => {
    // Otherwise sirv declares a .gz file as gzip-encoded, and the browser decompresses it.
    response.setHeader('Content-Encoding', 'identity');
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    serveFile(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: async () => {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
