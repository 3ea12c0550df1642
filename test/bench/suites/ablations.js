// For each optimization, a job on files to which it applies. See workloads.js for the form of a case.
import { getCases as getCourseCases } from './course.js';

const ROWS = "sc.textFile('ratings.csv').filter((line) => line[0] !== 'u').map((line) => line.split(','))";
const TIMES = `${ROWS}.map((fields) => [+fields[3], +fields[1]])`;
/** Each partition exceeds one sorted run. */
const SORT_BY_TIME = `sc.union(Array(4).fill(${TIMES})).sortByKey(true, 2).values().sum()`;

/** The name of a course job, or an action on `ratings.csv`. */
const JOBS = {
  identitySortKey: `${ROWS}.map((fields) => fields[3]).sortBy((time) => time).count()`,
  functionInlining: 'film-averages',
  tupleCombiners: 'film-averages',
  shortKeyCache: 'book-words',
  splitRewrite:
    "sc.textFile('ratings.csv').map((line) => { try { return line.split(',')[1].length } catch { return 0 } }).sum()",
  partialDistinct: 'distinct-viewers',
  hashBuckets: 'distinct-viewers',
  rangeBuckets: SORT_BY_TIME,
  rangeGrid: SORT_BY_TIME,
  recordSchemas: 'two-hops',
  numericColumns: SORT_BY_TIME,
  directIndex: `${ROWS}.map((fields) => [+fields[0], +fields[2]]).reduceByKey((a, b) => a + b).count()`,
  encodedKeys: 'distinct-viewers',
  radixSort: `${TIMES}.sortByKey().values().sum()`,
  blockForwarding: `${ROWS}.repartition(2).count()`,
  compiledObjectReaders: `${ROWS}.map(([user, film, rating]) => [+user, [{ film: +film, rating: +rating }]]).reduceByKey((a, b) => a.concat(b)).values().map((list) => list.length).max()`,
  textCache: 'film-averages',
  memoryReuse: 'genre-totals',
};

export function getCases() {
  const namedCases = getCourseCases();
  return Object.entries(JOBS).map(([name, job]) => {
    const { files = ['ratings.csv'], program = () => `await ${job}` } =
      namedCases.find((named) => named.name === job) ?? {};
    return { name, files, program };
  });
}
