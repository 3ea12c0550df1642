/** The end offset of each part. A text of `ends.length` or more code units is left to the engine's own `split`. */
const ends = new Int32Array(4096);

/** `text.split(separator)` for one character. V8's `split` calls its C++ runtime, which is slow for a short text. */
export function splitString(text: string, separator: string): string[] {
  if (text.length >= ends.length) return text.split(separator);
  let count = 0;
  for (let index = -1; (index = text.indexOf(separator, index + 1)) >= 0;) ends[count++] = index;
  ends[count++] = text.length;
  const parts = new Array<string>(count);
  for (let i = 0, start = 0; i < count; start = ends[i++] + 1) parts[i] = text.slice(start, ends[i]);
  return parts;
}
