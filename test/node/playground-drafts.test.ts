// Drafts, settings and shell history in two tabs, and their migration.
import { expect, test } from 'vitest';
import { createLinkFragment, pollValue, setUpPlayground } from './playground-fixture.ts';

const openTab = setUpPlayground();
const getPartitions = (tab) => tab.page.getByLabel('Partitions', { exact: true });
const getWorkers = (tab) => tab.page.getByLabel('Workers', { exact: true });

/** As in a frozen page, the tab does not learn of other tabs' writes. */
function suppressSyncEvents() {
  for (const type of ['storage', 'focus'])
    addEventListener(type, (event) => event.stopImmediatePropagation());
}

const writeStorage = (tab, entries) =>
  tab.page.evaluate((pairs) => {
    for (const [key, value] of pairs) {
      if (value === null) localStorage.removeItem(`kindling/playground/${key}`);
      else localStorage.setItem(`kindling/playground/${key}`, JSON.stringify(value));
    }
  }, Object.entries(entries));

const readStorage = (tab, key) =>
  tab.page.evaluate((name) => JSON.parse(localStorage.getItem(`kindling/playground/${name}`)), key);

async function recallHistory(tab, entryCount) {
  await tab.showTab('Shell');
  const entries = [];
  while (entries.length < entryCount) {
    await tab.prompt.press('ArrowUp');
    entries.push(await tab.prompt.innerText());
  }
  return entries;
}

test('tabs follow the draft and the settings, and report no conflict', async () => {
  const [first, second] = [await openTab(), await openTab()];
  await first.typeSource('sc.defaultParallelism');
  await pollValue(second.getSource).toBe('sc.defaultParallelism');
  expect(await second.run()).toBe('2');

  await getPartitions(first).selectOption('3');
  await pollValue(() => getPartitions(second).inputValue()).toBe('3');
  expect(await second.status.innerText()).toContain('Finished');
  await second.editor.press('ControlOrMeta+End');
  await second.page.keyboard.type(' * 10');
  expect(await second.run()).toBe('30');
  await pollValue(first.getSource).toBe('sc.defaultParallelism * 10');
  expect([await first.page.getByRole('alert').count(), await second.page.getByRole('alert').count()]).toEqual(
    [0, 0],
  );

  await second.getButton('Reset').click();
  await pollValue(first.getSource).toContain('reduceByKey');
  await first.editor.press('ControlOrMeta+z');
  await pollValue(second.getSource).toContain('sc.defaultParallelism');
});

test('Run and a setting change in a stale, unedited tab erase nothing', async () => {
  const [first, stale] = [await openTab(), await openTab('', suppressSyncEvents)];
  await first.typeSource('6 * 7');
  await getWorkers(first).selectOption('1');
  await getPartitions(stale).selectOption('4');
  expect(await stale.run()).toBe('42');
  await first.page.reload();
  await pollValue(first.getSource).toBe('6 * 7');
  expect([await getWorkers(first).inputValue(), await getPartitions(first).inputValue()]).toEqual(['1', '4']);
});

test('a conflict retains both texts over a reload, and each can be put in the editor', async () => {
  const [first, stale] = [await openTab(), await openTab('', suppressSyncEvents)];
  await first.typeSource('// first');
  await stale.typeSource('// second');
  await pollValue(first.getSource).toBe('// second');
  await first.page.reload();
  for (const [current, other] of [
    ['// second', '// first'],
    ['// first', '// second'],
  ]) {
    await pollValue(first.getSource).toBe(current);
    await first.getButton('Show other versions').click();
    expect(await first.page.getByRole('dialog').locator('pre').allInnerTexts()).toEqual([other]);
    await first.getButton('Swap with the editor').click();
  }
  await first.getButton('Show other versions').click();
  expect(await first.getSeriousAxeViolations()).toEqual([]);
  await first.getButton('Discard').click();
  await pollValue(() => first.page.getByRole('alert').count()).toBe(0);
  expect(await first.getSource()).toBe('// second');
});

test('tabs share one shell history', async () => {
  const tabs = [await openTab(), await openTab()];
  for (const [index, line] of ['1', '2', '3'].entries()) {
    const tab = tabs[index % 2];
    await tab.showTab('Shell');
    await tab.prompt.pressSequentially(`${line}\n`);
  }
  expect(await recallHistory(tabs[1], 3)).toEqual(['3', '2', '1']);
});

test('the unversioned drafts, settings and history of release 0.1.0 are migrated', async () => {
  const tab = await openTab();
  await writeStorage(tab, {
    'edits/default': { source: '// draft', settings: { workers: 1, partitions: 8, memoryBytes: 1024 } },
    'edits/lesson/map': { source: '// lesson' },
    'edits/link/4198150200eLoIXg': { source: '// link' },
    'python/edits/default': { source: '# draft' },
    'shell-history': ['1', '2'],
    'python/shell-history': ['3'],
  });
  await tab.page.reload();
  await pollValue(tab.getSource).toBe('// draft');
  expect(await getPartitions(tab).inputValue()).toBe('8');
  expect(await recallHistory(tab, 2)).toEqual(['2', '1']);
  expect(await readStorage(tab, 'drafts/typescript/default')).toMatchObject({
    version: 1,
    source: '// draft',
  });
  expect(await (await openTab('#lesson=map')).getSource()).toBe('// lesson');
  expect(await (await openTab('#program=eJyrVipLLSrOzM9TsjLUUSrOLy1KTlWyUjJUqgUAeLoIXg')).getSource()).toBe(
    '// link',
  );
  await tab.page.getByLabel('Language').selectOption('Python');
  await pollValue(tab.getSource).toBe('# draft');
  expect(await recallHistory(tab, 1)).toEqual(['3']);
});

test('an open tab of release 0.1.0 cannot erase a draft, and its own edits are retained', async () => {
  const [tab, legacyTab] = [await openTab(), await openTab(createLinkFragment({ source: '' }))];
  await writeStorage(legacyTab, { 'edits/default': { source: '// old' } });
  await pollValue(tab.getSource).toBe('// old');
  await tab.typeSource('// new');
  for (const edits of [null, { source: '// old 1' }, { source: '// old 12' }])
    await writeStorage(legacyTab, { 'edits/default': edits });
  await tab.page.reload();
  await pollValue(tab.getSource).toBe('// new');
  await tab.getButton('Show other versions').click();
  expect(await tab.page.getByRole('dialog').locator('pre').allInnerTexts()).toEqual(['// old 12']);
});

test('records of a newer version are never overwritten, and edits are saved beside them', async () => {
  const tab = await openTab();
  const keys = ['drafts/typescript/default', 'settings/typescript/default', 'history/typescript'];
  const newerRecord = { version: 2, cells: ['future'] };
  await writeStorage(tab, Object.fromEntries(keys.map((key) => [key, newerRecord])));
  await tab.typeSource('1 + 1');
  await getPartitions(tab).selectOption('3');
  expect(await tab.run()).toBe('2');
  await tab.showTab('Shell');
  await tab.prompt.pressSequentially('5\n');
  await tab.page.reload();
  await tab.page.getByText('A newer release').waitFor();
  for (const key of keys) expect(await readStorage(tab, key)).toEqual(newerRecord);
  await tab.getButton('Show other versions').click();
  expect(await tab.page.getByRole('dialog').locator('pre').allInnerTexts()).toEqual(['1 + 1']);
});
