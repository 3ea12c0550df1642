/**
 * Reads the unversioned keys of release 0.1.0. A tab of that release may still be open, and may rewrite or remove them
 * at any time. So versioned records have other keys and note what they last imported, and these keys are never written.
 */
import { DEFAULT_LANGUAGE } from '../../languages/registry.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { loadValue } from './local-storage.ts';
import { parseString, parseStrings } from './versioned-record.ts';

const getKeyPrefix = (languageName: string): string =>
  languageName === DEFAULT_LANGUAGE.name ? '' : `${languageName}/`;

export function readLegacyEdits({ language, id }: Workspace): { source?: string; settings?: unknown } {
  const { source, settings } = Object(loadValue(`${getKeyPrefix(language)}edits/${id}`));
  return { source: parseString(source), settings };
}

export function readLegacyHistory(language: Workspace['language']): string[] {
  return parseStrings(loadValue(`${getKeyPrefix(language)}shell-history`));
}
