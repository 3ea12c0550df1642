import { loadValue, saveValue } from './local-storage.ts';

const FORMAT_VERSION = 1;

/** An object in `localStorage` with a `version` field. One with a newer version is never read, replaced or removed. */
export class VersionedRecord<Fields extends string> {
  readonly #key: string;

  constructor(key: string) {
    this.#key = key;
  }

  get isNewerVersion(): boolean {
    return Object(loadValue(this.#key)).version > FORMAT_VERSION;
  }

  /** The caller validates the fields. */
  read(): Partial<Record<Fields, unknown>> | undefined {
    const record = Object(loadValue(this.#key));
    return record.version === FORMAT_VERSION ? record : undefined;
  }

  /** `undefined` removes the record. Returns false if the browser refused, or the stored version is newer. */
  write(fields: Partial<Record<Fields, unknown>> | undefined): boolean {
    return !this.isNewerVersion && saveValue(this.#key, fields && { version: FORMAT_VERSION, ...fields });
  }
}

export const parseString = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : undefined;

export const parseStrings = (value: unknown): string[] =>
  Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
