// Locates the browsers and defines their launch options, for Vitest, the Node tests and the benchmark.
import { existsSync, globSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type LaunchOptions } from 'playwright';

export type BrowserName = 'chromium' | 'firefox' | 'webkit';

interface BrowserDefinition {
  productName: string;
  /** Holds the executable's path, or `none` to skip the browser. */
  environmentVariable: string;
  commands: string[];
  /** Called at each lookup, because the installer looks again after it has installed the browser. */
  getDefaultPaths: () => string[];
  launchOptions?: LaunchOptions;
}

const BROWSERS: Record<BrowserName, BrowserDefinition> = {
  chromium: {
    productName: 'Chromium or Chrome',
    environmentVariable: 'CHROMIUM_PATH',
    commands: [
      'chromium',
      'chromium-browser',
      'google-chrome',
      'google-chrome-stable',
      'chrome',
      'chrome.exe',
    ],
    getDefaultPaths: () => [
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
      '/Applications/Chromium.app/Contents/MacOS/Chromium',
      'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
      chromium.executablePath(),
    ],
    launchOptions: {
      args: [
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
        '--no-first-run',
      ],
    },
  },
  firefox: {
    productName: 'Firefox',
    environmentVariable: 'FIREFOX_PATH',
    commands: ['firefox-esr', 'firefox', 'firefox.exe'],
    getDefaultPaths: () => ['/Applications/Firefox.app/Contents/MacOS/firefox'],
    // This channel drives a stock Firefox over WebDriver BiDi. The default requires Playwright's patched build.
    launchOptions: { channel: 'moz-firefox' },
  },
  webkit: {
    productName: "WebKitGTK's MiniBrowser, xvfb-run and dbus-run-session",
    environmentVariable: 'WEBKIT_PATH',
    commands: [],
    getDefaultPaths: () => globSync('/usr/lib/*-linux-gnu/webkit2gtk-4.1/MiniBrowser'),
  },
};

/** WebKitGTK has no headless mode, so it runs under these commands, which provide a display and a session bus. */
export const WEBKIT_WRAPPER_COMMANDS = { display: 'xvfb-run', bus: 'dbus-run-session' };

function findCommand(command: string): string | undefined {
  const directories = (process.env.PATH ?? '').split(delimiter);
  return directories.map((directory) => join(directory, command)).find(existsSync);
}

/** Returns the executable from the browser's environment variable, the PATH or a default path, in that order. */
export function findBrowser(name: BrowserName): string | undefined {
  const { environmentVariable, commands, getDefaultPaths } = BROWSERS[name];
  const configuredPath = process.env[environmentVariable];
  if (configuredPath === 'none') return undefined;
  if (name === 'webkit' && !Object.values(WEBKIT_WRAPPER_COMMANDS).every(findCommand)) return undefined;
  if (!configuredPath) return commands.map(findCommand).find(Boolean) ?? getDefaultPaths().find(existsSync);
  if (existsSync(configuredPath)) return configuredPath;
  throw new Error(
    `${environmentVariable} is "${configuredPath}", which does not exist. Set it to the browser's full path, or unset it.`,
  );
}

/** Returns Playwright's launch options. */
export function getLaunchOptions(name: Exclude<BrowserName, 'webkit'>): LaunchOptions {
  return { ...BROWSERS[name].launchOptions, executablePath: findBrowser(name) };
}

export function getMissingBrowserMessage(name: BrowserName): string {
  const { productName, environmentVariable } = BROWSERS[name];
  return `No ${name} found. Install ${productName}, or set ${environmentVariable} to the browser's executable.`;
}
