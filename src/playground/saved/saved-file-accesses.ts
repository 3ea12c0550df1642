import { hashValue } from '../../data/hash.ts';
import type { FileAccess } from '../../program/runner/index.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { parseStrings, VersionedRecord } from './versioned-record.ts';

export interface RecordedAccesses {
  /** Files that a run read before it wrote them. */
  inputPaths: string[];
  /** Files and directories that a run wrote before it read them. */
  outputPaths: string[];
  /** Whether the last run had the given source and succeeded, so that the paths are all that it accesses. */
  isComplete: boolean;
}

export const isAtOrBelow = (path: string, ancestor: string): boolean => `${path}/`.startsWith(`${ancestor}/`);

/** The file accesses of a workspace's last successful run, and of the failed runs after it. Share reads them. */
export class SavedFileAccesses {
  readonly #record: VersionedRecord<'inputPaths' | 'outputPaths' | 'sourceHash'>;
  #inputPaths = new Set<string>();
  #outputPaths = new Set<string>();

  constructor({ language, id }: Workspace) {
    this.#record = new VersionedRecord(`file-accesses/${language}/${id}`);
  }

  startRun(): void {
    [this.#inputPaths, this.#outputPaths] = [new Set(), new Set()];
  }

  addAccess({ mode, path }: FileAccess): void {
    const ancestors = path.split('/').map((_, index, segments) => segments.slice(0, index + 1).join('/'));
    if (this.#inputPaths.has(path) || ancestors.some((ancestor) => this.#outputPaths.has(ancestor))) return;
    (mode === 'read' ? this.#inputPaths : this.#outputPaths).add(path);
  }

  /** `succeededSource` is the program's text if the run succeeded. */
  finishRun(succeededSource: string | undefined): void {
    if (succeededSource === undefined) this.#record.write(this.#mergePaths());
    else if (this.#inputPaths.size + this.#outputPaths.size === 0) this.#record.write(undefined);
    else {
      const [inputPaths, outputPaths] = [[...this.#inputPaths], [...this.#outputPaths]];
      this.#record.write({ inputPaths, outputPaths, sourceHash: hashValue(succeededSource) });
    }
  }

  read(source: string): RecordedAccesses {
    return { ...this.#mergePaths(), isComplete: this.#record.read()?.sourceHash === hashValue(source) };
  }

  /** The stored paths, with those of this tab's last run, which may be unfinished or unsaved. */
  #mergePaths(): Omit<RecordedAccesses, 'isComplete'> {
    const { inputPaths, outputPaths } = this.#record.read() ?? {};
    return {
      inputPaths: [...new Set([...parseStrings(inputPaths), ...this.#inputPaths])],
      outputPaths: [...new Set([...parseStrings(outputPaths), ...this.#outputPaths])],
    };
  }
}
