// The eight workloads. A suite's `getCases(scale)` is called in Node, to list them, and in each tab, to run one.
// A case has a `name`, the `files` that it reads, and a form for each engine that can run it:
// `program()` returns source for `runProgram`, `plain(files)` is JavaScript on one thread, `sql(query)` is DuckDB.
import { plain } from './workloads-plain.js';
import { sql } from './workloads-sql.js';

const FILES = { wordcount: ['words.txt'], logs: ['access.log'] };

export const getCases = () =>
  ['wordcount', 'logs', 'numbers', 'reduce', 'sort', 'join', 'pagerank', 'tiny'].map((name) => ({
    name,
    files: FILES[name] ?? [],
    program: async () => (await fetch(new URL(`../workloads/${name}.js`, import.meta.url))).text(),
    plain: plain[name],
    sql: sql[name],
  }));
