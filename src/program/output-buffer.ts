import type { OutputDetail } from '../languages/runtime.ts';

export type OutputListener = (line: string, detail: OutputDetail) => void;

const MAX_LINES = 100_000;
const MAX_CHARACTERS = 20_000_000;

/** The lines that one run prints. The listener receives all of them, but retention is bounded. */
export class OutputBuffer {
  readonly #retainedLines: string[] = [];
  #characterCount = 0;
  #droppedLineCount = 0;
  #listener: OutputListener | undefined;

  constructor(listener: OutputListener | undefined) {
    this.#listener = listener;
  }

  print(text: string, detail: OutputDetail): void {
    for (const [index, line] of text.split('\n').entries()) {
      this.#characterCount += line.length;
      if (this.#retainedLines.length < MAX_LINES && this.#characterCount <= MAX_CHARACTERS)
        this.#retainedLines.push(line);
      else this.#droppedLineCount++;
      this.#listener?.(line, index > 0 && detail.args ? {} : detail);
    }
  }

  /** An aborted program may continue to print. */
  removeListener(): void {
    this.#listener = undefined;
  }

  get lines(): string[] {
    return this.#droppedLineCount > 0
      ? [...this.#retainedLines, `… ${this.#droppedLineCount} more lines were not kept`]
      : [...this.#retainedLines];
  }
}
