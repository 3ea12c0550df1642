import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineBrowserProvider } from '@vitest/browser';
import type { BrowserProvider, BrowserProviderOption } from 'vitest/node';
import { findBrowser, WEBKIT_WRAPPER_COMMANDS } from './executables.ts';

/** Opens Vitest's page in WebKitGTK's MiniBrowser, with a temporary profile. It supports no input or screenshots. */
class WebKitProvider implements BrowserProvider {
  readonly name = 'webkitgtk';
  readonly supportsParallelism = false;
  #browser: { child: ChildProcess; exited: Promise<unknown>; profileDirectory: string } | undefined;

  getCommandsContext(): Record<string, unknown> {
    return {};
  }

  async openPage(_sessionId: string, url: string): Promise<void> {
    await this.close();
    const profileDirectory = mkdtempSync(join(tmpdir(), 'kindling-webkit-'));
    const { display, bus } = WEBKIT_WRAPPER_COMMANDS;
    const child = spawn(display, ['--auto-servernum', bus, findBrowser('webkit')!, url], {
      // A process group of its own lets one signal end the display server and the browser's child processes too.
      detached: true,
      stdio: 'ignore',
      env: {
        ...process.env,
        TMPDIR: profileDirectory,
        XDG_DATA_HOME: profileDirectory,
        XDG_CACHE_HOME: profileDirectory,
      },
    });
    this.#browser = { child, exited: once(child, 'exit'), profileDirectory };
    process.once('exit', this.#terminateBrowser);
    await once(child, 'spawn');
  }

  async close(): Promise<void> {
    if (!this.#browser) return;
    const { exited, profileDirectory } = this.#browser;
    process.off('exit', this.#terminateBrowser);
    this.#terminateBrowser();
    this.#browser = undefined;
    await exited;
    rmSync(profileDirectory, { recursive: true, force: true, maxRetries: 5 });
  }

  readonly #terminateBrowser = (): void => {
    const { child } = this.#browser!;
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!);
  };
}

export function createWebKitProvider(): BrowserProviderOption {
  return defineBrowserProvider({
    name: 'webkitgtk',
    providerFactory(project) {
      // Vitest sets the viewport before each file. The engine's tests do not depend on its size.
      project.browser!.registerCommand('__vitest_viewport' as never, (() => {}) as never);
      return new WebKitProvider();
    },
  });
}
