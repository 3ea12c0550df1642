// Runs `npm ci` unless every package in the lock file is installed. It imports only Node's own modules.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

interface LockedPackage {
  version: string;
  optional?: boolean;
}

const rootUrl = new URL('../../', import.meta.url);
const readJson = <T>(path: string): T => JSON.parse(readFileSync(new URL(path, rootUrl), 'utf8'));

function isInstalled([directory, { version, optional = false }]: [string, LockedPackage]): boolean {
  const manifestPath = `${directory}/package.json`;
  if (!existsSync(new URL(manifestPath, rootUrl))) return optional;
  return readJson<{ version: string }>(manifestPath).version === version;
}

const { packages } = readJson<{ packages: Record<string, LockedPackage> }>('package-lock.json');
const dependencies = Object.entries(packages).filter(([directory]) => directory !== '');
if (!dependencies.every(isInstalled)) {
  // No dependency needs its install script, and this package's `prepare` would build dist/ unnecessarily.
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { cwd: rootUrl, stdio: 'inherit' });
}
