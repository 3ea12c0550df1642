import type { Extension } from '@codemirror/state';

/** What the editor, the shell and the playground need for one language. */
export interface EditorSupport {
  /** Highlighting, indentation and completion. */
  readonly extension: Extension;
  /** The initial text of the playground's draft. */
  readonly starterProgram: string;
  /** One line that the empty shell suggests. */
  readonly exampleInput?: string;
  /** Whether Enter at the shell's prompt continues `source` on a new line instead of submitting it. */
  isIncompleteInput(source: string): boolean;
  /** Finds the file paths in `source` without running it. */
  scanPaths(source: string): PathScan;
  /** Converts `source` to a file for `spark-submit`. Absent if Spark cannot run the language. */
  createStandaloneFile?(source: string, programName: string): StandaloneFile;
}

export interface FileCall {
  mode: 'read' | 'list' | 'write';
  /** `undefined` unless the path is a plain string literal. */
  path: string | undefined;
}

export interface PathScan {
  /** In the order of their arguments in the source. */
  calls: FileCall[];
  /** All strings that could be paths, with the wildcard `*` for each interpolation. */
  patterns: string[];
}

export interface StandaloneFile {
  fileName: string;
  mediaType: string;
  text: string;
}
