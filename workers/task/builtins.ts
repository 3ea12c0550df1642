import { copyValue, decodeValue } from '../../src/data/codec.ts';
import { isEqual } from '../../src/data/equality.ts';
import { formatExcerpt } from '../../src/data/format.ts';
import { describeType } from '../../src/data/kinds.ts';
import { addToStatCounter, type StatCounter } from '../../src/data/stat-counter.ts';
import { Random } from '../../src/data/random.ts';
import { addToSketch } from '../../src/data/hyper-log-log.ts';
import { ArgumentError, RecordError } from '../../src/errors.ts';
import { createUnaryFunction, type Expression } from '../../src/plan/expression.ts';
import type { BuiltinFn, Builtins, Reservoir } from '../../src/plan/steps.ts';
import type { InlinableFunction } from '../pipeline/loop-step.ts';
import type { Callable } from '../pipeline/sink.ts';

type Pair = [key: unknown, value: unknown];
type BuiltinFactories = {
  [Name in keyof Builtins]: (argument: Builtins[Name], partition: number) => (...args: never[]) => unknown;
};

const identity = (record: unknown): unknown => record;

function throwNotANumber(record: unknown): never {
  throw new RecordError(
    'NOT_A_NUMBER',
    `It needs numbers, but a record is ${describeType(record)}: ${formatExcerpt(record)}. Convert them first, as with map(Number).`,
  );
}

const requireNumber = (record: unknown): number =>
  typeof record === 'number' ? record : throwNotANumber(record);

function getSamplingRate(rates: Map<unknown, number>, key: unknown): number {
  const rate = rates.get(key);
  if (rate !== undefined) return rate;
  throw new ArgumentError(
    'BAD_ARGUMENT',
    `The fractions have no entry for the key ${formatExcerpt(key)}. Give one for every key.`,
  );
}

/** The last bucket includes its upper edge. */
function findBucket(value: number, edges: number[], even: boolean): number {
  const lastBucket = edges.length - 2;
  if (even)
    return Math.min(
      Math.floor(((value - edges[0]) / (edges[lastBucket + 1] - edges[0])) * (lastBucket + 1)) || 0,
      lastBucket,
    );
  // Stopping at the first equal edge picks the bucket that Spark does when edges repeat.
  let [low, high] = [0, lastBucket + 1];
  while (low <= high) {
    const middle = (low + high) >> 1;
    if (edges[middle] === value) return Math.min(middle, lastBucket);
    if (edges[middle] < value) low = middle + 1;
    else high = middle - 1;
  }
  return high;
}

class Counter {
  private value: number;
  private readonly stride: number;

  constructor(start: number, stride: number) {
    // `floor` turns the double of a typed array into a small integer, whose arithmetic is quicker.
    this.value = Math.floor(start - stride);
    this.stride = stride;
  }

  advance(): number {
    return (this.value += this.stride);
  }
}

const factories: BuiltinFactories = {
  identity: () => identity,
  constant: (value) => () => value,
  pairWith: (value) => (record: unknown) => [record, value],
  first: () => identity,
  add: () => (a: number, b: number) => a + b,
  head: () => (record: unknown[]) => record[0],
  unmatched: () => (row: [unknown, Pair]) => row[1][1] === null,
  keyByPartition: (count, partition) => (record: unknown) => [partition % count, record],

  number: ({ starts, stride }, partition) => {
    const counter = new Counter(starts?.[partition] ?? partition, stride);
    return Object.assign((record: unknown) => [record, counter.advance()], { counter });
  },
  hasKey: (encoded) => {
    const key = decodeValue(encoded);
    return (pair: Pair) => isEqual(key, pair[0]);
  },
  atPositions: (positions, partition) => {
    const selectedIndexes = positions[partition];
    let [index, matchCount] = [0, 0];
    return () => selectedIndexes[matchCount] === index++ && ++matchCount;
  },

  drawBetween: ({ seed, from, to }, partition) => {
    const random = new Random(seed, partition);
    return () => {
      const draw = random.next();
      return draw >= from && draw < to;
    };
  },
  drawCopies: ({ seed, withReplacement, rate }, partition) => {
    const random = new Random(seed, partition);
    const rates = typeof rate === 'number' ? rate : decodeValue<Map<unknown, number>>(rate);
    return (record: Pair) => {
      const mean = typeof rates === 'number' ? rates : getSamplingRate(rates, record[0]);
      const copies = withReplacement ? random.nextPoisson(mean) : Number(random.next() < mean);
      return copies === 1 ? [record] : new Array<unknown>(copies).fill(record);
    };
  },

  addToSum: () => (sum: number, record: unknown) => sum + requireNumber(record),
  addToMoments: () => (moments: StatCounter, record: unknown) =>
    addToStatCounter(moments, requireNumber(record)),
  addToSketch: () => addToSketch,
  addToHistogram:
    ({ edges, even }) =>
    (counts: Float64Array, record: unknown) => {
      const value = requireNumber(record);
      if (value >= edges[0] && value <= edges[edges.length - 1]) counts[findBucket(value, edges, even)]++;
      return counts;
    },
  /** Li's Algorithm L, which draws the gap to the next key to keep instead of drawing for every key. */
  addToReservoir: ({ size }, partition) => {
    const random = new Random(0, partition);
    let threshold = 1;
    let nextSampleIndex = 0;
    const addSample = ({ keys, totalCount }: Reservoir, key: unknown): void => {
      keys[keys.length < size ? keys.length : random.nextInt(size)] = copyValue(key);
      nextSampleIndex = totalCount + 1;
      if (keys.length < size) return;
      threshold *= (1 - random.next()) ** (1 / size);
      nextSampleIndex += Math.floor(Math.log(1 - random.next()) / Math.log1p(-threshold));
    };
    return (reservoir: Reservoir, key: unknown) => {
      if (reservoir.totalCount >= nextSampleIndex) addSample(reservoir, key);
      reservoir.totalCount++;
      return reservoir;
    };
  },
};

/**
 * Some built-ins are inlined, so that a record stays virtual through them. `operand` is the result of `createBuiltin`,
 * whose properties are the variables. No guard can fail in them, so they may have a side effect.
 */
export function getInlinableBuiltin(
  { builtin, argument }: BuiltinFn,
  operand: Callable,
): InlinableFunction | undefined {
  const pairWith =
    (value: Expression) =>
    (record: Expression): Expression => ({ kind: 'array', elements: [record, value] });
  const bodies: Partial<Record<keyof Builtins, () => (record: Expression) => Expression>> = {
    first: () => (record) => record,
    pairWith: () => pairWith({ kind: 'literal', source: JSON.stringify(argument) }),
    number: () =>
      pairWith({
        kind: 'method',
        receiver: { kind: 'variable', name: 'counter' },
        name: 'advance',
        args: [],
      }),
  };
  const getBody = bodies[builtin]?.();
  return (
    getBody && {
      expressionJson: JSON.stringify(createUnaryFunction(getBody)),
      variables: new Map(Object.entries(operand)),
    }
  );
}

/** A built-in that takes no argument is created once, so that a loop's call of it keeps one target. */
const statelessBuiltins: Partial<Record<keyof Builtins, Callable>> = {};

export function createBuiltin({ builtin, argument }: BuiltinFn, partition: number): Callable {
  const create = factories[builtin];
  if (create.length > 0) return create(argument as never, partition) as Callable;
  return (statelessBuiltins[builtin] ??= create(argument as never, partition) as Callable);
}
