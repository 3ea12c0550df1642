// Runs in a tab that serves one engine and one case. Loading code and files is never timed.
const DUCKDB = '/node_modules/@duckdb/duckdb-wasm/dist';

async function downloadBlob(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} returned status ${response.status}`);
  // Copied through a buffer, so that the Blob is in memory and not in the browser's download cache.
  return new Blob([await response.arrayBuffer()]);
}

/** Starts the build that DuckDB-Wasm picks for a page with no isolation headers. */
async function startDuckDb({ AsyncDuckDB, VoidLogger }) {
  const database = new AsyncDuckDB(new VoidLogger(), new Worker(`${DUCKDB}/duckdb-browser-eh.worker.js`));
  await database.instantiate(new URL(`${DUCKDB}/duckdb-eh.wasm`, location.href).href);
  const connection = await database.connect();
  // If enabled, these would fetch extensions from the internet.
  await connection.query('SET autoinstall_known_extensions = false; SET autoload_known_extensions = false');
  return { database, query: async (sql) => Number((await connection.query(sql)).getChildAt(0).get(0)) };
}

/** Each stores a case's files, starts its engine by counting two numbers, and returns the function to time. */
const ENGINES = {
  async kindling({ files, program }, { packageUrl, dataUrl, context }) {
    const { SparkContext } = await import(`${packageUrl}/index.js`);
    const { runProgram } = await import(`${packageUrl}/program.js`);
    const sc = new SparkContext(context);
    for (const file of files) {
      if (!(await sc.fs.exists(file))) await sc.fs.write(file, await downloadBlob(`${dataUrl}/${file}`));
    }
    const source = await program();
    stopEngine = () => sc.stop();
    await runProgram('await sc.range(2).count()', { sc });
    return async () => (await runProgram(source, { sc })).value;
  },

  async plain({ files, plain }, { dataUrl }) {
    const blobs = {};
    for (const file of files) blobs[file] = await downloadBlob(`${dataUrl}/${file}`);
    return () => plain(blobs);
  },

  async duckdb({ files, sql }, { dataUrl }) {
    const { database, query } = await startDuckDb(await import(`${DUCKDB}/duckdb-browser.mjs`));
    for (const file of files) {
      const blob = await downloadBlob(`${dataUrl}/${file}`);
      await database.registerFileBuffer(file, new Uint8Array(await blob.arrayBuffer()));
    }
    await query('SELECT count(*) FROM range(2)');
    return () => sql(query);
  },
};

/** Each returns a function that starts the engine and computes one small result. */
const STARTS = {
  async kindling({ packageUrl, context }) {
    const { SparkContext } = await import(`${packageUrl}/index.js`);
    return async () => {
      const counts = await new SparkContext(context)
        .parallelize(['to be or', 'not to be'])
        .flatMap((line) => line.split(' '))
        .map((word) => [word, 1])
        .reduceByKey((a, b) => a + b)
        .collect();
      return counts.length;
    };
  },

  async duckdb() {
    const duckdb = await import(`${DUCKDB}/duckdb-browser.mjs`);
    return async () => (await startDuckDb(duckdb)).query('SELECT 4');
  },
};

let timedFunction;
let stopEngine;

/** Prepares the case `name` of `suite` for `run`; with no suite, the engine's start. */
export async function prepare({ engine, suite, name, ...settings }) {
  if (!suite) {
    timedFunction = await STARTS[engine](settings);
    return;
  }
  const { getCases } = await import(`../suites/${suite}.js`);
  timedFunction = await ENGINES[engine](
    getCases(settings.scale).find((benchmarkCase) => benchmarkCase.name === name),
    settings,
  );
}

/** Times one run, then collects the page's garbage where the browser allows it, outside any timed run. */
export async function run({ collectGarbage = true } = {}) {
  const start = performance.now();
  const value = await timedFunction();
  const ms = performance.now() - start;
  if (collectGarbage) globalThis.gc?.();
  return { value: JSON.stringify(value), ms };
}

export const finish = () => stopEngine?.();
