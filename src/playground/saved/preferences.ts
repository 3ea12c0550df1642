/** Preferences that apply to all workspaces. */
import { loadValue } from './local-storage.ts';
import { VersionedRecord } from './versioned-record.ts';

/** Release 0.1.0 stored each as a bare value under this key. */
type PreferenceName = 'theme' | 'language' | 'split/columns' | 'split/rows';

const getRecord = (name: PreferenceName): VersionedRecord<'value'> =>
  new VersionedRecord(`preferences/${name}`);

/** Until the first `savePreference`, returns the value of release 0.1.0. The caller validates the result. */
export function loadPreference(name: PreferenceName): unknown {
  const record = getRecord(name).read();
  return record ? record.value : loadValue(name);
}

/** A `value` of `undefined` restores the default. */
export function savePreference(name: PreferenceName, value: unknown): void {
  getRecord(name).write({ value });
}
