// Six jobs of a Spark course, all on files. The programs are in ../course; see workloads.js for the form of a case.
import { append } from './pipelines.js';
import { add, readLines, topTenSum } from './workloads-plain.js';
import { readCsv, selectTopTenSum } from './workloads-sql.js';

const readRatings = (idType) =>
  readCsv('ratings.csv', ',', `{ viewer: ${idType}, film: ${idType}, rating: DOUBLE, time: INTEGER }`, 1);
const readFilms = (idType) =>
  readCsv('films.csv', ',', `{ film: ${idType}, title: VARCHAR, genre: VARCHAR }`, 1);

async function forEachRow(blob, separator, callback) {
  const lines = await readLines(blob);
  for (let i = 1; i < lines.length; i++) callback(lines[i].split(separator));
}

const JOBS = {
  'book-words': {
    files: ['book.txt'],
    async plain(files) {
      const counts = new Map();
      for (const line of await readLines(files['book.txt']))
        for (const word of line.toLowerCase().split(/[^a-z']+/)) if (word.length > 0) add(counts, word, 1);
      return topTenSum(counts);
    },
    sql: selectTopTenSum(`
      SELECT count(*) AS total
      FROM (SELECT unnest(regexp_split_to_array(lower(line), '[^a-z'']+')) AS word
            FROM ${readCsv('book.txt', '\t', '{ line: VARCHAR }')})
      WHERE word <> '' GROUP BY word`),
  },

  'film-averages': {
    files: ['ratings.csv', 'films.csv'],
    async plain(files) {
      const totals = new Map();
      await forEachRow(files['ratings.csv'], ',', (fields) => {
        const film = Number(fields[1]);
        let total = totals.get(film);
        if (!total) totals.set(film, (total = { sum: 0, count: 0 }));
        total.sum += Number(fields[2]);
        total.count++;
      });
      let checksum = 0;
      await forEachRow(files['films.csv'], ',', ([film, title]) => {
        const total = totals.get(Number(film));
        if (total) checksum += Math.floor((total.sum / total.count) * 100) + title.length;
      });
      return checksum;
    },
    sql: `
      SELECT sum(floor(average * 100) + length(title))::DOUBLE
      FROM (SELECT film, sum(rating) / count(*) AS average FROM ${readRatings('INTEGER')} GROUP BY film)
      JOIN ${readFilms('INTEGER')} USING (film)`,
  },

  'genre-totals': {
    files: ['ratings.csv', 'films.csv'],
    async plain(files) {
      const [genres, totals] = [new Map(), new Map()];
      await forEachRow(files['films.csv'], ',', (fields) => genres.set(fields[0], fields[2]));
      await forEachRow(files['ratings.csv'], ',', (fields) =>
        add(totals, genres.get(fields[1]), parseFloat(fields[2])),
      );
      return Math.max(...totals.values());
    },
    sql: `
      SELECT max(total) FROM (
        SELECT sum(rating) AS total FROM ${readRatings('VARCHAR')} JOIN ${readFilms('VARCHAR')} USING (film)
        GROUP BY genre)`,
  },

  'distinct-viewers': {
    files: ['ratings.csv'],
    async plain(files) {
      const viewers = new Map();
      await forEachRow(files['ratings.csv'], ',', ([viewer, film]) => {
        const set = viewers.get(film);
        if (set) set.add(viewer);
        else viewers.set(film, new Set([viewer]));
      });
      return topTenSum(
        viewers
          .values()
          .map(({ size }) => size)
          .toArray(),
      );
    },
    sql: selectTopTenSum(
      `SELECT count(DISTINCT viewer) AS total FROM ${readRatings('VARCHAR')} GROUP BY film`,
    ),
  },

  'viewer-times': {
    files: ['ratings.csv'],
    async plain(files) {
      const groups = new Map();
      await forEachRow(files['ratings.csv'], ',', (fields) =>
        append(groups, Number(fields[0]), Number(fields[3])),
      );
      let checksum = 0;
      for (const times of groups.values()) checksum += times.sort((a, b) => a - b)[times.length >> 1] % 1000;
      return checksum;
    },
    sql: `
      SELECT sum(times[len(times) // 2 + 1] % 1000)::DOUBLE
      FROM (SELECT list_sort(list(time)) AS times FROM ${readRatings('INTEGER')} GROUP BY viewer)`,
  },

  'two-hops': {
    files: ['edges.txt'],
    async plain(files) {
      const [edges, targets] = [[], new Map()];
      await forEachRow(files['edges.txt'], '\t', (fields) =>
        edges.push([Number(fields[0]), Number(fields[1])]),
      );
      for (const [from, to] of edges) append(targets, from, to);
      let pathCount = 0;
      for (const [from, middle] of edges)
        for (const to of targets.get(middle) ?? []) if (from !== to) pathCount++;
      return pathCount;
    },
    sql: `
      WITH edges AS MATERIALIZED (FROM ${readCsv('edges.txt', '\t', '{ source: INTEGER, target: INTEGER }', 1)})
      SELECT count(*) FROM edges a JOIN edges b ON a.target = b.source WHERE a.source <> b.target`,
  },
};

export const getCases = () =>
  Object.entries(JOBS).map(([name, { sql, ...job }]) => ({
    name,
    ...job,
    program: async () => (await fetch(new URL(`../course/${name}.js`, import.meta.url))).text(),
    sql: (query) => query(sql),
  }));
