/** Makes `fetch` resolve relative URLs against `baseUrl`. A worker's own URL is a `blob:` one, which cannot be a base. */
export function setFetchBaseUrl(baseUrl: string): void {
  const nativeFetch = self.fetch;
  self.fetch = (input, init) =>
    nativeFetch(typeof input === 'string' ? (URL.parse(input, baseUrl) ?? input) : input, init);
}
