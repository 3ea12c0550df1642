import type MagicString from 'magic-string';
import { extractLineBreaks } from './syntax.ts';

/** Replaces a range of the original text, and any edits inside it, without changing later line numbers. */
export function replaceKeepingLines(code: MagicString, start: number, end: number, replacement = ''): void {
  code.update(start, end, replacement + extractLineBreaks(code.original.slice(start, end)));
}
