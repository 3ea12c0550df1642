import type { PrintedLine } from '../plan/engine.ts';
import { LIMITS } from '../plan/limits.ts';
import { OutputLimit } from '../plan/output-limit.ts';

const MAX_CHARACTERS = 2 ** 26;

interface PartitionLines {
  buffered: PrintedLine[];
  /** The number of lines accepted from all attempts. A retry repeats these first, and they are skipped. */
  acceptedCount: number;
  isDone: boolean;
}

/** Orders the lines that a job's tasks print by partition. Only the first unfinished partition is unbuffered. */
export class JobPrinter {
  readonly #print: (lines: PrintedLine[]) => void;
  readonly #limit = new OutputLimit(LIMITS.printedLines, MAX_CHARACTERS);
  readonly #warnings = new Set<string>();
  readonly #stages = new Map<number, Map<number, PartitionLines>>();
  #partitions = new Map<number, PartitionLines>();
  #order: number[] = [];
  #flushedCount = 0;

  constructor(print: (lines: PrintedLine[]) => void) {
    this.#print = print;
  }

  /** A retried stage retains its `acceptedCount`s, so no line is printed twice. */
  startStage(stageId: number, partitions: number[]): void {
    this.#partitions = this.#stages.get(stageId) ?? new Map<number, PartitionLines>();
    this.#stages.set(stageId, this.#partitions);
    this.#order = partitions;
    this.#flushedCount = 0;
  }

  /** Returns the callback that receives the lines of one attempt at `partition`. */
  startAttempt(partition: number): (lines: PrintedLine[]) => void {
    const state = this.#getPartitionLines(partition);
    let lineCount = 0;
    return (lines) => {
      for (const line of lines) {
        if (line.partition === undefined) this.#addWarning(line.text, state);
        else if (++lineCount > state.acceptedCount) this.#acceptLine(line, state);
      }
      this.#flushLines(false);
    };
  }

  endPartition(partition: number): void {
    this.#getPartitionLines(partition).isDone = true;
    this.#flushLines(false);
  }

  /** Flushes the buffered lines of all partitions, finished or not. */
  endStage(): void {
    this.#flushLines(true);
  }

  #getPartitionLines(partition: number): PartitionLines {
    if (!this.#partitions.has(partition))
      this.#partitions.set(partition, { buffered: [], acceptedCount: 0, isDone: false });
    return this.#partitions.get(partition)!;
  }

  #acceptLine(line: PrintedLine, state: PartitionLines): void {
    state.acceptedCount++;
    if (this.#limit.tryAddLine(line.text.length)) state.buffered.push(line);
    else this.#addWarning("This job's tasks printed too much; the rest is not shown.", state);
  }

  #addWarning(text: string, state: PartitionLines): void {
    if (!this.#warnings.has(text)) state.buffered.push({ text });
    this.#warnings.add(text);
  }

  #flushLines(isFinal: boolean): void {
    for (; this.#flushedCount < this.#order.length; this.#flushedCount++) {
      const state = this.#partitions.get(this.#order[this.#flushedCount]);
      if (state?.buffered.length) this.#print(state.buffered.splice(0));
      if (!isFinal && !state?.isDone) return;
    }
  }
}
