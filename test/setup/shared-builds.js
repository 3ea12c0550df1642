// The builds that the tests in test/node share. Each is built on first use, in a copy of the checkout, so a
// run needs no earlier build and does not modify dist/ or site/. The files run one at a time, so nothing is locked.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { copyCheckout, linkPackages, runCommand } from './checkout.js';

/** Runs `command` in the shared copy, unless an earlier test has. Returns the copy's directory, which is read-only. */
export function buildOnce(command) {
  const checkoutDirectory = inject('sharedCheckout');
  if (!existsSync(checkoutDirectory)) linkPackages(copyCheckout(checkoutDirectory));
  const markerPath = join(checkoutDirectory, `${encodeURIComponent(command)}.done`);
  if (!existsSync(markerPath)) {
    runCommand(command, checkoutDirectory);
    writeFileSync(markerPath, '');
  }
  return checkoutDirectory;
}

/** Returns the directory of the built package. */
export const getDistDirectory = () => join(buildOnce('npm run build:package'), 'dist');

/** Returns the directory of the built playground, with `kindling.html`. */
export const getSiteDirectory = () => join(buildOnce('npm run build:playground'), 'site');

/** Returns the path of the tarball from `npm pack`. */
export function getTarballPath() {
  getDistDirectory();
  const checkoutDirectory = buildOnce('npm pack --ignore-scripts');
  return join(
    checkoutDirectory,
    readdirSync(checkoutDirectory).find((name) => name.endsWith('.tgz')),
  );
}
