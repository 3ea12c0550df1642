/** What the script tag's `data-` attributes, or `configure`, set for the whole page. */
export interface EmbedSettings {
  /** Code blocks that match become snippets, now and whenever they are added. */
  selector?: string;
  /** A directory on the page's own origin that serves the package's `worker.js` and `driver.js`. */
  workerFolder?: string;
  /** For snippets with no `pyodide-url` attribute. */
  pyodideUrl?: string;
  /** For snippets with no `views` attribute. */
  views?: string;
}

export interface SnippetResult {
  /** The value of the last expression. One that cannot leave its worker comes as the text that it prints as. */
  value: unknown;
  /** The printed lines. */
  output: string[];
}

/** The `<kindling-playground>` element. */
export interface KindlingPlaygroundElement extends HTMLElement {
  /** Runs the code as it stands. Rejects if it is stopped, or if it fails, with `line` and `output` on the error. */
  run(): Promise<SnippetResult>;
  stop(): void;
  /** Stops, clears the output and goes back to the author's code. */
  reset(): void;
}

declare global {
  interface HTMLElementTagNameMap {
    'kindling-playground': KindlingPlaygroundElement;
  }
}
