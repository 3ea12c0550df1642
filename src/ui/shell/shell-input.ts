import { Observable } from '../observable.ts';

export interface ShellHistory {
  /** Oldest first. */
  getEntries(): readonly string[];
  addEntry(source: string): void;
}

/** The shell's input that has not run yet. It outlives the view, which is unmounted while another tab is selected. */
export class ShellInput extends Observable {
  readonly #history: ShellHistory;
  /** The text at the prompt. */
  text = '';
  /** How many history entries the prompt has gone back, and the text that it had before that. */
  #recall: { entries: readonly string[]; offset: number; typedText: string } | undefined;
  /** Inputs that were submitted while an earlier one was running. */
  queue: string[] = [];
  readonly #execute: (source: string) => Promise<unknown>;
  #isExecuting = false;

  /** `execute` is called for one input at a time, and must not reject. */
  constructor(history: ShellHistory, execute: (source: string) => Promise<unknown>) {
    super();
    this.#history = history;
    this.#execute = execute;
  }

  submit(source: string): void {
    this.#recall = undefined;
    this.#history.addEntry(source);
    this.queue.push(source);
    this.notifyListeners();
    if (!this.#isExecuting) void this.#drainQueue();
  }

  /** The inputs stay in the history. */
  clearQueue(): void {
    this.queue = [];
    this.notifyListeners();
  }

  /** Moves `step` entries back in the history. Returns the text for the prompt, or `undefined` at either end. */
  recallEntry(step: 1 | -1): string | undefined {
    // The entries are a snapshot, so that another tab's inputs do not shift the offset.
    const recall = this.#recall ?? { entries: this.#history.getEntries(), offset: 0, typedText: this.text };
    const offset = recall.offset + step;
    if (offset < 0 || offset > recall.entries.length) return undefined;
    this.#recall = offset === 0 ? undefined : { ...recall, offset };
    return offset === 0 ? recall.typedText : recall.entries.at(-offset);
  }

  async #drainQueue(): Promise<void> {
    this.#isExecuting = true;
    while (this.queue.length > 0) {
      const source = this.queue.shift()!;
      this.notifyListeners();
      await this.#execute(source);
    }
    this.#isExecuting = false;
  }
}
