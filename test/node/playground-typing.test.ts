// Enter and Tab in the editor and at the shell prompt, and the shell's pending input.
import { expect, test } from 'vitest';
import { createLinkFragment, pollValue, setUpPlayground } from './playground-fixture.ts';

const openTab = setUpPlayground();
const PYTHON = createLinkFragment({ source: '', language: 'python' });

test.each([
  ['Python', PYTHON, 'import os'],
  ['TypeScript', '', 'const minimum = 1; w.length >= min'],
])('Enter inserts a line break while the %s completion list is open', async (_language, address, line) => {
  const tab = await openTab(address);
  await tab.typeSource(line);
  await tab.waitForCompletions();
  await tab.page.keyboard.press('Enter');
  expect(await tab.getSource()).toBe(`${line}\n`);
});

test('Tab accepts the first completion, and Enter a selected one, also at the prompt', async () => {
  const tab = await openTab();
  const { keyboard } = tab.page;
  await tab.typeSource('sc.paralleli');
  await tab.waitForCompletions();
  await keyboard.press('Tab');
  expect(await tab.getSource()).toBe('sc.parallelize');

  await tab.showTab('Shell');
  await tab.prompt.pressSequentially('sc.defaultPara');
  await tab.selectFirstCompletion();
  await keyboard.press('Enter');
  expect(await tab.prompt.innerText()).toBe('sc.defaultParallelism');
  await keyboard.type('\nconst minimum = 1, min = 7; min');
  await tab.waitForCompletions();
  await keyboard.press('Enter');
  await pollValue(() => tab.log.innerText()).toMatch(/; min\s+7$/);
});

test('Tab indents, Shift+Tab unindents, and Escape and Tab leave the editor', async () => {
  const tab = await openTab(PYTHON);
  const { keyboard } = tab.page;
  await tab.typeSource('1');
  for (const key of ['Tab', 'Tab', 'Shift+Tab']) await keyboard.press(key);
  expect(await tab.getSource()).toBe('    1');
  for (const key of ['ControlOrMeta+a', 'Escape', 'Tab']) await keyboard.press(key);
  expect(await tab.editor.evaluate((editor) => editor === document.activeElement)).toBe(false);
  expect(await tab.getSource()).toBe('    1');
});

test('queued lines and half-typed text survive a switch of views and a setting change', async () => {
  const tab = await openTab();
  await tab.showTab('Shell');
  await tab.prompt.pressSequentially("while (!(await sc.fs.exists('signal')));\nlet n = 20\nn + 1\nn * ");
  await tab.showTab('Output');
  await tab.showTab('Shell');
  expect(await tab.page.getByRole('list', { name: 'Queued lines' }).innerText()).toBe('let n = 20\nn + 1');
  await tab.run("await sc.fs.write('signal', '')");
  await tab.showTab('Shell');
  await pollValue(() => tab.log.innerText()).toMatch(/21$/);
  await tab.page.getByLabel('Partitions', { exact: true }).selectOption('3');
  expect(await tab.prompt.textContent()).toBe('n * ');
});

test('Stop cancels the queued lines, which stay in the history', async () => {
  const tab = await openTab();
  await tab.showTab('Shell');
  await tab.prompt.pressSequentially('for (;;);\n6 * 7\n');
  await tab.getButton('Stop').click();
  await pollValue(() => tab.log.innerText()).toMatch(/Stopped[^4]*$/);
  await tab.prompt.press('ArrowUp');
  await tab.prompt.press('Enter');
  await pollValue(() => tab.log.innerText()).toMatch(/gone\.\s+6 \* 7\s+42$/);
});

test('a Python line that ends in a backslash continues', async () => {
  const tab = await openTab(PYTHON);
  await tab.showTab('Shell');
  await tab.prompt.pressSequentially('sc.range(4) \\\n.map(lambda x: x * 7) \\\n.sum()\n');
  await expect.poll(() => tab.log.innerText(), { timeout: 60_000 }).toMatch(/\.sum\(\)\s+42$/);
});
