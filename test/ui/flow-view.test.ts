import { expect, test } from 'vitest';
import { server, userEvent } from 'vitest/browser';
import { LESSONS } from '../../src/playground/lessons/index.ts';
import { FlowView } from '../../src/ui/flow/flow-view.tsx';
import { getLessonSource, mountView, createWordCountSource } from './mount-view.ts';

async function mountFlow(source: string, options = {}) {
  const lines = [];
  const view = await mountView(FlowView, { onHighlightLine: (line) => lines.push(line) }, options);
  await view.run(source);
  const findButton = (name: string) => view.queryAll(`[data-select="${name}"]`)[0];
  return {
    ...view,
    lines,
    findButton,
    getCaption: () => view.getTexts('.k-flow-caption p'),
    getRecords: (box: string) => view.getTexts(`[data-anchor="${box}"] .k-flow-record`),
    getRoutes: (rddId: number, filter = '') =>
      view
        .queryAll(`.k-flow-edge[data-into="${rddId}"]${filter}`)
        .map(({ dataset }) => `${dataset.kind} ${dataset.route}`),
  };
}

test('a word count shows its stages, its real records and its shuffles', async () => {
  const flow = await mountFlow(createWordCountSource(2));
  expect(flow.getTexts('.k-flow-label code')).toEqual([
    'textFile',
    'flatMap',
    'map',
    'reduceByKey',
    'sortBy',
  ]);
  expect(flow.getTexts('.k-flow-stage-name')).toEqual(['Stage 0', 'Stages 1, 3', 'Stage 4']);
  expect(flow.getRecords('1.0').slice(0, 3)).toEqual(["'the'", "'river'", "'feeds'"]);
  const words = (await flow.sc.fs.readText('data/sample.txt')).match(/[a-z]+/gi).length;
  expect(flow.getTexts('[data-select="1"]')).toEqual([`flatMap line 3 ${words} records`]);
  expect(flow.getRoutes(2)).toEqual(['narrow 0>0', 'narrow 1>1']);
  expect(flow.getRoutes(3)).toEqual(['shuffle 0>0', 'shuffle 0>1', 'shuffle 1>0', 'shuffle 1>1']);
  expect(flow.getTexts('.k-flow-action')).toEqual(['↳ prepare sortBy job 0', '↳ take job 1']);
  expect(flow.getTexts('[data-select="4"]')).toEqual(['sortBy line 6 10 records read']);
  await flow.expectAccessible();
});

test('hovering over a record shows its derived records, and highlights its line', async ({ skip }) => {
  skip(
    server.browser === 'firefox',
    'In Firefox, Playwright cannot hover inside the frame that tests run in',
  );
  const flow = await mountFlow(getLessonSource('flat-map'), { width: 360 });
  await userEvent.hover(flow.findButton('0.1.1'));
  await expect.poll(flow.getCaption).toEqual(['3', 'flatMap turned it into 3 3 3']);
  expect(flow.getTexts('[data-provenance="related"]')).toEqual(['3', '3', '3']);
  expect(flow.queryAll('.k-flow-link')).toHaveLength(3);
  await flow.expectAccessible();

  await userEvent.hover(flow.findButton('1'));
  await expect.poll(() => flow.lines.at(-1)).toBe(2);
  expect(flow.getCaption()[0]).toContain('flatMap is narrow');
  await userEvent.hover(flow.queryAll('.k-flow-tools')[0]);
  await expect.poll(() => flow.lines.at(-1)).toBeUndefined();
});

test.each([
  ['sc.range(0, 4, 1, 1).filter((n) => n % 2).collect()', '0.0.2', 'filter dropped it.'],
  ['sc.range(0, 4, 1, 1).filter((n) => n % 2).collect()', '0.0.3', 'filter kept it.'],
  ['sc.range(0, 99, 1, 1).filter((n) => n > 50).collect()', '0.0.3', 'filter dropped it.'],
  ['sc.range(0, 4, 1, 1).map((n) => n * 10).collect()', '0.0.3', 'map turned it into 30'],
  [
    'sc.range(0, 4, 1, 1).flatMap((n) => Array(9).fill(n)).collect()',
    '0.0.1',
    'flatMap shows nothing from it among its first records.',
  ],
  [
    'const a = sc.range(0, 4, 1, 1); await a.count(); a.filter(() => true).first()',
    '0.0.3',
    'filter shows nothing from it among its first records.',
  ],
  [
    'sc.parallelize([[1, 2], [1, 3]], 2).reduceByKey((a, b) => a + b).collect()',
    '0.0.0',
    'reduceByKey used it for [1, 5] in partition 1',
  ],
  [
    'sc.parallelize([[1, 2], [3, 4]], 2).join(sc.parallelize([[1, 5]])).collect()',
    '0.1.0',
    'join dropped it.',
  ],
])('a click describes the outcome of a record: %s, %s', async (source, record, expected) => {
  const flow = await mountFlow(source);
  flow.findButton(record).click();
  await expect.poll(() => flow.getCaption()[1]).toBe(expected);
});

test.each([
  [
    'sc.range(0, 9, 1, 1).groupBy((n) => n % 4, 1).collect()',
    '1.0.1',
    '[1, [1, 5]] came by groupBy from 1 5',
  ],
  [
    'sc.range(0, 9, 1, 1).groupBy((n) => n % 4, 1).collect()',
    '1.0.0',
    '[0, [0, 4, 8]] came by groupBy from 0 4, and from more that is not shown',
  ],
  [
    'sc.range(0, 99, 1, 1).filter((n) => n > 50).collect()',
    '1.0.0',
    '51 came by filter from data that is not shown',
  ],
])('a click describes the sources of a record: %s, %s', async (source, record, expected) => {
  const flow = await mountFlow(source);
  flow.findButton(record).click();
  await expect.poll(flow.getCaption).toEqual([expected]);
});

test('arrow keys navigate to derived and origin records', async () => {
  const flow = await mountFlow(getLessonSource('map'));
  flow.findButton('0').focus();
  await userEvent.keyboard('{ArrowRight}{ArrowRight}{ArrowRight}');
  await expect.poll(flow.getCaption).toEqual(['3', 'map turned it into 9']);
  await userEvent.keyboard('{ArrowDown}');
  await expect.poll(flow.getCaption).toEqual(['9 came by map from 3']);
  await userEvent.keyboard('{ArrowUp}{Escape}');
  expect(flow.root.activeElement).toBe(flow.findButton('0.0.2'));
  await expect.poll(() => flow.queryAll('[data-provenance]')).toEqual([]);
});

test('the inputs of a join share a row, and only edges that carried records are solid', async () => {
  const flow = await mountFlow(getLessonSource('join'));
  const [left, right] = flow.queryAll('.k-flow-stage').map((stage) => stage.getBoundingClientRect());
  expect(left.top).toBe(right.top);
  expect(flow.getRoutes(2)).toHaveLength(8);
  expect(flow.getRoutes(2, '[data-idle]')).toEqual(['shuffle 0>0']);
});

test.each([
  ['sc.range(0, 8, 1, 4).coalesce(2)', 1, ['0>0', '1>0', '2>1', '3>1']],
  ['sc.range(0, 2, 1, 2).union(sc.range(0, 1, 1, 1))', 2, ['0>0', '1>1', '0>2']],
  [
    'sc.range(0, 2, 1, 2).cartesian(sc.range(0, 2, 1, 2))',
    2,
    ['0>0', '0>1', '1>2', '1>3', '0>0', '1>1', '0>2', '1>3'],
  ],
])('the edges of %s match the traced provenance', async (source, rddId, routes) => {
  const flow = await mountFlow(`${source}.collect()`);
  expect(flow.getRoutes(rddId)).toEqual(routes.map((route) => `narrow ${route}`));
  const traced = [...flow.activity.rdds.byId.get(rddId).partitions].flatMap(([to, { preview }]) =>
    preview.flatMap(({ from }) => from.map(({ partition }) => `${partition}>${to}`)),
  );
  expect(new Set(traced)).toEqual(new Set(routes));
});

test('cached partitions are marked, and recomputation is labeled without a cache', async () => {
  const flow = await mountFlow(getLessonSource('caching'));
  // The cache may be freed as soon as the program has ended.
  expect(flow.getTexts('[data-anchor="1"] .k-flow-cached').join()).toMatch(/^(was )?cached,(was )?cached$/);
  expect(flow.getTexts('[data-select="3"]')[0]).toContain('from cached map');
  expect(flow.getTexts('.k-flow-recomputed')).toEqual([]);
  await flow.expectAccessible();

  await flow.run(getLessonSource('caching').replace('.cache()', ''));
  expect(flow.getTexts('.k-flow-cached')).toEqual([]);
  expect(flow.getTexts('.k-flow-recomputed')).toEqual(['computed 2×', 'computed 2×']);
});

test('an RDD that no action has computed is grey, with its planned partitions and shuffle', async () => {
  const flow = await mountFlow('const a = sc.range(4); await a.count(); a.keyBy((n) => n).groupByKey(3); 0');
  expect(flow.getTexts('.k-flow-step[data-computed="false"] code')).toEqual(['keyBy', 'groupByKey']);
  expect(flow.getTexts('[data-anchor="2"] .k-flow-box')).toEqual(['P0', 'P1', 'P2']);
  expect(flow.getRoutes(2, '[data-idle][data-kind="shuffle"]')).toHaveLength(6);
  await flow.expectAccessible();
});

test('200 partitions fit a 340 px viewport, and the slider reaches the last', async () => {
  const flow = await mountFlow('sc.range(0, 400, 1, 200).map((n) => -n).count()', { width: 340 });
  expect(flow.getTexts('[data-anchor="1"] .k-flow-box-head b')).toEqual(['P0', 'P1', '198 more']);
  expect(flow.host.scrollWidth).toBe(340);
  flow.queryAll('input[type="range"]')[0].focus();
  await userEvent.keyboard('{End}');
  await expect.poll(() => flow.getRecords('1.199')).toEqual(['-398', '-399']);
  await flow.expectAccessible();
});

test('ten rounds of PageRank are numbered, and their joins are narrow', async () => {
  const flow = await mountFlow(getLessonSource('page-rank'));
  expect(flow.queryAll('.k-flow-stage')).toHaveLength(12);
  expect(flow.getTexts('.k-flow-label').at(-1)).toContain('round 10');
  expect(flow.queryAll('.k-flow-edge[data-kind="bypass"][data-cached]')).toHaveLength(10);
  expect(new Set(flow.getTexts('.k-flow-step[data-wide] .k-flow-label code'))).toEqual(
    new Set(['partitionBy', 'reduceByKey']),
  );
});

test('thousands of RDDs are paginated', async () => {
  const flow = await mountFlow('let a = sc.range(2); for (let i = 1; i < 3000; i++) a = a.map((n) => n); 0');
  expect(flow.queryAll('.k-flow-step')).toHaveLength(60);
  expect(flow.getTexts('option').at(-1)).toBe('2,981 to 3,000');
  expect(flow.getTexts('.k-flow-tools > span')).toEqual(['Not kept: 2,500 earlier steps.']);
});

test('HTML in a record is escaped', async () => {
  const flow = await mountFlow("sc.parallelize(['<b>bold</b>'], 1).collect()");
  expect(flow.getRecords('0.0')).toEqual(["'<b>bold</b>'"]);
});

test('an unpersisted partition is labeled as formerly cached', async () => {
  const flow = await mountFlow(
    'const a = sc.range(4).cache(); await a.count(); a.unpersist(); await a.count()',
  );
  expect(flow.getTexts('.k-flow-cached')).toEqual(['was cached', 'was cached']);
  await flow.expectAccessible();
});

test('a shuffle from a distant parent has a bypass edge and all-to-all edges', async () => {
  const flow = await mountFlow(getLessonSource('coalesce-or-repartition'));
  expect(flow.queryAll('.k-flow-edge[data-into="3"][data-kind="bypass"]')).toHaveLength(1);
  expect(flow.getRoutes(3, '[data-kind="shuffle"]:not([data-idle])')).toEqual([
    'shuffle 0>0',
    'shuffle 0>1',
    'shuffle 1>0',
    'shuffle 1>1',
  ]);
  expect(flow.getTexts('.k-flow-shuffle')[0]).toContain('Shuffle for repartition 8 records');
});

test.each([
  ["sc.textFile('data/sample.txt').keyBy((line) => line).groupByKey().union(sc.range(2)); 0", 4],
  ["sc.textFile('missing.txt').map((line) => line).count().catch(() => 0)", 2],
])('the partition count is unknown for unread files: %s', async (source, unknownCount) => {
  const flow = await mountFlow(source);
  expect(flow.getTexts('.k-flow-rest')).toEqual(
    Array(unknownCount).fill('Partitions not known until the files are read'),
  );
  expect(flow.getRoutes(1)).toEqual(['narrow rest>rest']);
});

test('an RDD with no partitions is labeled', async () => {
  const flow = await mountFlow('sc.emptyRDD().union(sc.range(2)).collect()');
  expect(flow.getTexts('[data-anchor="0"] .k-flow-boxes')).toEqual(['No partitions']);
  expect(flow.getRoutes(2)).toEqual(['narrow 0>0', 'narrow 1>1']);
});

test('every lesson renders within a 340 px viewport', async () => {
  const flow = await mountFlow('', { width: 340 });
  for (const { id, source, files = {} } of LESSONS.filter(({ id }) => id !== 'recovery')) {
    for (const [path, text] of Object.entries(files)) await flow.sc.fs.write(path, text);
    await flow.run(source);
    expect(flow.queryAll('.k-flow-record'), id).not.toEqual([]);
    expect(flow.host.scrollWidth, id).toBe(340);
  }
});
