// The files in a share link, from the sender's tab to the recipient's.
import { inflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createLinkFragment, pollValue, setUpPlayground } from './playground-fixture.ts';

const openTab = setUpPlayground();
const getLinkField = (tab) => tab.page.getByRole('textbox', { name: 'Link' });
const decodeLink = (link) => JSON.parse(inflateSync(Buffer.from(link.split('#program=')[1], 'base64url')));

async function addFiles(tab, files) {
  await tab.showTab('Files');
  for (const [name, content] of Object.entries(files)) {
    await tab.addFile(name, content);
    await tab.getButton(name).waitFor();
  }
}

async function createLink(tab) {
  await tab.getButton('Share').click();
  await pollValue(() => getLinkField(tab).inputValue()).toContain('#program=');
  const link = await getLinkField(tab).inputValue();
  await tab.getButton('Close').click();
  return link;
}

test('a link includes the files that an unrun program reads, byte for byte', async () => {
  const files = {
    'bom.in': Buffer.from('\ufeffa\r\nb\r'),
    'latin1.in': Buffer.from('café', 'latin1'),
    'utf16.in': Buffer.from('\ufeffé', 'utf16le'),
    'binary.in': Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
    'gzip.in': gzipSync('one\ntwo\n'),
    'empty.in': Buffer.alloc(0),
  };
  const sender = await openTab();
  await addFiles(sender, { ...files, 'private.txt': 'secret' });
  await sender.insertSource(`for (const [path, bytes] of await sc.binaryFiles('*.in').collect())
    console.log(path + ':' + bytes.join());`);
  const link = await createLink(sender);
  expect(decodeLink(link).version).toBe(2);
  expect(JSON.stringify(decodeLink(link))).not.toContain('private.txt');
  const expected = Object.entries(files).map(([name, bytes]) => `${name}:${bytes.join()}`);
  expect((await (await openTab(link)).run()).split('\n')).toEqual(expected.sort());
});

test('computed paths of the last run are included after a reload, and its outputs are not', async () => {
  const sender = await openTab();
  await addFiles(sender, { n1: 'a\nb', n2: 'c', n3: 'unread' });
  const output = await sender.run(`const name = (index) => String.fromCharCode(110) + index;
    await sc.textFile(name(1)).saveAsTextFile(name(9));
    (await sc.textFile(name(9)).count()) + (await sc.fs.readText(name(2)))`);
  expect(output).toBe("'2c'");
  await sender.page.reload();
  const link = await createLink(sender);
  expect(decodeLink(link)).toEqual(expect.objectContaining({ version: 1, files: { n1: 'a\nb', n2: 'c' } }));
  expect(await (await openTab(link)).run()).toBe(output);
});

test("the files that Python's open reads are included", async () => {
  const source = 'open(chr(97)).read()';
  const sender = await openTab(createLinkFragment({ source, language: 'python' }));
  sender.page.setDefaultTimeout(60_000);
  await addFiles(sender, { a: 'read', b: 'unread' });
  expect(await sender.run()).toBe("'read'");
  expect(decodeLink(await createLink(sender)).files).toEqual({ a: 'read' });
});

test('an input that is too large blocks the link until it has an address or is unticked', async () => {
  const sender = await openTab();
  await addFiles(sender, { 'large.csv': 'x'.repeat(70_000) });
  await sender.typeSource("sc.textFile('large.csv')");
  await sender.getButton('Share').click();
  await sender.page.getByText('large.csv is too large for a link').waitFor();
  expect(await getLinkField(sender).inputValue()).toBe('');
  await sender.page.getByRole('checkbox', { name: 'large.csv' }).uncheck();
  await pollValue(() => getLinkField(sender).inputValue()).toContain('#program=');
  expect(await sender.page.getByRole('alert').innerText()).toContain(
    'omits files that the program reads: large.csv',
  );
});

test("Reset restores a version 1 link's files, also when the text is unedited", async () => {
  const source = `const texts = [await sc.fs.readText('a'), await sc.fs.readText('b'), (await sc.fs.readText('c')).length > 9];
    await sc.fs.write('a', 'changed'); await sc.fs.remove('b'); await sc.fs.write('c', 'changed'); texts.join()`;
  const tab = await openTab(
    createLinkFragment({ version: 1, source, files: { a: 'A', b: 'B' }, urls: { c: 'licences.md' } }),
  );
  expect(await tab.run()).toMatch(/'A,B,true'$/);
  await tab.getButton('Reset').click();
  expect(await tab.run()).toMatch(/'A,B,true'$/);
});

test('a link from release 0.1.0 opens with its program, settings and files', async () => {
  const tab = await openTab(
    '#program=eJxNUEtOwzAQvcrIKxustKUCShFI9ARs2LGZJuPUwrEje0wJJQfiAlygF8MpC7p88z4z8w7inWKywYv1QosUcqxJrMVsBsfvV29CBFkHnxgO0CPvNCT7STBCMIB7tAyprkyqnE0slYJJGxxVLrTyX6_B0x5erOfVU4w4yD-rPE-IhM3Ghe3JplSFk3CTjaFYggvd5JqkLIlbBQ-PIHdwAcsFXE74C-Ya5krdT2ENGcyOnzGic1Qu64QWDn2bsZ1-46GnVEfbc5knYra-TWJ9EPsQ30oZpyZ6jGy59FLgUouOuhCHzcBU8PXyZnU7v1tcjVoY6-hkPv5A7iv-4LIh9y5gQ40oghzdxI_jL99LeNs',
  );
  expect(await tab.getSource()).toMatch(/^\/\/ é\nfor .* sc\.defaultParallelism$/);
  expect(await tab.run()).toMatch(/\nö up\.txt 8 1563991648\n3$/);
});

test.each([
  [{ language: 'scala' }, 'language is "scala"'],
  [{ version: 3 }, 'newer release'],
  [{ version: 2, binaryFiles: { a: '!' } }, 'damaged'],
])('a link with %o is refused', async (fields, message) => {
  const tab = await openTab(createLinkFragment({ source: 'val x = 1', ...fields }));
  expect(await tab.page.getByRole('alert').innerText()).toContain(message);
  expect(await tab.getSource()).toContain('reduceByKey');
});
