import { afterEach, expect, test, vi } from 'vitest';
import { SavedDraft } from '../../src/playground/saved/saved-draft.ts';
import { loadWorkspace } from '../../src/playground/workspace/workspace.ts';

const KEY = 'kindling/playground/drafts/typescript/default';
const workspace = await loadWorkspace('');
const getTexts = (draft: SavedDraft): string[] => [
  draft.source,
  ...draft.conflictCopies.map(({ source }) => source),
];

afterEach(() => {
  vi.restoreAllMocks();
  localStorage.clear();
});

test('a write that a simultaneous one overwrites becomes a conflict copy', () => {
  const [first, second] = [new SavedDraft(workspace), new SavedDraft(workspace)];
  first.edit('first');
  // The second tab's process has not received that write yet.
  localStorage.removeItem(KEY);
  second.edit('second');
  first.refresh();
  second.refresh();
  expect(getTexts(first)).toEqual(['second', 'first']);
  expect(getTexts(second)).toEqual(['second', 'first']);
});

test("a text that the browser refused to store is not replaced by another tab's", () => {
  const [first, second] = [new SavedDraft(workspace), new SavedDraft(workspace)];
  second.edit('second');
  const setItem = vi.spyOn(Storage.prototype, 'setItem').mockImplementation(() => {
    throw new DOMException('Full', 'QuotaExceededError');
  });
  first.edit('first');
  first.refresh();
  expect([first.source, first.isSaved]).toEqual(['first', false]);
  setItem.mockRestore();
  first.refresh();
  expect(getTexts(new SavedDraft(workspace))).toEqual(['first', 'second']);
});
