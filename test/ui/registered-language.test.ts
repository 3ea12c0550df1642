// A language that is only in the registry, with no editor support and no lessons, works in every view.
import { h, render } from 'preact';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { page, userEvent } from 'vitest/browser';
import '../../src/embed/index.ts';
import { registerLanguage } from '../../src/languages/registry.ts';
import { App } from '../../src/playground/views/app.tsx';
import { encodeProgram } from '../../src/playground/workspace/link.ts';
import { getLinkFragment, loadWorkspace } from '../../src/playground/workspace/workspace.ts';

const POLL_OPTIONS = { timeout: 20_000 };
const download = vi.fn(async (_directoryUrl: string) => {});

// Without `loadScript`, it runs on the built-in runtime.
afterAll(
  registerLanguage({
    name: 'demo',
    displayName: 'Demo',
    fileExtension: 'dm',
    assets: { urlOption: 'demoUrl', defaultUrl: '/demo', download },
  }),
);

function createContainer(): HTMLElement {
  const container = document.body.appendChild(document.createElement('div'));
  onTestFinished(() => {
    render(null, container);
    container.remove();
    localStorage.removeItem('kindling/playground/preferences/language');
  });
  return container;
}

test('the playground lists it, saves its draft, and runs it in the shell', async () => {
  render(h(App, null), createContainer());
  await page.getByLabelText('Language').selectOptions('Demo');
  const editor = page.getByRole('textbox', { name: 'Program' });
  await expect.poll(() => editor.element().textContent).toBe('');
  await editor.fill('1 + 1');
  await expect.poll(() => localStorage.getItem('kindling/playground/drafts/demo/default')).toContain('1 + 1');

  await page.getByRole('tab', { name: 'Shell' }).click();
  await page.getByRole('textbox', { name: 'Shell prompt' }).fill('6 * 7');
  await userEvent.keyboard('{Enter}');
  await expect.poll(() => page.getByRole('log').element().textContent, POLL_OPTIONS).toContain('42');
  expect(download.mock.lastCall![0]).toBe(`${location.origin}/demo/`);
});

test('a link opens in it, and a lesson opens in the default language', async () => {
  const { settings } = await loadWorkspace('');
  const encoded = await encodeProgram({ source: '1', language: 'demo', settings, files: {}, urls: {} });
  expect(await loadWorkspace(getLinkFragment(encoded))).toMatchObject({ kind: 'link', language: 'demo' });
  expect(await loadWorkspace('#lesson=map', 'demo')).toMatchObject({
    kind: 'lesson',
    language: 'typescript',
  });
});

test.each([
  ['language="dm" demo-url="/a"', '', '/a/'],
  ['demo-url="/b"', 'class="language-demo"', '/b/'],
])('the embed selects it by %s %s', async (attributes, blockAttributes, assetPath) => {
  const container = createContainer();
  container.innerHTML = `<kindling-playground readonly ${attributes}><pre ${blockAttributes}>6 * 7</pre></kindling-playground>`;
  expect(await container.querySelector('kindling-playground')!.run()).toMatchObject({ value: 42 });
  expect(download.mock.lastCall![0]).toBe(location.origin + assetPath);
});
