import type { ShellHistory } from '../../ui/shell/shell-input.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { readLegacyHistory } from './legacy-records.ts';
import { parseStrings, VersionedRecord } from './versioned-record.ts';

const MAX_ENTRY_COUNT = 200;

/** Removes duplicates, of which the last one stays. */
const normalizeEntries = (entries: string[]): string[] =>
  [...new Set(entries.toReversed())].slice(0, MAX_ENTRY_COUNT).reverse();

/** The shell history of one language. Every call reads `localStorage`, so all tabs share it. */
export class SavedHistory implements ShellHistory {
  readonly #language: Workspace['language'];
  readonly #record: VersionedRecord<'entries' | 'legacyEntries'>;
  #unsavedEntries: string[] = [];

  constructor(language: Workspace['language']) {
    this.#language = language;
    this.#record = new VersionedRecord(`history/${language}`);
  }

  getEntries(): string[] {
    const { entries, legacyEntries } = this.#record.read() ?? {};
    const imported = new Set(parseStrings(legacyEntries));
    const notImported = readLegacyHistory(this.#language).filter((entry) => !imported.has(entry));
    return normalizeEntries([...parseStrings(entries), ...notImported, ...this.#unsavedEntries]);
  }

  addEntry(source: string): void {
    this.#unsavedEntries.push(source);
    if (this.#record.write({ entries: this.getEntries(), legacyEntries: readLegacyHistory(this.#language) }))
      this.#unsavedEntries = [];
  }
}
