import type { SparkContext } from '../../index.ts';
import { requireWritablePath } from '../../rdd/files/paths.ts';
import { BaseFiles } from '../../storage/base-files.ts';
import { Observable } from '../../ui/observable.ts';
import { RefreshScheduler } from '../../ui/files/refresh-scheduler.ts';
import { getFileStore } from './file-editor.ts';
import { SAMPLE_FILES } from '../lessons/index.ts';
import type { Workspace } from '../workspace/workspace.ts';

const normalizePath = (path: string): string => requireWritablePath('fs.write', path);

/**
 * The files that a workspace comes with: the sample files, and those of its lesson or link. They are a read-only
 * layer below its store, so only the user's changes are stored, and an unchanged file follows the release.
 */
export class WorkspaceFiles extends Observable {
  /** Whether one of the files is deleted or replaced. */
  isModified = false;
  readonly #workspace: Workspace;
  readonly #baseFiles: BaseFiles;

  constructor(sc: SparkContext, workspace: Workspace) {
    super();
    this.#workspace = workspace;
    this.#baseFiles = new BaseFiles(getFileStore(sc));
    // Runs and the Files view report a storage failure.
    const scheduler = new RefreshScheduler(() => this.#refreshStatus().catch(() => {}));
    sc.subscribe(({ type }) => type === 'filesChange' && scheduler.scheduleRefresh());
  }

  /** Makes the files readable through `sc.fs` at once. If a path is invalid, provides the others and rejects. */
  async provideFiles(): Promise<void> {
    const { files, urls } = this.#workspace;
    const errors: unknown[] = [];
    for (const [path, content] of Object.entries(files)) {
      try {
        if (!Object.hasOwn(urls, path)) this.#baseFiles.addFile(normalizePath(path), content);
      } catch (error) {
        errors.push(error);
      }
    }
    for (const [path, content] of Object.entries(SAMPLE_FILES))
      if (!Object.hasOwn(urls, path) && !this.#baseFiles.findConflict(path))
        this.#baseFiles.addFile(path, content);
    await this.#baseFiles.deleteRedundantCopies();
    await this.#refreshStatus();
    if (errors.length > 0) throw errors[0];
  }

  /**
   * Reverts the user's changes to the files, and moves what that replaces to the trash. A file that a link gives
   * by URL moves there too, so that the next run fetches it again. Other files are not affected.
   */
  async restoreFiles(): Promise<void> {
    await this.#baseFiles.restoreFiles(Object.keys(this.#workspace.urls).map(normalizePath));
  }

  async #refreshStatus(): Promise<void> {
    const isModified = await this.#baseFiles.isModified();
    if (isModified === this.isModified) return;
    this.isModified = isModified;
    this.notifyListeners();
  }
}
