// Enter and Tab in the embed's editor.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { serveDirectory } from '../setup/serve-directory.js';
import { getDistDirectory } from '../setup/shared-builds.js';
import { createSnippetHtml, writePage } from './embed-site.ts';
import { setUpPlayground } from './playground-fixture.ts';

const siteDirectory = mkdtempSync(join(tmpdir(), 'kindling-embed-typing-'));
afterAll(() => rmSync(siteDirectory, { recursive: true, force: true }));

const openTab = setUpPlayground(() => {
  cpSync(getDistDirectory(), siteDirectory, { recursive: true });
  return serveDirectory(siteDirectory);
});

test('Python indents by 4, Enter accepts no unselected completion, and Tab indents', async () => {
  const head = '<script type="module" src="embed.js"></script>';
  const tab = await openTab(writePage(siteDirectory, createSnippetHtml('pass', 'language="python"'), head));
  await tab.getButton('Edit').click();
  await tab.typeSource('if True:\nimport os');
  await tab.waitForCompletions();
  for (const key of ['Enter', 'Tab', '1']) await tab.page.keyboard.press(key);
  expect(await tab.getSource()).toBe('if True:\n    import os\n        1');
});
