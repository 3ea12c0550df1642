/**
 * A source location maps a function's lines to the user's source: `kindling@7+` for consecutive lines from 7,
 * `kindling@7,9,9` for one number a line, `kindling@` for unknown. No minifier changes a string, so the prefix also
 * marks the calls that the transform has added.
 */
export const UNKNOWN_SOURCE_LOCATION = 'kindling@';

export const encodeFirstLine = (firstLine: number): string => `${UNKNOWN_SOURCE_LOCATION}${firstLine}+`;

export const encodeSourceLocation = (lines: (number | undefined)[]): string =>
  UNKNOWN_SOURCE_LOCATION + lines.join();

/** The user's line for a function's line `offset`, counted from 0. */
export function getSourceLine(sourceLocation: string | undefined, offset: number): number | undefined {
  const lines = sourceLocation?.slice(UNKNOWN_SOURCE_LOCATION.length) ?? '';
  return lines.endsWith('+') ? parseInt(lines) + offset : Number(lines.split(',')[offset]) || undefined;
}
