import type { OutputEntry } from '../../program/runner/index.ts';
import { Observable } from '../observable.ts';
import { continuesTextTable } from './text-table.ts';

/** Exceeds the output limit of one run, so only a shell's earlier entries are dropped. */
const MAX_ENTRIES = 2000;

/** The model of an output view. */
export class OutputLog extends Observable {
  entries: { id: number; entry: OutputEntry }[] = [];
  #nextId = 0;
  #isNotifyScheduled = false;

  addEntries(entries: OutputEntry[]): void {
    for (const entry of entries) {
      const last = this.entries.at(-1);
      if (entry.kind === 'overflow' && last?.entry.kind === 'overflow') last.entry = entry;
      else if (entry.kind === 'line' && last?.entry.kind === 'line' && continuesTextTable(last.entry, entry))
        last.entry = { ...last.entry, text: `${last.entry.text}\n${entry.text}` };
      else this.entries.push({ id: this.#nextId++, entry });
    }
    this.entries.splice(0, this.entries.length - MAX_ENTRIES);
    // Coalesces notifications to one per animation frame.
    if (this.#isNotifyScheduled) return;
    this.#isNotifyScheduled = true;
    requestAnimationFrame(() => {
      this.#isNotifyScheduled = false;
      this.notifyListeners();
    });
  }

  clear(): void {
    this.entries = [];
    this.notifyListeners();
  }
}
