import { chromium, firefox } from 'playwright';
import { getLaunchOptions, getMissingBrowserMessage } from '../../tools/browsers/executables.ts';

/**
 * Starts a headless 'chromium' or 'firefox' and returns a Playwright context. Closing the context ends the browser.
 * The profile is new, temporary and on disk, so IndexedDB behaves as it does for a user.
 * `options` are those of Playwright's `launchPersistentContext`; their `args` are appended to the defaults.
 */
export function launchBrowser(name = 'chromium', options = {}) {
  const defaultOptions = getLaunchOptions(name);
  if (!defaultOptions.executablePath) throw new Error(getMissingBrowserMessage(name));
  const args = [...(defaultOptions.args ?? []), ...(options.args ?? [])];
  return { chromium, firefox }[name].launchPersistentContext('', { ...defaultOptions, ...options, args });
}
