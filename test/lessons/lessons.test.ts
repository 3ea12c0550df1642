import { expect, test } from 'vitest';
import { LESSONS, SAMPLE_FILES } from '../../src/playground/lessons/index.ts';
import { runProgram } from '../../src/program/index.ts';
import { createTestContext, recordEvents } from '../test-context.ts';

const riverLines = SAMPLE_FILES['data/sample.txt'].split('\n').filter((line) => line.includes('river'));
const votes = "[['blue', 1000], ['red', 1000], ['green', 1000]]";

function computeExpectedPageRank() {
  let [a, b, c, d] = [1, 1, 1, 1];
  for (let round = 0; round < 10; round++)
    [a, b, c, d] = [c, a / 2, a / 2 + b / 2 + d, b / 2].map((shares) => 0.15 + 0.85 * shares);
  return Object.entries({ a, b, c, d })
    .sort((x, y) => y[1] - x[1])
    .map(([page, rank]) => `${page} ${rank.toFixed(3)}`);
}

const EXPECTED_OUTPUTS = {
  map: ['[1, 4, 9, 16, 25, 36]', '[1, 2, 3, 4, 5, 6]'],
  'flat-map': ['[2, 2, 1, 3, 3, 3]'],
  'map-or-flat-map': [
    "map: [['rain', 'falls'], ['rivers', 'rise'], ['the', 'wheel', 'turns']]",
    "flatMap: ['rain', 'falls', 'rivers', 'rise', 'the', 'wheel', 'turns']",
  ],
  filter: ['[3, 6, 9, 12]'],
  'map-partitions': [
    '[6, 15, 24]',
    'partition 0 has 1 2 3',
    'partition 1 has 4 5 6',
    'partition 2 has 7 8 9',
  ],
  glom: ["['a', 'b', 'c', 'd', 'e', 'f', 'g']", "[['a', 'b'], ['c', 'd'], ['e', 'f', 'g']]"],
  sample: [expect.stringMatching(/^\[\d+(, \d+){4,15}\]$/), 'Same again: true', 'takeSample gave 5'],
  union: ["['apple', 'pear', 'plum', 'plum', 'fig']", 'Partitions: 3'],
  'group-by': [
    "[['b', ['banana', 'blueberry']], ['a', ['apple', 'avocado']]]",
    "[['tea', [2, 5]], ['jam', [1, 4]]]",
  ],
  'key-by': ["[[3, 'ant'], [4, 'wasp'], [3, 'bee'], [4, 'moth']]"],
  join: ["[2, ['Bo', 'jam']]", "[1, ['Ada', 'tea']]", "[1, ['Ada', 'oats']]"],
  distinct: ['[2, 4, 1, 3]'],
  'coalesce-or-repartition': [
    'coalesce: [[0, 1, 2, 3, 4, 5, 6, 7], []]',
    expect.stringMatching(/^repartition: \[\[\d(, \d){3}\], \[\d(, \d){3}\]\]$/),
  ],
  actions: [
    'collect [5, 3, 8, 3, 1, 4]',
    'count 6',
    'first 5',
    'take [5, 3]',
    'top [8, 5]',
    'reduce 24',
    'mean 4',
    'threes 2',
  ],
  files: [
    'lessons/river/_SUCCESS',
    'lessons/river/part-00000',
    'lessons/river/part-00001',
    `${riverLines.length} lines saved`,
  ],
  laziness: ['Nothing has run yet.', 'doubling 1', 'doubling 2', 'doubling 3', 'doubling 4', '[2, 4, 6, 8]'],
  'narrow-or-wide': ["[[0, 'sum 30'], [1, 'sum 15'], [2, 'sum 26']]", '3'],
  'reduce-or-group': [votes, votes],
  caching: ['[4, 16, 36]', '[1, 9, 25]', 'Calls: 6'],
  closures: [
    '[10, 20, 30, 40]',
    expect.stringMatching(/total.*accumulator/),
    'Variable: 0',
    'Accumulator: 10',
  ],
  broadcasts: ['Lima, Peru', 'Lyon, France', 'Kobe, Japan', 'Nice, France'],
  'zero-values': [
    '{ partitions: 1, fold0: 10, fold10: 30, subtract: -8 }',
    '{ partitions: 2, fold0: 10, fold10: 40, subtract: 0 }',
    '{ partitions: 4, fold0: 10, fold10: 60, subtract: -8 }',
  ],
  spill: ['200000', '[0, 1, 2, 3, 4]'],
  recovery: ['Despite the kill: 36', 'With the cache mended: 36'],
  'log-analysis': [
    'Broken lines: 1',
    'Server errors: 2',
    '/pay takes 600 ms',
    '/search takes 360 ms',
    '/cart takes 50 ms',
  ],
  'page-rank': computeExpectedPageRank(),
  'k-means': ['Round 1: 1.0,1.5 and 6.3,6.2', 'Round 2: 1.5,1.5 and 8.5,8.5'],
};

/** Returns the shuffle write record count of each map stage. */
function getShuffledRecordCounts(events) {
  const byStage = new Map();
  for (const { stageId, metrics } of events('taskEnd'))
    byStage.set(stageId, (byStage.get(stageId) ?? 0) + metrics.shuffleWriteRecords);
  return [...byStage.values()].filter((records) => records > 0);
}

/** Assertions for the statements that a lesson's text makes about the views. */
const EVENT_ASSERTIONS = {
  distinct: (events) => expect(getShuffledRecordCounts(events)).toEqual([6]),
  'narrow-or-wide': (events) =>
    expect(events('jobStart')[1].stages.map(({ skipped }) => skipped)).toEqual([true, false]),
  'reduce-or-group': (events) => expect(getShuffledRecordCounts(events)).toEqual([3000, 6]),
  broadcasts: (events) => expect(events('stageStart')).toHaveLength(1),
  spill: (events) => expect(events('spill')).not.toEqual([]),
  recovery: (events) => expect(events('workerEnd')).toMatchObject([{ workerId: 0 }]),
  'page-rank': (events) => expect(getShuffledRecordCounts(events)).toHaveLength(11),
};

test('every lesson has an expected output', () => {
  expect(LESSONS.map(({ id }) => id)).toEqual(Object.keys(EXPECTED_OUTPUTS));
});

test.each(LESSONS)(
  '$id prints the expected output in two consecutive runs',
  async ({ id, source, files, settings = {} }) => {
    const { partitions = 2, ...options } = settings;
    const sc = createTestContext({ trace: true, defaultParallelism: partitions, ...options });
    const events = recordEvents(sc);
    for (const [path, text] of Object.entries({ ...SAMPLE_FILES, ...files })) await sc.fs.write(path, text);

    const { output } = await runProgram(source, { sc });
    expect(output).toEqual(EXPECTED_OUTPUTS[id]);
    EVENT_ASSERTIONS[id]?.(events);
    expect((await runProgram(source, { sc })).output).toEqual(output);
  },
);
