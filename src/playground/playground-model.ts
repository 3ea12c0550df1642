import { SparkContext } from '../index.ts';
import { downloadFile } from '../ui/download-file.ts';
import { FileListModel } from '../ui/files/file-list-model.ts';
import { Observable } from '../ui/observable.ts';
import { Session, type SessionRunOptions } from '../ui/session.ts';
import { ShellInput } from '../ui/shell/shell-input.ts';
import { createFileEditor } from './files/file-editor.ts';
import { SavedDraft } from './saved/saved-draft.ts';
import { SavedFileAccesses } from './saved/saved-file-accesses.ts';
import { SavedHistory } from './saved/saved-history.ts';
import { SavedSettings } from './saved/saved-settings.ts';
import { areSettingsEqual, type Settings } from './workspace/settings.ts';
import { WorkspaceFiles } from './files/workspace-files.ts';
import type { Workspace } from './workspace/workspace.ts';

/** An open workspace: its text and settings as edited, and the context and sessions that run it. */
export class PlaygroundModel extends Observable {
  readonly workspace: Workspace;
  readonly draft: SavedDraft;
  readonly fileAccesses: SavedFileAccesses;
  readonly shellInput: ShellInput;
  settings: Settings;
  sc!: SparkContext;
  readonly fileList = new FileListModel();
  workspaceFiles!: WorkspaceFiles;
  program!: Session;
  shell!: Session;
  /** The session that ran last, whose RDDs and jobs the views display. */
  activeSession!: Session;
  #filesReady: Promise<unknown> = Promise.resolve();
  readonly #savedSettings: SavedSettings;
  /** The settings that `sc` was created with. */
  #contextSettings!: Settings;
  #runCount = 0;
  readonly #closed = new AbortController();

  constructor(workspace: Workspace) {
    super();
    this.workspace = workspace;
    this.draft = new SavedDraft(workspace);
    this.fileAccesses = new SavedFileAccesses(workspace);
    this.shellInput = new ShellInput(new SavedHistory(workspace.language), (source) =>
      this.#runInShell(source),
    );
    this.#savedSettings = new SavedSettings(workspace);
    this.settings = this.#savedSettings.read();
    this.#createContext();

    let { source } = this;
    this.draft.subscribe(() => {
      if (source !== this.source) this.program.errorLine = undefined;
      source = this.source;
      this.notifyListeners();
    });
    // Workers start while the user reads, and their script is no part of the first screen.
    for (const type of ['pointermove', 'keydown'])
      addEventListener(type, () => this.program.runner.startWorkers(), {
        once: true,
        signal: this.#closed.signal,
      });
    // A frozen page, or one in the back-forward cache, can miss `storage` events.
    for (const type of ['storage', 'pageshow', 'focus'])
      addEventListener(type, () => this.#syncWithOtherTabs(), { signal: this.#closed.signal });
  }

  get source(): string {
    return this.draft.source;
  }

  get isEdited(): boolean {
    return this.source !== this.workspace.source || !areSettingsEqual(this.settings, this.workspace.settings);
  }

  /** False while the browser refuses to store the edits. */
  get isSaved(): boolean {
    return !this.isEdited || (this.draft.isSaved && this.#savedSettings.isSaved);
  }

  /** Whether another tab has changed `settings` since `sc` was created. */
  get hasPendingSettings(): boolean {
    return !areSettingsEqual(this.settings, this.#contextSettings);
  }

  get isRunning(): boolean {
    return this.program.isRunning || this.shell.isRunning;
  }

  /** Replaces the context, whose options are immutable. Files and output are retained. */
  updateSettings(changes: Partial<Settings>): void {
    this.#savedSettings.update(changes);
    this.settings = this.#savedSettings.read();
    this.#restartContext();
  }

  /** Reverts the user's changes to the workspace's base files. Call it after `updateSettings`. */
  restoreFiles(): void {
    this.#awaitBeforeRun(this.workspaceFiles.restoreFiles());
  }

  /** Resolves when the files that the workspace comes with are readable. */
  async waitForFiles(): Promise<void> {
    await this.#filesReady;
  }

  async run(): Promise<void> {
    this.#syncWithOtherTabs();
    if (this.hasPendingSettings && !this.shell.isRunning) this.#restartContext();
    const { program, source } = this;
    const runNumber = ++this.#runCount;
    this.activeSession = program;
    this.fileAccesses.startRun();
    const { status } = await program.run(source, this.#runOptions);
    if (runNumber === this.#runCount)
      this.fileAccesses.finishRun(status === 'succeeded' ? source : undefined);
    if (program === this.program && !this.sc.isStopped) program.runner.prepare();
  }

  stop(): void {
    this.shellInput.clearQueue();
    for (const session of [this.program, this.shell]) if (session.isRunning) void session.stop();
  }

  restartShell(): void {
    this.shellInput.clearQueue();
    if (!this.shell.isRunning) this.#logShellRestart();
    void this.shell.stop();
  }

  close(): Promise<void> {
    this.#closed.abort();
    this.shellInput.clearQueue();
    return this.#stopContext();
  }

  async #runInShell(source: string): Promise<void> {
    this.activeSession = this.shell;
    this.shell.output.addEntries([{ kind: 'input', text: source }]);
    await this.shell.run(source, this.#runOptions);
  }

  /** New settings replace the context only if that discards nothing. Otherwise they are pending until the next run. */
  #syncWithOtherTabs(): void {
    const settings = this.#savedSettings.read();
    if (!areSettingsEqual(settings, this.settings)) this.settings = settings;
    const isContextUnused = this.program.status === 'idle' && this.shell.status === 'idle';
    if (this.hasPendingSettings && isContextUnused) this.#restartContext();
    this.draft.refresh();
  }

  #restartContext(): void {
    void this.#stopContext();
    this.#createContext();
    this.#logShellRestart();
    this.notifyListeners();
  }

  async #stopContext(): Promise<void> {
    const { sc, program, shell } = this;
    await Promise.all([program.dispose(), shell.dispose(), sc.stop()]);
  }

  get #runOptions(): SessionRunOptions {
    return { language: this.workspace.language, prepare: (signal) => this.#fetchFiles(signal) };
  }

  #createContext(): void {
    const { workers, partitions, memoryBytes } = (this.#contextSettings = this.settings);
    this.sc = new SparkContext({
      workers,
      memoryBytes,
      defaultParallelism: partitions,
      store: this.workspace.id,
      trace: true,
    });
    this.fileList.attachContext(this.sc, createFileEditor(this.sc));
    this.program = this.activeSession = new Session(this.sc, {
      output: this.program?.output,
      onFileAccess: (access) => this.fileAccesses.addAccess(access),
    });
    this.shell = new Session(this.sc, { output: this.shell?.output, isPersistentScope: true });
    for (const session of [this.program, this.shell]) session.subscribe(() => this.notifyListeners());
    this.workspaceFiles = new WorkspaceFiles(this.sc, this.workspace);
    this.workspaceFiles.subscribe(() => this.notifyListeners());
    this.#awaitBeforeRun(this.workspaceFiles.provideFiles());
  }

  #logShellRestart(): void {
    const { output } = this.shell;
    if (output.entries.length > 0 && output.entries.at(-1)!.entry.kind !== 'note')
      output.addEntries([
        { kind: 'note', text: 'The shell has restarted. Variables and cached RDDs are gone.' },
      ]);
  }

  /** A program may not need the file that failed, so a rejection of `update` is reported and does not block runs. */
  #awaitBeforeRun(update: Promise<void>): void {
    this.#filesReady = update.catch((error: Error) =>
      this.program.output.addEntries([{ kind: 'error', text: error.message }]),
    );
  }

  /** Downloads a link's URL files at its first run, so that opening the link sends no request. */
  async #fetchFiles(signal: AbortSignal): Promise<void> {
    await this.#filesReady;
    for (const [path, url] of Object.entries(this.workspace.urls)) {
      if (await this.sc.fs.exists(path)) continue;
      this.activeSession.output.addEntries([{ kind: 'note', text: `Fetching ${path}…` }]);
      await downloadFile({ path, url }, { signal, mode: 'same-origin' }, ({ body }) =>
        this.sc.fs.write(path, body ?? ''),
      );
    }
  }
}
