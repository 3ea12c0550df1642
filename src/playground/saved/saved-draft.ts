import { generateUniqueId } from '../../data/random.ts';
import { Observable } from '../../ui/observable.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { readLegacyEdits } from './legacy-records.ts';
import { listKeys } from './local-storage.ts';
import { parseString, parseStrings, VersionedRecord } from './versioned-record.ts';

/** A writer that is dropped from `revisions` and is still open sees a conflict, so the limit loses no text. */
const MAX_WRITER_COUNT = 32;
const LEGACY_WRITER_ID = 'legacy';

/** A text that lost a write conflict. It is stored until the user discards it. */
export interface ConflictCopy {
  key: string;
  source: string;
}

interface DraftFields {
  source: string;
  /** A version vector: for each recent writer, `<writer ID>:<write count>` of its last write. */
  revisions: string[];
  /** The text that was last imported from release 0.1.0. */
  legacySource: string | undefined;
}

/**
 * The program text of one workspace, shared by all tabs. `localStorage` has no transactions, so conflicts are detected
 * twice: before a write, if the stored text is not the one that this tab last saw, and after it, if the stored
 * revisions lack this tab's write. Either way, the text that would be lost becomes a conflict copy.
 */
export class SavedDraft extends Observable {
  source: string;
  /** False while `source` is only in memory. */
  isSaved = true;
  readonly #workspace: Workspace;
  readonly #record: VersionedRecord<keyof DraftFields>;
  readonly #conflictKeyPrefix: string;
  readonly #writerId = generateUniqueId();
  #writeCount = 0;
  /** The stored text that `source` is derived from. */
  #baseSource: string;
  /** The revision of `source`, if this tab wrote it. */
  #ownRevision: string | undefined;
  #conflictCopies: ConflictCopy[] = [];

  constructor(workspace: Workspace) {
    super();
    this.#workspace = workspace;
    this.#record = new VersionedRecord(`drafts/${workspace.language}/${workspace.id}`);
    this.#conflictKeyPrefix = `conflicts/${workspace.language}/${workspace.id}/`;
    this.source = this.#baseSource = workspace.source;
    this.refresh();
  }

  /** Whether a newer release owns the record. Edits are then saved as a conflict copy. */
  get isNewerVersion(): boolean {
    return this.#record.isNewerVersion;
  }

  get conflictCopies(): ConflictCopy[] {
    return this.#conflictCopies.filter(({ source }) => source !== this.source);
  }

  edit(source: string): void {
    if (source === this.source) return;
    this.source = source;
    this.#saveSource();
    this.#publishState();
  }

  /** Adopts what other tabs have stored. A text that could not be saved is retained, and saved again. */
  refresh(): void {
    if (!this.isSaved) this.#saveSource();
    const stored = this.#readFields();
    if (this.isSaved && stored && stored.source !== this.#baseSource) {
      const isOverwritten = this.#ownRevision !== undefined && !stored.revisions.includes(this.#ownRevision);
      if (isOverwritten) this.isSaved = this.#saveConflictCopy(this.source);
      if (this.isSaved) {
        this.source = this.#baseSource = stored.source;
        this.#ownRevision = undefined;
      }
    }
    this.#publishState();
  }

  /** Exchanges `source` and the text of `copy`. */
  swapWithConflictCopy(copy: ConflictCopy): void {
    if (!this.#saveConflictCopy(this.source)) this.isSaved = false;
    else {
      this.edit(copy.source);
      if (this.isSaved) new VersionedRecord(copy.key).write(undefined);
    }
    this.#publishState();
  }

  discardConflictCopy({ key }: ConflictCopy): void {
    new VersionedRecord(key).write(undefined);
    this.#publishState();
  }

  #saveSource(): void {
    const { source } = this;
    if (this.isNewerVersion) {
      this.isSaved = this.#saveConflictCopy(source, this.#writerId);
      return;
    }
    const stored = this.#readFields();
    const hasConflict = stored && stored.source !== this.#baseSource && stored.source !== source;
    const revision = `${this.#writerId}:${++this.#writeCount}`;
    const others = stored?.revisions.filter((other) => !other.startsWith(`${this.#writerId}:`)) ?? [];
    const revisions = [...others, revision].slice(-MAX_WRITER_COUNT);
    this.isSaved =
      (!hasConflict || this.#saveConflictCopy(stored.source)) &&
      this.#writeFields({ source, revisions, legacySource: stored?.legacySource });
    if (this.isSaved) [this.#baseSource, this.#ownRevision] = [source, revision];
  }

  /** Reads the record, after importing any text that release 0.1.0 has written since the last import. */
  #readFields(): DraftFields | undefined {
    if (this.isNewerVersion) return undefined;
    const record = this.#record.read();
    const fields: DraftFields = {
      source: parseString(record?.source) ?? this.#workspace.source,
      revisions: parseStrings(record?.revisions),
      legacySource: parseString(record?.legacySource),
    };
    const { source: legacySource } = readLegacyEdits(this.#workspace);
    if (legacySource === undefined || legacySource === fields.legacySource) return record && fields;

    const isEditedSinceImport = fields.source !== (fields.legacySource ?? this.#workspace.source);
    if (isEditedSinceImport && !this.#saveConflictCopy(legacySource, LEGACY_WRITER_ID)) return fields;
    const migrated = { ...fields, legacySource, source: isEditedSinceImport ? fields.source : legacySource };
    this.#writeFields(migrated);
    return migrated;
  }

  /** An unedited text is omitted, so that a later release can update a lesson. */
  #writeFields({ source, ...fields }: DraftFields): boolean {
    return this.#record.write({ ...fields, source: source === this.#workspace.source ? undefined : source });
  }

  /** Replaces the copy with the same `id`. Returns false if the browser refused. */
  #saveConflictCopy(source: string, id = generateUniqueId()): boolean {
    return new VersionedRecord<'source'>(this.#conflictKeyPrefix + id).write({ source });
  }

  #publishState(): void {
    this.#conflictCopies = listKeys(this.#conflictKeyPrefix).flatMap((key) => {
      const source = parseString(new VersionedRecord<'source'>(key).read()?.source);
      return source === undefined ? [] : [{ key, source }];
    });
    this.notifyListeners();
  }
}
