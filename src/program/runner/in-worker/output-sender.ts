import { OutputLimit } from '../../../plan/output-limit.ts';
import type { OutputEntry, TextEntry } from '../protocol.ts';
import { setUntrackedTimeout } from './pending-work.ts';
import { toTable } from './tabulate.ts';

/** The first lines are sent individually, so that those before an infinite loop are shown. Later ones are batched. */
const UNBATCHED_LINE_COUNT = 300;
const BATCH_MS = 100;
const HEAD = { lines: 1000, characters: 300_000, tables: 50, lineLength: 10_000 };
const TAIL = { lines: 100, lineLength: 300 };
const MAX_DIAGNOSTICS = 20;

function truncateEntry(entry: TextEntry, length: number): TextEntry {
  const excessLength = entry.text.length - length;
  return excessLength > 0 ? { ...entry, text: `${entry.text.slice(0, length)}… (cut short)` } : entry;
}

/** Sends one run's output to the page: the first lines up to `HEAD`, and of the rest only the last `TAIL.lines`. */
export class OutputSender {
  readonly #send: (entries: OutputEntry[]) => Promise<void>;
  readonly #headLimit = new OutputLimit(HEAD.lines, HEAD.characters);
  readonly #diagnostics = new Set<string>();
  #batch: OutputEntry[] = [];
  #tail: TextEntry[] = [];
  #overflowCount = 0;
  #isTailUnsent = false;

  #tableCount = 0;
  #lastFlushTime = 0;
  #isFlushScheduled = false;
  #delivered = Promise.resolve();

  constructor(send: (entries: OutputEntry[]) => Promise<void>) {
    this.#send = send;
  }

  /** `value` is the printed value, from which a table may be derived. */
  print(line: TextEntry, value?: unknown): void {
    if (this.#headLimit.tryAddLine(Math.min(line.text.length, HEAD.lineLength)))
      this.#batch.push(this.#createHeadEntry(line, value));
    else {
      if (this.#tail.push(truncateEntry(line, TAIL.lineLength)) > 2 * TAIL.lines)
        this.#tail.splice(0, TAIL.lines);
      this.#overflowCount++;
      this.#isTailUnsent = true;
    }
    const isEarly = this.#headLimit.lineCount <= UNBATCHED_LINE_COUNT && this.#overflowCount === 0;
    if (isEarly || performance.now() - this.#lastFlushTime > BATCH_MS) void this.flush();
    else this.#scheduleFlush();
  }

  /** Sends the program's value, regardless of the output limits. */
  showValue(text: string, value: unknown): void {
    void this.flush();
    this.#batch.push({ ...truncateEntry({ kind: 'value', text }, HEAD.lineLength), table: toTable(value) });
  }

  /** Sends a hint or an error, unless one with the same text was sent before. */
  sendDiagnostic(entry: Extract<OutputEntry, { kind: 'hint' | 'note' | 'input' | 'error' }>): void {
    if (this.#diagnostics.has(entry.text) || this.#diagnostics.size === MAX_DIAGNOSTICS) return;
    this.#diagnostics.add(entry.text);
    void this.flush();
    this.#batch.push({ ...entry, text: entry.text.slice(0, HEAD.lineLength) });
    void this.flush();
  }

  /** Resolves when the page has received all entries so far. */
  flush(): Promise<void> {
    if (this.#isTailUnsent) {
      const last = this.#tail.slice(-TAIL.lines);
      this.#batch.push({ kind: 'overflow', skippedCount: this.#overflowCount - last.length, last });
    }
    if (this.#batch.length > 0) this.#delivered = this.#send(this.#batch);
    this.#batch = [];
    this.#isTailUnsent = false;
    this.#lastFlushTime = performance.now();
    return this.#delivered;
  }

  #createHeadEntry(line: TextEntry, value: unknown): TextEntry {
    const entry = truncateEntry(line, HEAD.lineLength);
    const table = this.#tableCount < HEAD.tables ? toTable(value) : undefined;
    if (table) this.#tableCount++;
    return { ...entry, table };
  }

  #scheduleFlush(): void {
    if (this.#isFlushScheduled) return;
    this.#isFlushScheduled = true;
    setUntrackedTimeout(() => {
      this.#isFlushScheduled = false;
      void this.flush();
    }, BATCH_MS);
  }
}
