// Runs in the page. Each case takes a size in bytes, and returns `{ actual, expected }`.
import { closure, SparkContext } from './dist/index.js';

/** A record is a number and a string of 92 characters. */
const RECORD_BYTES = 100;
/** One for each worker, as by default, so that each partition is far larger than the budget. */
const PARTITIONS = 2;
const GROUP_SIZE = 10;
/** A prime above any count, so that multiplying by it modulo the count shuffles the numbers below it. */
const STRIDE = 100_000_007;
const VOCABULARY_SIZE = 50_000;
const WORDS_PER_LINE = 10;

const payload = (key) => String(key).padStart(92, 'abcdefghij');

/** A function that may use `payload` and `variables`. */
const createClosure = (variables, factory) => closure({ payload, ...variables }, factory);

/** `count` pairs, whose keys are the numbers below `keys` in a scattered order, each equally often. */
function createPairs(sc, count, keys = count) {
  const toPair = createClosure(
    { count, keys, stride: STRIDE % count },
    ({ payload, count, keys, stride }) =>
      (i) => {
        const key = ((i * stride) % count) % keys;
        return [key, payload(key)];
      },
  );
  return sc.range(0, count, 1, PARTITIONS).map(toPair);
}

/** Returns the number of pairs that satisfy `isCorrect`, and the sum of their keys. */
const countAndSumKeys = (rdd, isCorrect) =>
  rdd.filter(isCorrect).aggregate(
    [0, 0],
    (total, [key]) => [total[0] + 1, total[1] + key],
    (a, b) => [a[0] + b[0], a[1] + b[1]],
  );
const getExpectedTotals = (count) => [count, (count * (count - 1)) / 2];
const getRecordCount = (bytes) => Math.round(bytes / RECORD_BYTES / 20) * 20;

/** Returns a stream of `rounds` chunks, each of which contains every word once. */
function createTextStream(rounds, word) {
  const words = Array.from({ length: VOCABULARY_SIZE }, (_, i) => word((i * STRIDE) % VOCABULARY_SIZE));
  const round = new TextEncoder().encode(
    words.map((w, i) => w + ((i + 1) % WORDS_PER_LINE ? ' ' : '\n')).join(''),
  );
  let remainingRounds = rounds;
  return new ReadableStream({
    async pull(controller) {
      // As from a network or a disk, chunks come in tasks of their own.
      await scheduler.yield();
      if (remainingRounds-- > 0) controller.enqueue(round.slice());
      else controller.close();
    },
  });
}

const CASES = {
  async sortByKey(sc, bytes) {
    const count = getRecordCount(bytes);
    const checkPartition = createClosure({}, ({ payload }) => (records) => {
      let [first, next] = [undefined, undefined];
      for (const [key, value] of records) {
        first ??= next = key;
        if (key !== next++ || value !== payload(key))
          throw new Error(`The key ${key} is out of order or has the wrong value.`);
      }
      return [[first, next]];
    });
    const runs = await createPairs(sc, count).sortByKey().mapPartitions(checkPartition).collect();
    const [starts, ends] = [runs.map(([first]) => first), runs.map(([, end]) => end)];
    return { actual: [...starts, count], expected: [0, ...ends] };
  },

  async groupByKey(sc, bytes) {
    const count = getRecordCount(bytes);
    const isCorrect = createClosure({ size: GROUP_SIZE }, ({ payload, size }) => ([key, values]) => {
      const expected = payload(key);
      return values.length === size && values.every((value) => value === expected);
    });
    const groups = createPairs(sc, count, count / GROUP_SIZE).groupByKey();
    return {
      actual: await countAndSumKeys(groups, isCorrect),
      expected: getExpectedTotals(count / GROUP_SIZE),
    };
  },

  async reduceByKey(sc, bytes) {
    const count = getRecordCount(bytes);
    const isCorrect = createClosure(
      {},
      ({ payload }) =>
        (pair) =>
          pair[1] === payload(pair[0]),
    );
    const reduced = createPairs(sc, count).reduceByKey((a, b) => a + b);
    return { actual: await countAndSumKeys(reduced, isCorrect), expected: getExpectedTotals(count) };
  },

  /** Each side is half of the bytes. */
  async join(sc, bytes) {
    const count = getRecordCount(bytes) / 2;
    const isCorrect = createClosure(
      {},
      ({ payload }) =>
        ([key, [left, right]]) =>
          left === right && left === payload(key),
    );
    const joined = createPairs(sc, count).join(createPairs(sc, count));
    return { actual: await countAndSumKeys(joined, isCorrect), expected: getExpectedTotals(count) };
  },

  /** Imports a file, counts its words, and saves both the counts and a copy of every line. */
  async file(sc, bytes) {
    const word = (n) => `word${String(n).padStart(5, '0')}`;
    const roundBytes = VOCABULARY_SIZE * (word(0).length + 1);
    const rounds = Math.ceil(bytes / roundBytes);
    await sc.fs.write('big.txt', createTextStream(rounds, word));
    const lines = sc.textFile('big.txt');
    await lines
      .flatMap((line) => line.split(' '))
      .map((word) => [word, 1])
      .reduceByKey((a, b) => a + b, PARTITIONS)
      .map(([word, count]) => `${word} ${count}`)
      .saveAsTextFile('counts');
    await lines.saveAsTextFile('copy');

    const counts = sc.textFile('counts').map((line) => line.split(' '));
    return {
      actual: {
        words: await counts.keys().distinct().count(),
        wordsByCount: [...(await counts.values().countByValue())],
        copiedBytes: (await sc.fs.list('copy')).reduce((total, { size }) => total + size, 0),
        copiedLines: await sc.textFile('copy').count(),
      },
      expected: {
        words: VOCABULARY_SIZE,
        wordsByCount: [[String(rounds), VOCABULARY_SIZE]],
        copiedBytes: rounds * roundBytes,
        copiedLines: (rounds * VOCABULARY_SIZE) / WORDS_PER_LINE,
      },
    };
  },
};

/** Runs one case in a new context, and records long tasks on the main thread. */
export async function run(name, bytes, options) {
  const sc = new SparkContext(options);
  let spilledBytes = 0;
  sc.subscribe((event) => event.type === 'spill' && (spilledBytes += event.bytes));
  const longTasks = [];
  const observer = new PerformanceObserver((list) => longTasks.push(...list.getEntries()));
  observer.observe({ type: 'longtask' });

  const start = performance.now();
  const result = await CASES[name](sc, bytes);
  const seconds = (performance.now() - start) / 1000;
  await sc.stop();
  const durations = [...longTasks, ...observer.takeRecords()].map(({ duration }) => duration);
  return { ...result, seconds, spilledBytes, longestTaskMs: Math.max(0, ...durations) };
}
