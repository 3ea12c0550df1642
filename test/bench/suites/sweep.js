// The wide sweep: every operator and action, over five kinds of data, at two sizes. A case is `operator/kind/size`.
// A row of the tables in sweep/ is `[with Kindling, as a plain loop]`, two functions that give the same value.
// The first gets `createRdds`, and is run from its source text by `runProgram`. The second gets the kind and `createDataset`.
import { ACTIONS, NUMBERS } from './sweep/actions.js';
import { FILE_WORK, WHOLE_ENGINE } from './sweep/engine.js';
import { NARROW } from './sweep/narrow.js';
import { ORDERED, WIDE } from './sweep/wide.js';

/**
 * `make` gives the record for an id, and `getChecksum` an integer for checksums.
 * The plain loops use `getId` as a `Map` key, and `compare` to sort.
 */
const KINDS = {
  integer: { make: (id) => id, getChecksum: (x) => x % 100, getId: (x) => x, compare: (a, b) => a - b },
  float: {
    make: (id) => id + 0.25,
    getChecksum: (x) => Math.floor(x) % 100,
    getId: (x) => x,
    compare: (a, b) => a - b,
  },
  string: {
    make: (id) => `key-${id}`,
    getChecksum: (x) => x.length + x.charCodeAt(x.length - 1),
    getId: (x) => x,
    compare: (a, b) => (a < b ? -1 : a > b ? 1 : 0),
  },
  tuple: {
    make: (id) => [id % 100, `k${Math.floor(id / 100)}`],
    getChecksum: (x) => x[0] + x[1].length,
    getId: (x) => `${x[0]},${x[1]}`,
    compare: (a, b) => a[0] - b[0] || (a[1] < b[1] ? -1 : a[1] > b[1] ? 1 : 0),
  },
  object: {
    make: (id) => ({ group: id % 100, name: `k${Math.floor(id / 100)}` }),
    getChecksum: (x) => x.group + x.name.length,
    getId: (x) => `${x.group},${x.name}`,
  },
};
const SIZES = { small: 10_000, large: 1_000_000 };

/** What both sides start from: `n` records with each key ten times, and a second set that shares half of the keys. */
const createDataset = (n, make, getChecksum) => {
  const keys = n / 10;
  const item = (i) => make((i * 7919) % keys);
  const pair = (i) => [item(i), make(i % 1000)];
  const other = (i) => [make(i + keys / 2), make(i % 7)];
  const pickMax = (a, b) => (getChecksum(b) > getChecksum(a) ? b : a);
  return { n, keys, make, getChecksum, item, pair, other, pickMax };
};

/** The same data as RDDs. This and `createDataset` are run from their source text, so they use nothing outside them. */
const createRdds = (sc, data) => {
  const { n, keys, item, pair, other, getChecksum } = data;
  return {
    ...data,
    sc,
    items: sc.range(0, n, 1, 4).map(item),
    pairs: sc.range(0, n, 1, 4).map(pair),
    others: sc.range(0, keys, 1, 4).map(other),
    total: (rdd) => rdd.map(getChecksum).sum(),
  };
};

function createCases(table, kinds, scale) {
  return Object.entries(table).flatMap(([operator, [engine, plain]]) =>
    kinds.flatMap((kind) =>
      Object.entries(SIZES).map(([size, count]) => {
        const n = 2000 * Math.ceil((count * scale) / 2000);
        const { make, getChecksum } = KINDS[kind];
        return {
          name: `${operator}/${kind}/${size}`,
          files: [],
          program: () =>
            `await (${engine})((${createRdds})(sc, (${createDataset})(${n}, ${make}, ${getChecksum})));`,
          plain: () => plain({ ...KINDS[kind], ...createDataset(n, make, getChecksum) }),
        };
      }),
    ),
  );
}

export const getCases = (scale) => [
  ...createCases({ ...NARROW, ...WIDE, ...ACTIONS }, Object.keys(KINDS), scale),
  ...createCases(ORDERED, ['integer', 'float', 'string', 'tuple'], scale),
  ...createCases(NUMBERS, ['integer', 'float'], scale),
  ...createCases(WHOLE_ENGINE, ['integer', 'string', 'object'], scale),
  ...createCases(
    {
      spilledGroupByKey: WIDE.groupByKey,
      spilledJoin: WIDE.join,
      spilledSort: ORDERED.sortByKey,
      spilledCache: ACTIONS.cache,
    },
    ['integer', 'string'],
    scale,
  ).map((row) => ({ ...row, spills: true })),
  ...Object.entries(FILE_WORK).map(([name, [file, engine, plain]]) => ({
    name: `${name}/file/large`,
    files: [file],
    program: () => `await (${engine})(sc, '${file}');`,
    plain: (files) => plain(files[file]),
  })),
];
