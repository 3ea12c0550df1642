import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Vitest's global setup: provides shared-builds.js with a temporary directory for one test run. */
export default function setup(project) {
  const directory = mkdtempSync(join(tmpdir(), 'kindling-builds-'));
  const removeDirectory = () => rmSync(directory, { recursive: true, force: true });
  project.provide('sharedCheckout', join(directory, 'checkout'));
  project.onTestsRerun(removeDirectory);
  return removeDirectory;
}
