import { afterEach, expect, test } from 'vitest';
import { loadPreference, savePreference } from '../../src/playground/saved/preferences.ts';

afterEach(() => localStorage.clear());

test('an unversioned preference of release 0.1.0 applies until it is replaced or reset', () => {
  localStorage.setItem('kindling/playground/theme', '"dark"');
  expect(loadPreference('theme')).toBe('dark');
  savePreference('theme', 'light');
  expect(loadPreference('theme')).toBe('light');
  savePreference('theme', undefined);
  expect(loadPreference('theme')).toBeUndefined();
});
