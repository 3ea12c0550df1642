import { createStore, entries, setMany } from 'idb-keyval';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createFileEditor, getFileStore } from '../../src/playground/files/file-editor.ts';
import { SAMPLE_FILES } from '../../src/playground/lessons/index.ts';
import { WorkspaceFiles } from '../../src/playground/files/workspace-files.ts';
import type { Workspace } from '../../src/playground/workspace/workspace.ts';
import { FileListModel } from '../../src/ui/files/file-list-model.ts';
import { createTestContext } from '../test-context.ts';

type Texts = Record<string, string>;

/** One tab's state of a workspace. With `files`, it has a base layer, as a lesson does. */
async function openWorkspace(store = `trash-${Math.random()}`, files?: Texts) {
  const sc = createTestContext({ store });
  const model = new FileListModel();
  model.attachContext(sc, createFileEditor(sc));
  const workspaceFiles = new WorkspaceFiles(sc, { files, urls: {} } as unknown as Workspace);
  if (files) await workspaceFiles.provideFiles();
  return {
    sc,
    store,
    model,
    workspaceFiles,
    addFiles: (texts: Texts) =>
      model.addFiles(Object.entries(texts).map(([path, text]) => ({ path, file: new Blob([text]) }))),
    saveParts: (directory: string, parts: string[]) =>
      getFileStore(sc).createDirectory(
        directory,
        parts.map((text, index) => [`part-${index}`, new Blob([text])]),
      ),
    restorePath: async (path: string) => {
      await model.refresh();
      await model.restoreItem(model.trashItems.find((item) => item.path === path)!);
    },
    readFiles: async (): Promise<Texts> => {
      const paths = (await sc.fs.list()).map(({ path }) => path).filter((path) => !(path in SAMPLE_FILES));
      return Object.fromEntries(
        await Promise.all(paths.map(async (path) => [path, await sc.fs.readText(path)])),
      );
    },
  };
}

const getEntryStore = (store: string) => createStore(`kindling/files/${store}`, 'entries');

/** Calls `onPut` with the key of each put. */
function interceptPuts(onPut: (key: string) => void) {
  const put = Reflect.get(IDBObjectStore.prototype, 'put');
  const spy = vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(function (
    this: IDBObjectStore,
    value,
    key,
  ) {
    onPut(key as string);
    return put.call(this, value, key);
  });
  onTestFinished(() => spy.mockRestore());
}

const throwQuotaError = () => {
  throw new DOMException('', 'QuotaExceededError');
};

describe('restoring', () => {
  test('a replacement swaps the two versions, also for a name with a decomposed accent', async () => {
    const { addFiles, restorePath, readFiles } = await openWorkspace();
    const [older, newer] = ['old'.repeat(9000), 'new'];
    await addFiles({ 'e\u0301.txt': older });
    await addFiles({ 'e\u0301.txt': newer });
    for (const expected of [older, newer]) {
      await restorePath('é.txt');
      expect(await readFiles()).toEqual({ 'é.txt': expected });
    }
  });

  test.each<[string, Texts, Texts]>([
    [
      'a file',
      { 'in/a.csv.gz': 'new', 'in/a-restored.csv.gz': 'other' },
      { 'in/a-restored-2.csv.gz': 'old' },
    ],
    ['a directory', { 'in/a.csv.gz/b': 'new' }, { 'in/a-restored.csv.gz': 'old' }],
    ['a file in place of its directory', { in: 'new' }, { 'in-restored/a.csv.gz': 'old' }],
  ])('a deleted file whose path is now used by %s gives it a new path', async (_, newer, expected) => {
    const { model, addFiles, restorePath, readFiles } = await openWorkspace();
    await addFiles({ 'in/a.csv.gz': 'old' });
    await model.deleteFiles('in/a.csv.gz');
    await addFiles(newer);
    await restorePath('in/a.csv.gz');
    expect(await readFiles()).toEqual({ ...newer, ...expected });
    expect(model.trashItems).toEqual([]);
  });

  test.each<[string, Texts]>([
    ['out/', { 'out-restored/part-0': 'a', 'out-restored/part-1': 'b' }],
    ['out/part-1', { 'out-restored/part-1': 'b' }],
  ])("%s does not put its parts among a later save's", async (path, expected) => {
    const { sc, model, saveParts, restorePath, readFiles } = await openWorkspace();
    await saveParts('out', ['a', 'b']);
    await model.deleteFiles(path);
    await sc.fs.remove('out');
    await saveParts('out', ['new']);
    await restorePath(path);
    expect(await readFiles()).toEqual({ 'out/part-0': 'new', ...expected });
  });

  test('the parts of one save, in any order, reassembles its directory', async () => {
    const { model, saveParts, restorePath, readFiles } = await openWorkspace();
    await saveParts('out', ['a', 'b']);
    const paths = ['out/part-0', 'out/part-1'];
    for (const path of paths) await model.deleteFiles(path);
    for (const path of paths) await restorePath(path);
    expect(await readFiles()).toEqual({ 'out/part-0': 'a', 'out/part-1': 'b' });
  });

  test('an output directory that an added one replaced swaps all their parts', async () => {
    const { addFiles, saveParts, restorePath, readFiles } = await openWorkspace();
    await saveParts('out', ['a', 'b']);
    const added = { 'out/_SUCCESS': '', 'out/part-0': 'new' };
    await addFiles(added);
    expect(await readFiles()).toEqual(added);
    await restorePath('out/');
    expect(await readFiles()).toEqual({ 'out/part-0': 'a', 'out/part-1': 'b' });
  });

  test('one item from two contexts at once restores it once', async () => {
    const first = await openWorkspace();
    const second = await openWorkspace(first.store);
    await first.addFiles({ a: 'one' });
    await first.model.deleteFiles('a');
    const [item] = first.model.trashItems;
    await Promise.all([first, second].map(({ model }) => model.restoreItem(item)));
    expect(await first.readFiles()).toEqual({ a: 'one' });
  });
});

test('emptying the trash frees the items that were shown, and no later one', async () => {
  const { model, store, addFiles } = await openWorkspace();
  await addFiles({ a: 'one', b: 'two' });
  await model.deleteFiles('a');
  const shownItems = model.trashItems;
  await model.deleteFiles('b');
  await model.emptyTrash(shownItems);
  expect(model.trashItems).toMatchObject([{ version: 1, path: 'b', fileCount: 1, byteCount: 3 }]);
  await model.emptyTrash(model.trashItems);
  expect(await entries(getEntryStore(store))).toEqual([]);
});

test('when storage is full, a file can be deleted permanently', async () => {
  const { model, addFiles, readFiles } = await openWorkspace();
  await addFiles({ a: 'one' });
  interceptPuts(throwQuotaError);
  await model.deleteFiles('a');
  expect(await readFiles()).toEqual({ a: 'one' });
  model.message!.action!.run();
  await expect.poll(() => model.message!.text).toBe('Deleted a permanently.');
  expect(await readFiles()).toEqual({});
});

test('a version 1 trash item is restored, and a newer version is rejected with BAD_FORMAT', async () => {
  const store = `trash-${Math.random()}`;
  const item = {
    version: 1,
    id: 'x',
    reason: 'deleted',
    time: 0,
    path: 'a',
    fileCount: 1,
    byteCount: 3,
    outputRevisions: [],
  };
  const entry = { version: 1, path: 'a', stamp: 'fixture', content: new Blob(['one']) };
  await setMany(
    [
      ['\uffff\uffff//trash/x', item],
      ['\uffff\uffff//trash-files/x/a', entry],
    ],
    getEntryStore(store),
  );
  const { model, restorePath, readFiles } = await openWorkspace(store);
  await restorePath('a');
  expect(await readFiles()).toEqual({ a: 'one' });
  await setMany([['\uffff\uffff//trash/x', { ...item, version: 2 }]], getEntryStore(store));
  await model.refresh();
  expect([model.files.length, model.listingError]).toEqual([1, expect.stringContaining('newer release')]);
});

describe('adding several files changes nothing', () => {
  const createFile = (path: string, file = new Blob(['new'])) => ({ path, file });
  const unreadable = Object.assign(new Blob(['x']), {
    stream: () => new ReadableStream({ pull: (controller) => controller.error(new Error('disk removed')) }),
  });

  test.each([
    ['a file is unreadable', [createFile('z', unreadable)], "Could not read 'z': disk removed"],
    ['a path is below a stored file', [createFile('b/c')], "'b' is a file"],
    ['a path is a stored directory', [createFile('in')], "contains 'in/c'"],
    ['a path is below an added file', [createFile('new/c')], "'new' is a file"],
    ['two paths are equal', [createFile('é'), createFile('e\u0301')], "Two of the files have the path 'é'"],
    ['storage is full', [createFile('quota')], 'storage is full'],
    ['it is cancelled while the files are stored', [createFile('cancel')], 'Cancelled'],
  ])('if %s', async (_, lastFiles, expected) => {
    const { model, addFiles, readFiles } = await openWorkspace();
    const before = { a: 'old', b: 'old', 'in/c': 'old' };
    await addFiles(before);
    interceptPuts((key) => {
      if (key === 'quota') throwQuotaError();
      if (key === 'cancel') queueMicrotask(() => model.upload!.cancel());
    });
    await model.addFiles([createFile('a'), createFile('new'), ...lastFiles]);
    expect(model.message!.text).toContain(expected);
    expect([await readFiles(), model.trashItems]).toEqual([before, []]);
  });
});

describe("a workspace's own files", () => {
  const release1 = { replaced: '1', deleted: '1', untouched: '1' };
  const release2 = { replaced: '2', deleted: '2', untouched: '2' };

  test('follow a new release unless the user changed them, until they are restored', async () => {
    const first = await openWorkspace(undefined, release1);
    await first.addFiles({ replaced: 'mine', other: 'mine' });
    await first.model.deleteFiles('deleted');
    const { workspaceFiles, restorePath, readFiles } = await openWorkspace(first.store, release2);
    expect(await readFiles()).toEqual({ replaced: 'mine', other: 'mine', untouched: '2' });
    expect(workspaceFiles.isModified).toBe(true);
    await workspaceFiles.restoreFiles();
    expect(await readFiles()).toEqual({ ...release2, other: 'mine' });
    await expect.poll(() => workspaceFiles.isModified).toBe(false);
    await restorePath('replaced');
    expect(await readFiles()).toEqual({ ...release2, replaced: 'mine', other: 'mine' });
  });

  test('conflict with paths as stored files do', async () => {
    const { sc, workspaceFiles, saveParts, readFiles } = await openWorkspace(undefined, { 'in/a': '1' });
    for (const write of [
      () => sc.fs.write('in', ''),
      () => sc.fs.write('in/a/b', ''),
      () => saveParts('in', ['']),
    ])
      await expect(write()).rejects.toMatchObject({ code: 'PATH_EXISTS' });
    await sc.fs.remove('in');
    await sc.fs.write('in', 'mine');
    expect(await readFiles()).toEqual({ in: 'mine' });
    await workspaceFiles.restoreFiles();
    expect(await readFiles()).toEqual({ 'in/a': '1' });
  });

  test('open whole from a store of release 0.1.0, whose unchanged copies then follow a new release', async () => {
    const store = `trash-${Math.random()}`;
    const stored = { ...release1, replaced: 'x', 'out/_SUCCESS': '', 'out/part-00000': 'a\n' };
    await setMany(
      [
        ['/probe', new Blob(['probe'])],
        ...Object.entries({ ...SAMPLE_FILES, ...stored }).map(([path, text]): [string, unknown] => [
          path,
          { version: 1, path, stamp: 'fixture', content: new Blob([text]) },
        ]),
      ],
      getEntryStore(store),
    );
    const { sc, readFiles } = await openWorkspace(store, release1);
    expect(await readFiles()).toEqual(stored);
    expect(await sc.fs.readText('data/sample.txt')).toBe(SAMPLE_FILES['data/sample.txt']);
    expect(await (await openWorkspace(store, release2)).readFiles()).toEqual({
      ...stored,
      deleted: '2',
      untouched: '2',
    });
  });
});
