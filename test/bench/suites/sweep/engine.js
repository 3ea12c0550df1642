// The sweep's storage, files and awkward shapes. ../sweep.js explains a row.
import { readLines } from '../workloads-plain.js';
import { groups, sumMaxChecksumsByKey, list, sumRepeatedReads, sum, sumBy } from './loops.js';

export const WHOLE_ENGINE = {
  skewedKeys: [
    ({ sc, n, item, make }) =>
      sc
        .range(0, n, 1, 4)
        .map((i) => [i % 10 ? make(0) : item(i), i])
        .groupByKey()
        .map(([, xs]) => xs.length)
        .max(),
    ({ n, item, make, getId }) =>
      [...groups(n, (i) => [i % 10 ? make(0) : item(i), i], getId).values()].reduce(
        (most, xs) => Math.max(most, xs.length),
        0,
      ),
  ],
  thousandPartitions: [
    ({ sc, n, pair, pickMax, total }) =>
      total(sc.range(0, n, 1, 1000).map(pair).reduceByKey(pickMax).values()),
    sumMaxChecksumsByKey,
  ],
  broadcast: [
    async ({ sc, n, keys, make, getChecksum }) => {
      const table = sc.broadcast(Array.from({ length: keys }, (_, i) => make(i)));
      const t = await sc
        .range(0, n, 1, 4)
        .map((i) => getChecksum(table.value[i % keys]))
        .sum();
      await table.destroy();
      return t;
    },
    ({ n, keys, make, getChecksum }) => {
      const table = list(keys, make);
      return sum(n, (i) => getChecksum(table[i % keys]));
    },
  ],
  checkpoint: [
    async ({ items, total }) => {
      await items.checkpoint();
      let t = 0;
      for (let i = 0; i < 10; i++) t += await total(items);
      return t;
    },
    sumRepeatedReads,
  ],
  saveAsTextFile: [
    async ({ sc, items }) => {
      await items.saveAsTextFile('saved');
      const parts = await sc.fs.list('saved');
      await sc.fs.remove('saved');
      return parts.reduce((t, { size }) => t + size, 0);
    },
    ({ n, item }) =>
      new Blob([
        list(n, (i) => {
          const x = item(i);
          return typeof x === 'object' ? JSON.stringify(x) : x;
        }).join('\n'),
        '\n',
      ]).size,
  ],
  objectFile: [
    async ({ sc, items, total }) => {
      await items.saveAsObjectFile('objects');
      const t = await total(sc.objectFile('objects'));
      await sc.fs.remove('objects');
      return t;
    },
    async ({ n, item, getChecksum }) =>
      sumBy(JSON.parse(await new Blob([JSON.stringify(list(n, item))]).text()), getChecksum),
  ],
};

/** `[file, with Kindling, as a plain loop over the file's Blob]`. */
export const FILE_WORK = {
  import: [
    'words.txt',
    async (sc, file) => {
      await sc.fs.write('copy', (await sc.fs.readBlob(file)).stream());
      const { size } = await sc.fs.readBlob('copy');
      await sc.fs.remove('copy');
      return size;
    },
    async (blob) => (await new Response(blob.stream()).blob()).size,
  ],
  textFile: [
    'words.txt',
    (sc, file) => sc.textFile(file, 4).count(),
    async (blob) => (await readLines(blob)).length,
  ],
  gzip: [
    'words.txt.gz',
    (sc, file) => sc.textFile(file).count(),
    async (blob) =>
      (await readLines(new Response(blob.stream().pipeThrough(new DecompressionStream('gzip'))))).length,
  ],
  jsonLines: [
    'events.jsonl',
    (sc, file) =>
      sc
        .textFile(file, 4)
        .map((line) => JSON.parse(line).millis)
        .sum(),
    async (blob) => sumBy(await readLines(blob), (line) => JSON.parse(line).millis),
  ],
  wholeTextFiles: [
    'words.txt',
    (sc, file) =>
      sc
        .wholeTextFiles(file)
        .map(([, text]) => text.length)
        .sum(),
    async (blob) => (await blob.text()).length,
  ],
  binaryFiles: [
    'words.txt',
    (sc, file) =>
      sc
        .binaryFiles(file)
        .map(([, bytes]) => bytes.length)
        .sum(),
    async (blob) => (await blob.arrayBuffer()).byteLength,
  ],
};
