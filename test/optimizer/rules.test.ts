import { expect, test } from 'vitest';
import { optimize } from '../../src/optimizer/optimize.ts';
import { type Optimization, OPTIMIZATIONS } from '../../src/plan/optimizations.ts';
import { builtin } from '../../src/plan/steps.ts';
import type { TaskInput, TaskOutput } from '../../src/plan/task.ts';
import { createTestContext, recordEvents } from '../test-context.ts';

const OPAQUE = { user: 0 };
const PAIR = { op: 'map', fn: OPAQUE };
const DEDUPLICATE = { op: 'combine', merge: builtin('first'), isMapSideCombine: true };
const TRACE = { op: 'tap' };
const SHUFFLE_READ = { op: 'blocks', segments: [], keyed: true };
const TO_DRIVER: TaskOutput = { to: 'driver', operator: 'collect' };

const createInput = (steps: object[], source: object = { op: 'range' }, inputs: TaskInput[] = []) =>
  ({ source, inputs, steps: steps.map((step) => ({ step, partition: 0 })) }) as TaskInput;

/** Runs only the rules `names`, and checks that the logical plan is not mutated. */
function applyRules(names: Optimization[], input: TaskInput, output = TO_DRIVER) {
  const original = structuredClone({ input, output });
  const disabled = OPTIMIZATIONS.filter((name) => !names.includes(name));
  const plan = optimize({ input, output }, disabled);
  expect({ input, output }).toEqual(original);
  return plan;
}

const getOps = ({ steps }: { steps: { step: { op: string } }[] }) =>
  steps.map(({ step }) => step.op).join(' ');

test('with every rule disabled, the physical plan is the logical plan', () => {
  const input = createInput([PAIR, DEDUPLICATE]);
  expect(applyRules([], input)).toEqual({ input, output: TO_DRIVER, appliedRules: [] });
});

test.for([
  [{ kind: 'identity' }, 'map sort keys'],
  [undefined, 'keyBy sort values'],
])('identitySortKey with the pattern %j', ([sortKeyPattern, expected]) => {
  const steps = [
    { op: 'keyBy', fn: OPAQUE, sortKeyPattern },
    { op: 'sort' },
    { op: 'values', sortKeyPattern },
  ];
  expect(getOps(applyRules(['identitySortKey'], createInput(steps)).input)).toBe(expected);
});

test('partialDistinct applies only to the map side of a distinct', () => {
  const steps = [DEDUPLICATE, { ...DEDUPLICATE, isMapSideCombine: false }, { ...DEDUPLICATE, merge: OPAQUE }];
  const { input } = applyRules(['partialDistinct'], createInput(steps));
  expect(input.steps.map(({ step }) => step.mayForwardInput)).toEqual([true, undefined, undefined]);
});

test('an input that a task reads twice is rewritten once, and an unchanged input is not copied', () => {
  const [shared, unchanged] = [createInput([DEDUPLICATE]), createInput([PAIR])];
  const { input } = applyRules(
    ['partialDistinct'],
    createInput([], { op: 'concat' }, [shared, shared, unchanged]),
  );
  expect(input.inputs[0]).not.toBe(shared);
  expect(input.inputs[0]).toBe(input.inputs[1]);
  expect(input.inputs[2]).toBe(unchanged);
});

test.for([
  [[createInput([], SHUFFLE_READ), createInput([TRACE], SHUFFLE_READ)], true],
  [[createInput([], SHUFFLE_READ), createInput([PAIR], SHUFFLE_READ)], undefined],
  [[createInput([], SHUFFLE_READ), createInput([], { op: 'cached' })], undefined],
] as [TaskInput[], true?][])(
  'a join reads hash buckets only if each input is a shuffle (%#)',
  ([inputs, expected]) => {
    const { input } = applyRules(['hashBuckets'], createInput([], { op: 'join' }, inputs));
    expect(input.source.readsBuckets).toBe(expected);
  },
);

const HASH = { kind: 'hash', partitions: 4 };
const RANGE = { kind: 'range', partitions: 4, ascending: false };
const SORT = { partitioner: RANGE, preservesOrder: true, bucketBounds: new Uint8Array(1) };

test.for([
  ['a combine', { partitioner: HASH }, 'combine', ['hashBuckets', 'encodesKeys']],
  ['a cogroup', { partitioner: HASH }, 'cogroup', ['hashBuckets', 'encodesKeys']],
  ['a join', { partitioner: HASH }, 'join', ['hashBuckets', 'encodesKeys']],
  ['many partitions', { partitioner: { ...HASH, partitions: 17 } }, 'group', ['encodesKeys']],
  ['partitionBy', { partitioner: HASH, preservesOrder: true }, undefined, []],
  ['repartition', { partitions: 4 }, 'combine', []],
  ['a large sort', SORT, 'sort', ['rangeBuckets']],
  ['a small sort', { ...SORT, bucketBounds: undefined }, 'sort', []],
  ['a sort by a comparator', { ...SORT, partitioner: { ...RANGE, comparator: OPAQUE } }, 'sort', []],
  ['a sort into many partitions', { ...SORT, partitioner: { ...RANGE, partitions: 17 } }, 'sort', []],
])('the shuffle hints for %s', ([, spec, consumer, expected]) => {
  const logicalOutput = { to: 'shuffle', spec, consumer } as TaskOutput;
  const { output } = applyRules(
    ['hashBuckets', 'rangeBuckets', 'encodedKeys'],
    createInput([]),
    logicalOutput,
  );
  expect(Object.keys(output).filter((key) => !(key in logicalOutput))).toEqual(expected);
});

test('a job tells the optimizer which operation reads each shuffle', async () => {
  const sc = createTestContext({ workers: 1, workingSizes: { blockBytes: 8192 } });
  const getEvents = recordEvents(sc);
  const pairs = sc.range(0, 20_000, 1, 1).map((n): [number, number] => [n, n]);
  const usesBuckets = async (rdd: { count(): Promise<number> }) => {
    getEvents.clear();
    await rdd.count();
    return getEvents('taskEnd').some((event) => event.appliedOptimizations?.includes('hashBuckets'));
  };
  expect(await usesBuckets(pairs.groupByKey())).toBe(true);
  // A combine does not bucket small integers.
  expect(await usesBuckets(pairs.reduceByKey((a) => a))).toBe(false);
});
