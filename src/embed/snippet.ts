import { CancelledError } from '../errors.ts';
import type { EditorSupport } from '../languages/editor-registry.ts';
import { DEFAULT_LANGUAGE, type Language } from '../languages/registry.ts';
import type { RunResult } from '../program/runner/index.ts';
import { Observable } from '../ui/observable.ts';
import { type Declaration, readDeclaration, readSource } from './declaration.ts';
import { readLanguage } from './language-attributes.ts';
import { pageSnippets, type SnippetCell } from './running/snippet-cell.ts';
import type { SnippetRun } from './running/snippet-run.ts';

type RunModule = typeof import('./running/index.ts');

interface LoadedEditor {
  CodeEditor: typeof import('./code-editor.tsx').CodeEditor;
  language: Language;
  editorSupport: EditorSupport;
}

/** Loaded at the first run of any snippet. */
let runModule: RunModule | undefined;

const createStoppedResult = (): RunResult => ({
  status: 'stopped',
  error: new CancelledError('JOB_CANCELLED', 'The snippet was stopped.'),
});

function throwLoadError(cause: unknown): never {
  const advice =
    "Check the connection and reload. If the page has a Content Security Policy, script-src must allow the embed's directory.";
  throw new Error(`Part of Kindling could not be loaded (${String(cause)}). ${advice}`, { cause });
}

/** The model of one element. It loads the editor and the engine lazily. */
export class Snippet extends Observable implements SnippetCell {
  readonly host: HTMLElement;
  editor: LoadedEditor | undefined;
  /** The run whose output is displayed. */
  latestRun: SnippetRun | undefined;
  /** Whether the code of this snippet, or of a linked snippet above it, has changed since `latestRun`. */
  isOutdated = false;
  /** Set if a run failed to start or the editor failed to load. */
  errorMessage: string | undefined;
  /** The line that the editor is to focus. Each request is a new object. */
  lineRequest: { line: number } | undefined;
  /** Incremented to remount the editor. */
  editorKey = 0;
  #editedSource: string | undefined;
  /** Identifies the run that is waiting for `runModule` to load. */
  #startToken: object | undefined;

  constructor(host: HTMLElement) {
    super();
    this.host = host;
  }

  /** Recomputes `isOutdated` for every snippet. Call it after any change to the page's code or to a run. */
  static updateOutdatedFlags(): void {
    runModule?.updateOutdatedFlags();
  }

  get runModule(): RunModule | undefined {
    return runModule;
  }

  /** Reads `host` on demand, because its children may be parsed or rendered after it. */
  get source(): string {
    return this.#editedSource ?? readSource(this.host);
  }

  get declaration(): Declaration {
    return readDeclaration(this.host);
  }

  get isLoading(): boolean {
    return this.#startToken !== undefined;
  }

  get isRunning(): boolean {
    return this.isLoading || (this.latestRun?.state.isRunning ?? false);
  }

  get canReset(): boolean {
    return (this.#editedSource ?? this.latestRun ?? this.errorMessage) !== undefined;
  }

  get #editorLanguage(): Language {
    return readLanguage(this.host) ?? DEFAULT_LANGUAGE;
  }

  /** Reloads an open editor if the element's language has changed. */
  updateEditorLanguage(): void {
    if (this.editor && this.editor.language !== this.#editorLanguage) void this.openEditor();
  }

  setOutdated(isOutdated: boolean): void {
    if (isOutdated === this.isOutdated) return;
    this.isOutdated = isOutdated;
    this.notifyListeners();
  }

  edit(source: string): void {
    this.#editedSource = source;
    if (this.latestRun) this.latestRun.state.errorLine = undefined;
    Snippet.updateOutdatedFlags();
    this.notifyListeners();
  }

  /** Loads the editor for the current language, and focuses `line` if it is given. */
  async openEditor(line?: number): Promise<void> {
    if (line) this.lineRequest = { line };
    try {
      const language = this.#editorLanguage;
      const { CodeEditor, loadEditorSupport } = await import('./code-editor.tsx').catch(throwLoadError);
      const editorSupport = await loadEditorSupport(language).catch(throwLoadError);
      if (language === this.#editorLanguage) this.editor = { CodeEditor, language, editorSupport };
      else return await this.openEditor();
    } catch (error) {
      this.errorMessage = (error as Error).message;
    }
    this.notifyListeners();
  }

  /** Never rejects. A run that does not succeed has an `error`. */
  async run({ returnsResult = false } = {}): Promise<RunResult> {
    this.stop();
    const startToken = (this.#startToken = {});
    this.errorMessage = undefined;
    this.isOutdated = false;
    this.notifyListeners();
    if (!this.editor && !this.host.hasAttribute('readonly')) void this.openEditor();
    try {
      runModule ??= await import('./running/index.ts').catch(throwLoadError);
      if (this.#startToken !== startToken) return createStoppedResult();
      this.latestRun = runModule.startRun(this, returnsResult);
      this.latestRun.state.subscribe(() => this.notifyListeners());
    } catch (error) {
      this.latestRun = undefined;
      this.errorMessage = (error as Error).message;
      return { status: 'failed', error: error as Error };
    } finally {
      if (this.#startToken === startToken) this.#startToken = undefined;
      this.notifyListeners();
    }
    const result = await this.latestRun.result;
    Snippet.updateOutdatedFlags();
    return result.status === 'stopped' ? createStoppedResult() : result;
  }

  stop(): void {
    this.#startToken = undefined;
    this.latestRun?.notebook.stopCell(this);
    this.notifyListeners();
  }

  reset(): void {
    this.latestRun?.notebook.clearCell(this);
    this.#editedSource = this.latestRun = this.errorMessage = this.lineRequest = undefined;
    this.editorKey++;
    this.stop();
    Snippet.updateOutdatedFlags();
  }

  connect(): void {
    pageSnippets.add(this);
    Snippet.updateOutdatedFlags();
  }

  /** Releases the workers. Edits and output are retained in case the element is reconnected. */
  disconnect(): void {
    pageSnippets.delete(this);
    this.stop();
    this.lineRequest = undefined;
    runModule?.releaseSnippet(this);
    Snippet.updateOutdatedFlags();
  }
}
