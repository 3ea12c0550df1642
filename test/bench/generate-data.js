// Writes the benchmark's input files, deterministically. Usage: node generate-data.js DIRECTORY [SCALE]
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const [directory, scale = '1'] = process.argv.slice(2);
if (!directory) throw new Error('Usage: generate-data.js DIRECTORY [SCALE]');

let state = 2463534242;
function nextRandom() {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) / 2 ** 32;
}
const nextInteger = (n) => Math.floor(nextRandom() * n);
/** A rank in [0, n) whose frequency falls as 1/rank, as words and URLs do. */
const nextZipfRank = (n) => Math.floor((n + 1) ** nextRandom()) - 1;
const createArray = (n, createElement) => Array.from({ length: n }, (_, i) => createElement(i));
const nextWord = (length) => createArray(length, () => String.fromCharCode(97 + nextInteger(26))).join('');

function writeLines(name, count, createLine, header) {
  const chunks = header ? [Buffer.from(`${header}\n`)] : [];
  for (let writtenCount = 0; writtenCount < count; writtenCount += 10_000) {
    chunks.push(
      Buffer.from(createArray(Math.min(10_000, count - writtenCount), createLine).join('\n') + '\n'),
    );
  }
  writeFileSync(join(directory, name), Buffer.concat(chunks));
}

mkdirSync(directory, { recursive: true });

const vocabulary = createArray(100_000, (rank) =>
  nextWord(2 + nextInteger(3) + Math.floor(Math.log10(rank + 1))),
);
writeLines('words.txt', 700_000 * scale, () =>
  createArray(4 + nextInteger(16), () => vocabulary[nextZipfRank(vocabulary.length)]).join(' '),
);

const pages = createArray(20_000, () => `/${nextWord(5)}/${nextWord(8)}.html`);
const statuses = [200, 200, 200, 200, 200, 200, 304, 404, 500];
writeLines('access.log', 600_000 * scale, () => {
  const host = `192.0.2.${nextInteger(256)}`;
  const time = `01/Jan/2027:${10 + nextInteger(14)}:${10 + nextInteger(50)}:${10 + nextInteger(50)} +0000`;
  const status = statuses[nextInteger(statuses.length)];
  return `${host} - - [${time}] "GET ${pages[nextZipfRank(pages.length)]} HTTP/1.1" ${status} ${nextInteger(50_000)}`;
});

const cities = createArray(500, () => nextWord(8));
const products = createArray(200, () => nextWord(6));
writeLines('sales.csv', 1_000_000 * scale, () =>
  [
    `user-${nextInteger(100_000)}`,
    cities[nextZipfRank(cities.length)],
    products[nextInteger(products.length)],
    1 + nextInteger(9),
    nextInteger(10_000) / 100,
  ].join(','),
);

const actions = ['view', 'view', 'view', 'click', 'buy'];
writeLines('events.jsonl', 400_000 * scale, () =>
  JSON.stringify({
    user: `user-${nextZipfRank(100_000)}`,
    action: actions[nextInteger(actions.length)],
    page: pages[nextZipfRank(pages.length)],
    millis: nextInteger(5000),
    tags: createArray(nextInteger(3), () => products[nextInteger(products.length)]),
  }),
);

const PUNCTUATION = [',', ',', ',', '.', '.', ';', '!', '?', '’s', "'d", '—'];
writeLines('book.txt', 300_000 * scale, () => {
  if (nextInteger(8) === 0) return '';
  const words = createArray(8 + nextInteger(10), () => {
    const word = vocabulary[nextZipfRank(30_000)];
    if (nextInteger(10) === 0) return word[0].toUpperCase() + word.slice(1);
    return nextInteger(8) === 0 ? word + PUNCTUATION[nextInteger(PUNCTUATION.length)] : word;
  });
  return nextInteger(10) === 0 ? `“${words.join(' ')}”` : words.join(' ');
});

const FILM_COUNT = 20_000;
const filmIds = createArray(FILM_COUNT, (index) => 1 + index * 7 + nextInteger(7));
const genres = createArray(20, () => nextWord(4 + nextInteger(8)));
let filmIndex = 0;
writeLines(
  'films.csv',
  FILM_COUNT,
  () => {
    const title = createArray(1 + nextInteger(4), () => vocabulary[nextZipfRank(30_000)]).join(' ');
    return `${filmIds[filmIndex++]},${title} (${1930 + nextInteger(95)}),${genres[nextZipfRank(genres.length)]}`;
  },
  'filmId,title,genre',
);
writeLines(
  'ratings.csv',
  1_500_000 * scale,
  () =>
    [
      1 + nextInteger(60_000),
      filmIds[(nextZipfRank(FILM_COUNT) * 7919) % FILM_COUNT],
      ((1 + nextInteger(10)) / 2).toFixed(1),
      800_000_000 + nextInteger(900_000_000),
    ].join(','),
  'userId,filmId,rating,timestamp',
);
writeLines(
  'edges.txt',
  700_000 * scale,
  () => `${nextInteger(200_000)}\t${nextInteger(200_000)}`,
  '# from\tto',
);

// Written last: this file marks the directory as complete.
writeFileSync(
  join(directory, 'words.txt.gz'),
  gzipSync(readFileSync(join(directory, 'words.txt')), { level: 1 }),
);
