// The workloads in DuckDB's SQL. Each takes `query`, which runs statements and gives the first cell of the last.
export const readCsv = (file, delimiter, columns, skippedLineCount = 0) =>
  `read_csv('${file}', columns = ${columns}, delim = '${delimiter}', quote = '', header = false, skip = ${skippedLineCount}, auto_detect = false)`;
export const selectTopTenSum = (totals) =>
  `SELECT sum(total)::DOUBLE FROM (${totals} ORDER BY total DESC LIMIT 10)`;

export const sql = {
  wordcount: (query) =>
    query(
      selectTopTenSum(`
      SELECT count(*) AS total
      FROM (SELECT unnest(string_split(line, ' ')) AS word FROM ${readCsv('words.txt', '\t', '{ line: VARCHAR }')})
      GROUP BY word`),
    ),

  // The CSV reader takes these lines apart faster than a regular expression does.
  logs: (query) => {
    const fields = ['host', 'identity', 'login', 'time', 'zone', 'method', 'url', 'protocol'];
    const columns = `{ ${fields.map((field) => `${field}: VARCHAR`).join()}, status: INTEGER, bytes: INTEGER }`;
    return query(
      selectTopTenSum(`
      SELECT sum(bytes) AS total FROM ${readCsv('access.log', ' ', columns)} WHERE status = 200 GROUP BY url`),
    );
  },

  numbers: (query) =>
    query(`SELECT sum(x)::DOUBLE FROM (SELECT i * 7 % 1000 AS x FROM range(100000000) t(i)) WHERE x % 3 = 0`),

  reduce: (query) =>
    query(`
      SELECT count(*) FROM (
        SELECT 1 FROM range(10000000) t(i) GROUP BY (i * 7919 % 1000003)::INTEGER HAVING sum(i % 100) > 500)`),

  sort: (query) =>
    query(`
      SELECT sum(i * (rank % 7) % 1000)::DOUBLE FROM (
        SELECT i, row_number() OVER (ORDER BY (i * 2654435761 % 2147483647)::INTEGER) - 1 AS rank
        FROM range(3000000) t(i))`),

  join: (query) =>
    query(`
      WITH customers AS (SELECT id, 'customer-' || id AS name, id % 50 AS region FROM range(200000) t(id)),
           orders AS (SELECT id * 7919 % 200000 AS customer, id, id % 997 AS cents FROM range(2000000) t(id))
      SELECT max(total)::DOUBLE FROM (
        SELECT sum(cents + length(name)) AS total
        FROM orders JOIN customers ON orders.customer = customers.id GROUP BY region)`),

  pagerank: (query) => {
    const step = `
      CREATE OR REPLACE TEMP TABLE ranks AS
      SELECT target AS page, 0.15 + 0.85 * sum(rank / degree) AS rank
      FROM links JOIN ranks ON source = page GROUP BY target;`;
    return query(`
      CREATE OR REPLACE TEMP TABLE links AS
      WITH edges AS MATERIALIZED (
        SELECT (i % 100000)::INTEGER AS source, (i * 7919 % 1000003 % 100000 % (1000 + i % 99000))::INTEGER AS target
        FROM range(1000000) t(i))
      FROM edges JOIN (SELECT source, count(*)::DOUBLE AS degree FROM edges GROUP BY source) USING (source);
      CREATE OR REPLACE TEMP TABLE ranks AS SELECT DISTINCT source AS page, 1::DOUBLE AS rank FROM links;
      ${step.repeat(10)}
      SELECT round(max(rank) * 1000) FROM ranks`);
  },

  async tiny(query) {
    let words = 0;
    for (let i = 0; i < 100; i++) {
      words += await query(`
        SELECT count(*) FROM (
          SELECT word, count(*) FROM (
            SELECT unnest(string_split(line, ' ')) AS word FROM (VALUES ('to be or'), ('not to be'), ('run ${i}')) t(line))
          GROUP BY word)`);
    }
    return words;
  },
};
