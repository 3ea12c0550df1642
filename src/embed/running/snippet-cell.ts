import type { Declaration } from '../declaration.ts';
import type { SnippetRun } from './snippet-run.ts';

/** What the execution code needs of a snippet. */
export interface SnippetCell {
  readonly host: HTMLElement;
  readonly source: string;
  /** Throws if the element's attributes or children are invalid. */
  readonly declaration: Declaration;
  readonly latestRun: SnippetRun | undefined;
  readonly isRunning: boolean;
  setOutdated(isOutdated: boolean): void;
  openEditor(line: number): Promise<void>;
}

/** The snippets whose elements are in the document, in no particular order. */
export const pageSnippets = new Set<SnippetCell>();
