import * as fc from 'fast-check';
import { gzip } from 'pako';
import { describe, expect, test } from 'vitest';
import { createTestContext } from '../test-context.ts';

const encodeUtf8 = (text) => new TextEncoder().encode(text);
const concatenateParts = (...parts) => new Blob(parts);

function encodeUtf16(text, littleEndian) {
  const view = new DataView(new ArrayBuffer(2 * text.length));
  for (let i = 0; i < text.length; i++) view.setUint16(2 * i, text.charCodeAt(i), littleEndian);
  return view.buffer;
}

async function readLines(content, { path = 'a.txt', minPartitions = 2, encoding = 'utf-8' } = {}) {
  const sc = createTestContext();
  await sc.fs.write(path, content);
  return sc.textFile(path, minPartitions, { encoding }).collect();
}

/** Each line of a text with the byte at which it starts. */
function computeExpectedLines(text) {
  return [...text.matchAll(/(?!$)([^\r\n]*)(?:\r\n|\r|\n|$)/g)].map((match) => ({
    line: match[1],
    start: encodeUtf8(text.slice(0, match.index)).length,
  }));
}

const anyText = fc.string({
  unit: fc.constantFrom('a', 'é', '€', '🔥', '\r', '\n', '\r\n', '\uFEFF'),
  maxLength: 12,
});

describe('lines', () => {
  test.for([
    ['a\nb\r\nc\rd', ['a', 'b', 'c', 'd']],
    ['a\n', ['a']],
    ['\n\r\r\n', ['', '', '']],
    ['a\u2028b\u0085c\f\0', ['a\u2028b\u0085c\f\0']],
    ['\uFEFF\uFEFFa\n\uFEFFb', ['\uFEFFa', '\uFEFFb']],
    ['', []],
  ])('%j', async ([text, lines]) => {
    for (const minPartitions of [1, 50]) expect(await readLines(text, { minPartitions })).toEqual(lines);
  });

  test('a split owns the lines that start in it, for any split size', async () => {
    const sc = createTestContext();
    const property = fc.asyncProperty(
      anyText,
      fc.integer({ min: 1, max: 30 }),
      async (rest, minPartitions) => {
        const text = `a${rest}`;
        await sc.fs.write('a.txt', text);
        const partitions = await sc.textFile('a.txt', minPartitions).glom().collect();
        const splitBytes = Math.max(1, Math.floor(encodeUtf8(text).length / minPartitions));
        const expected = partitions.map(() => []);
        for (const { line, start } of computeExpectedLines(text)) {
          expected[Math.min(Math.max(Math.ceil(start / splitBytes) - 1, 0), partitions.length - 1)].push(
            line,
          );
        }
        expect(partitions).toEqual(expected);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test.for([
    ['a decoder input boundary', 2 ** 19, 10],
    ['a read chunk boundary', 2 ** 18, 30],
  ])('characters and line ends may straddle %s', async ([, boundary, numRuns]: any) => {
    const sc = createTestContext();
    const property = fc.asyncProperty(anyText, fc.integer({ min: 1, max: 6 }), async (rest, before) => {
      await sc.fs.write('a.txt', `${'x'.repeat(boundary - before)}${rest}`);
      const lines = await sc
        .textFile('a.txt', 1)
        .map((line) => line.replace(/^x+/, 'x'))
        .collect();
      expect(lines).toEqual(computeExpectedLines(`x${rest}`).map(({ line }) => line));
    });
    await fc.assert(property, {
      seed: 2,
      numRuns,
      examples: [
        ['\r\na', 1],
        ['🔥', 2],
      ],
    });
  });

  test('a line may span many splits', async () => {
    const long = 'é'.repeat(50_000);
    expect(await readLines(`a\r\n${long}\r\nb`, { minPartitions: 7 })).toEqual(['a', long, 'b']);
  });
});

describe('encodings', () => {
  const text = 'naïve 🔥\r\n\u0a0d\u0d0a\nend';
  const lines = ['naïve 🔥', '\u0a0d\u0d0a', 'end'];

  test.for([true, false])(
    'UTF-16 with a BOM decodes to the same lines as UTF-8 (little-endian: %s)',
    async (littleEndian) => {
      const sc = createTestContext();
      const bytes = encodeUtf16(`\uFEFF${text}`, littleEndian);
      await sc.fs.write('a.txt', bytes);
      await sc.fs.write('a.gz', gzip(new Uint8Array(bytes)));
      expect(await sc.textFile('a.txt', 9).collect()).toEqual(lines);
      expect(await sc.textFile('a.gz').collect()).toEqual(lines);
      expect(await sc.wholeTextFiles('a.txt').values().first()).toBe(text);
      expect(await sc.fs.readText('a.txt')).toBe(text);
    },
  );

  test('the encoding option takes any label, and a BOM overrides it', async () => {
    expect(await readLines(Uint8Array.of(0x80, 10, 0xe9), { encoding: 'latin1' })).toEqual(['€', 'é']);
    expect(await readLines(Uint8Array.of(0x89, 0xce), { encoding: 'shift_jis' })).toEqual(['火']);
    expect(await readLines(encodeUtf16(text, true), { encoding: 'utf-16le' })).toEqual(lines);
    expect(await readLines('\uFEFFé', { encoding: 'latin1' })).toEqual(['é']);
  });

  test.for([
    ['Latin-1', Uint8Array.of(97, 10, 99, 0xe9, 10), /'a\.txt' is not valid UTF-8.*encoding/],
    ['a truncated character', Uint8Array.of(97, 0xe2, 0x82), /'a\.txt' is not valid UTF-8/],
    ['UTF-32', Uint8Array.of(0xff, 0xfe, 0, 0, 97, 0, 0, 0), /'a\.txt' is UTF-32.*save it as UTF-8/],
  ])('%s is rejected', async ([, bytes, message]: any) => {
    await expect(readLines(bytes)).rejects.toMatchObject({
      code: 'BAD_ENCODING',
      message: expect.stringMatching(message),
    });
  });
});

test('small, empty, compressed and large files in one task each keep their own content', async () => {
  const sc = createTestContext();
  const texts = ['a', '', 'é', 'x'.repeat(40_000), 'b', 'c', 'y'.repeat(40_000), ''];
  const contents = texts.map((text, i) => (i === 2 ? gzip(text) : encodeUtf8(text)));
  for (const [i, content] of contents.entries()) await sc.fs.write(`in/${i}${i === 2 ? '.gz' : ''}`, content);
  expect(await sc.wholeTextFiles('in', 1).values().collect()).toEqual(texts);
  expect(await sc.binaryFiles('in', 1).values().collect()).toEqual(contents);
});

describe('binary formats', () => {
  const toBytes = (latin1: string) => Uint8Array.from(latin1, (character) => character.charCodeAt(0));
  const appendBody = (signature: string) => toBytes(signature + '\n\xff\xfe'.repeat(400));
  const tar = toBytes(`${'a.txt'.padEnd(257, '\0')}ustar\0`.padEnd(1024, '\0'));

  test('every split and every reader names the format', async () => {
    const sc = createTestContext();
    const cases: [path: string, content: any, message: RegExp][] = [
      ['a.zip', appendBody('PK\x03\x04'), /zip archive.*Extract/],
      ['a.xlsx', appendBody('PK\x03\x04\x14\0[Content_Types].xml'), /such as xlsx.*CSV/],
      ['a.bz2', appendBody('BZh91AY&SY'), /bzip2.*Decompress/],
      ['a.xz', appendBody('\xfd7zXZ\0'), /with xz/],
      ['a.zst', appendBody('\x28\xb5\x2f\xfd'), /zstd/],
      ['a.7z', appendBody('7z\xbc\xaf\x27\x1c'), /7z archive/],
      ['a.parquet', appendBody('PAR1\x15'), /Parquet/],
      ['a.tar', tar, /tar archive/],
      ['a.tar.gz', gzip(tar), /tar archive/],
      ['zip.gz', appendBody('PK\x03\x04'), /zip archive/],
      ['gzip.txt', gzip('one'), /gzip.*'\.gz'/],
      ['a.bin', appendBody('\0\x01'), /binary data/],
      ['le.txt', encodeUtf16('naïve\ntext', true), /UTF-16.*'utf-16le'/],
      ['be.txt', encodeUtf16('plain\ntext', false), /UTF-16.*'utf-16be'/],
    ];
    for (const [path, content, message] of cases) {
      await sc.fs.write(path, content);
      const lines = sc.textFile(path, 2);
      const lastIndex = (await lines.getNumPartitions()) - 1;
      await expect(lines.count()).rejects.toThrow(message);
      await expect(sc.runJob(lines, (records) => [...records], [lastIndex])).rejects.toThrow(message);
      await expect(sc.wholeTextFiles(path).count()).rejects.toThrow(message);
    }
    await expect(sc.textFile('a.zip', 1, { encoding: 'latin1' }).count()).rejects.toThrow(/zip archive/);
    await expect(sc.fs.readText('a.zip')).rejects.toThrow(/zip archive/);
  });

  test('text that starts like a signature is read', async () => {
    const sc = createTestContext();
    for (const text of [
      'PK,name',
      'PAR1,PAR2',
      'BZh9',
      'SEQ',
      `${'x'.repeat(257)}ustar`,
      'one\0two\0six\0',
    ]) {
      await sc.fs.write('a.txt', text);
      expect(await sc.fs.readText('a.txt')).toBe(text);
    }
  });
});

describe('gzip', () => {
  const compressed = gzip('one\ntwo\n');
  const readGzipLines = (content) => readLines(content, { path: 'a.gz' });

  test('multi-member gzip decodes when a boundary splits a UTF-8 sequence or CRLF, and trailing zeros are ignored', async () => {
    const bytes = encodeUtf8('\uFEFFé\r\nb');
    const members = Array.from(bytes, (byte) => gzip(Uint8Array.of(byte)));
    expect(await readGzipLines(concatenateParts(...members))).toEqual(['é', 'b']);
    expect(
      await readGzipLines(concatenateParts(compressed, gzip(''), compressed, new Uint8Array(512))),
    ).toEqual(['one', 'two', 'one', 'two']);
  });

  test('a member may end at or near the end of a decompressor input chunk', async () => {
    const gzipUncompressed = (length) => gzip('x'.repeat(length), { level: 0 });
    const overhead = gzipUncompressed(30_000).length - 30_000;
    for (const offset of [-1, 0, 1, 2]) {
      const length = 2 ** 15 - overhead - offset;
      expect(await readGzipLines(concatenateParts(gzipUncompressed(length), compressed))).toEqual([
        `${'x'.repeat(length)}one`,
        'two',
      ]);
    }
  });

  test.for([
    ['truncated', compressed.slice(0, -3)],
    ['truncated in its second member', concatenateParts(compressed, compressed.slice(0, 14))],
    ['with a bad checksum', compressed.with(-6, compressed.at(-6) ^ 1)],
    ['followed by other bytes', concatenateParts(compressed, 'more text')],
    ['truncated after one byte', compressed.slice(0, 1)],
    ['followed by padding and other bytes', concatenateParts(compressed, new Uint8Array(3), 'more text')],
    [
      'followed by padding and a truncated member',
      concatenateParts(compressed, new Uint8Array(3), compressed.slice(0, 1)),
    ],
    ['with a corrupt signature', compressed.with(0, 0)],
  ])('a file %s is rejected', async ([, content]) => {
    await expect(readGzipLines(content)).rejects.toMatchObject({
      code: 'BAD_FORMAT',
      message: expect.stringContaining("'a.gz'"),
    });
  });

  test('members after zero padding are read', async () => {
    const padded = [1, 2, 512, 2 ** 18].flatMap((length) => [compressed, new Uint8Array(length)]);
    expect(await readGzipLines(concatenateParts(...padded, compressed))).toEqual(
      Array(5).fill(['one', 'two']).flat(),
    );
  });

  test('the content decides whether a .gz file is decompressed', async () => {
    const sc = createTestContext();
    const files = {
      'a.gz': 'one\ntwo\n',
      'b.GZ': 'one\ntwo\n',
      'c.GZ': compressed,
      'd.gz': gzip('x'.repeat(1e6)),
    };
    for (const [name, content] of Object.entries(files)) await sc.fs.write(`in/${name}`, content);
    expect(
      await sc
        .textFile('in', 9)
        .map((line) => line.length)
        .collect(),
    ).toEqual([3, 3, 3, 3, 3, 3, 1e6]);
    expect(await sc.wholeTextFiles('in').values().take(3)).toEqual(Array(3).fill('one\ntwo\n'));
  });

  test('a file is one partition, and only binaryFiles leaves it compressed', async () => {
    const sc = createTestContext();
    await sc.fs.write('a.gz', compressed);
    expect(await sc.textFile('a.gz', 5).getNumPartitions()).toBe(1);
    expect(await sc.wholeTextFiles('a.gz').values().first()).toBe('one\ntwo\n');
    expect(await sc.binaryFiles('a.gz').values().first()).toEqual(compressed);
  });
});
