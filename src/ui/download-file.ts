const HTML_FILE_NAME = /\.x?html?(\.gz)?$/i;

/**
 * Fetches the data file `path` from `url`, and returns the result of `readBody`. The error for a failed download names
 * `path` and `url`. A server that sends a `.gz` file with `Content-Encoding: gzip` yields the decoded bytes, which the
 * file readers accept under that name.
 */
export async function downloadFile<T>(
  { path, url }: { path: string; url: string },
  init: RequestInit,
  readBody: (response: Response) => Promise<T>,
): Promise<T> {
  const createError = (reason: string): Error => new Error(`Could not fetch ${path} from ${url}: ${reason}.`);
  const response = await fetch(url, init).catch(() => {
    // The browser does not expose the cause.
    throw createError(
      init.mode === 'same-origin'
        ? 'the server could not be reached'
        : "the request failed. Another origin must allow CORS, and the page's Content Security Policy must allow it in connect-src",
    );
  });
  if (!response.ok) throw createError(`the server answered ${response.status}`);

  // Single-page hosts answer a missing path with their index page and status 200.
  const isHtml = /^(text\/html|application\/xhtml\+xml)\b/i.test(response.headers.get('Content-Type') ?? '');
  const names = [path, new URL(url, document.baseURI).pathname];
  if (isHtml && !names.some((name) => HTML_FILE_NAME.test(name))) {
    throw createError(
      'the server answered with an HTML page, as many do for a missing file. Check the URL, or end the ' +
        'file name in .html if the page is the data',
    );
  }
  return readBody(response).catch((error: unknown) => {
    throw error instanceof TypeError ? createError('the response body was interrupted or corrupt') : error;
  });
}
