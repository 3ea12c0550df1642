import { execSync } from 'node:child_process';
import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';

const EXCLUDED_ENTRIES = ['.cache', '.git', 'dist', 'node_modules', 'site'];

/** Copies the working tree, including uncommitted changes, into `directory`. Returns `directory`. */
export function copyCheckout(directory) {
  for (const name of readdirSync('.')) {
    if (!EXCLUDED_ENTRIES.includes(name) && !name.endsWith('.tgz'))
      cpSync(name, join(directory, name), { recursive: true });
  }
  return directory;
}

/** Links this checkout's node_modules into `checkoutDirectory`. Returns `checkoutDirectory`. */
export function linkPackages(checkoutDirectory) {
  symlinkSync(resolve('node_modules'), join(checkoutDirectory, 'node_modules'), 'junction');
  return checkoutDirectory;
}

/** Returns the quoted path of an executable in node_modules/.bin. */
export const getToolCommand = (name) => JSON.stringify(resolve('node_modules/.bin', name));

/** Runs `command` in a shell and returns its stdout. On failure, throws an error with stdout and stderr. */
export function runCommand(command, cwd) {
  // Vitest's environment variables would change the build output.
  const env = { ...process.env, NODE_ENV: undefined, VITEST: undefined };
  try {
    return execSync(command, { cwd, env, stdio: 'pipe', encoding: 'utf8' });
  } catch (error) {
    throw new Error(`${command} failed:\n${error.stdout}${error.stderr}`);
  }
}
