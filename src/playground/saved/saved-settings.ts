import { areSettingsEqual, type Settings, parseSettings } from '../workspace/settings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { readLegacyEdits } from './legacy-records.ts';
import { VersionedRecord } from './versioned-record.ts';

/** The cluster settings of one workspace. They have their own record, so changing one never writes the draft. */
export class SavedSettings {
  readonly #workspace: Workspace;
  readonly #record: VersionedRecord<'settings' | 'legacySettings'>;
  #unsavedChanges: Partial<Settings> | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#record = new VersionedRecord(`settings/${workspace.language}/${workspace.id}`);
  }

  get isSaved(): boolean {
    return this.#unsavedChanges === undefined;
  }

  /** Reads the current settings, and imports those that release 0.1.0 has written since the last import. */
  read(): Settings {
    const { settings: legacySettings } = readLegacyEdits(this.#workspace);
    let stored = this.#record.read();
    if (legacySettings && JSON.stringify(legacySettings) !== JSON.stringify(stored?.legacySettings)) {
      stored = { settings: legacySettings, legacySettings };
      this.#record.write(stored);
    }
    return { ...parseSettings(stored?.settings ?? this.#workspace.settings), ...this.#unsavedChanges };
  }

  /** Settings that `changes` omits keep their stored values, which another tab may have written. */
  update(changes: Partial<Settings>): void {
    const settings = { ...this.read(), ...changes };
    const isSaved = this.#record.write({
      ...this.#record.read(),
      settings: areSettingsEqual(settings, this.#workspace.settings) ? undefined : settings,
    });
    this.#unsavedChanges = isSaved ? undefined : { ...this.#unsavedChanges, ...changes };
  }
}
