// Installs each named browser that is missing: node tools/install/install-browsers.ts chromium [firefox] [webkit]
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { type BrowserName, findBrowser, getMissingBrowserMessage } from '../browsers/executables.ts';

const DEBIAN_PACKAGES: Record<BrowserName, string> = {
  chromium: 'chromium',
  firefox: 'firefox-esr',
  webkit: 'webkit2gtk-driver xvfb xauth dbus-x11',
};
const isRootOnDebian = process.getuid?.() === 0 && existsSync('/etc/debian_version');

/** Returns commands in order of preference. Playwright's Firefox and WebKit are patched builds, so neither is used. */
function getInstallCommands(name: BrowserName): string[] {
  const aptCommand = `apt-get update && apt-get install --yes --no-install-recommends ${DEBIAN_PACKAGES[name]}`;
  const downloadCommand = 'npx playwright install --no-shell chromium';
  return [...(isRootOnDebian ? [aptCommand] : []), ...(name === 'chromium' ? [downloadCommand] : [])];
}

for (const name of process.argv.slice(2) as BrowserName[]) {
  for (const command of getInstallCommands(name)) {
    if (findBrowser(name)) break;
    console.log(`No ${name} found. Running: ${command}`);
    try {
      execSync(command, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
    } catch {
      // The command has printed its error, and the next one may succeed.
    }
  }
  if (!findBrowser(name)) {
    console.error(getMissingBrowserMessage(name));
    process.exit(1);
  }
}
