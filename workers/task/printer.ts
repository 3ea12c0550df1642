import { CONSOLE_METHOD_NAMES, createConsoleMethods } from '../../src/data/console.ts';
import type { PrintedLine } from '../../src/plan/engine.ts';
import { LIMITS } from '../../src/plan/limits.ts';
import { OutputLimit } from '../../src/plan/output-limit.ts';
import type { TaskReply, WorkerMessage } from '../../src/plan/task.ts';

/** A task's first lines are sent singly, so that those before an infinite loop are shown. Later ones are batched. */
const UNBATCHED_LINE_COUNT = 200;
const BATCH_INTERVAL_MS = 30;
const MAX_CHARACTERS = 2 ** 24;

/** The replies of the current batch that the page has not been sent. */
export const unsentReplies: TaskReply[] = [];

/** Sends `unsentReplies` first, so that the page attributes `notice` to the running task. */
export function postWorkerMessage(notice: WorkerMessage): void {
  if (unsentReplies.length > 0) postMessage({ notice: 'replies', replies: unsentReplies.splice(0) });
  postMessage(notice);
}

/** Sends what one task prints to the page. */
export class Printer {
  static current: Printer | undefined;

  readonly #partition: number;
  readonly #limit = new OutputLimit(LIMITS.printedLines, MAX_CHARACTERS);
  #batch: PrintedLine[] = [];

  #isFull = false;
  #lastFlushTime = 0;
  #console: ReturnType<typeof createConsoleMethods> | undefined;

  constructor(partition: number) {
    this.#partition = partition;
  }

  /** Calls a method of this task's own console. */
  callConsole(method: string, args: never[]): void {
    if (this.#isFull) return;
    this.#console ??= createConsoleMethods((text) => this.#print(text));
    this.#console[method](...args);
  }

  #print(text: string): void {
    this.#batch.push({ text, partition: this.#partition });
    this.#isFull = !this.#limit.tryAddLine(text.length);
    if (this.#isFull) this.warn(`Partition ${this.#partition} printed too much; the rest is not shown.`);
    if (
      this.#limit.lineCount <= UNBATCHED_LINE_COUNT ||
      performance.now() - this.#lastFlushTime > BATCH_INTERVAL_MS
    )
      this.flush();
  }

  warn(text: string): void {
    this.#batch.push({ text });
    this.flush();
  }

  flush(): void {
    if (this.#batch.length > 0) postWorkerMessage({ notice: 'print', lines: this.#batch });
    this.#batch = [];
    this.#lastFlushTime = performance.now();
  }
}

export function captureConsole(): void {
  for (const method of CONSOLE_METHOD_NAMES) {
    Reflect.set(console, method, (...args: never[]) => Printer.current?.callConsole(method, args));
  }
}
