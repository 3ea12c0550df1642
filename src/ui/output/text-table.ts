/** Recognizes the output of `console.table`, which arrives as one entry per line. */
import type { TextEntry } from '../../program/runner/index.ts';

export const isTextTable = (text: string): boolean => /^ *┌─/.test(text);

/** Whether `line` is the next row or border of the unfinished text table in `previous`. */
export const continuesTextTable = (previous: TextEntry, line: TextEntry): boolean =>
  /^ *[│├└]/.test(line.text) &&
  isTextTable(previous.text) &&
  !previous.text.endsWith('┘') &&
  previous.partition === line.partition;
