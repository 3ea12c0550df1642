import { expect, test } from 'vitest';
import { tryEncodeDataTree } from '../../src/closure/data-tree.ts';
import { decodeValue } from '../../src/data/codec.ts';
import { runProgram } from '../../src/program/index.ts';
import { createTestContext } from '../test-context.ts';

test('a tree of ordinary data is encoded exactly', () => {
  const value = [{ a: -0, b: ['é', 1n, undefined] }, new Map([[[1], { c: null }]])];
  expect(decodeValue(tryEncodeDataTree(value)!)).toStrictEqual(value);
});

const shared = {};
test.each<[string, unknown]>([
  ['a shared object', [shared, shared]],
  ['a function', () => 1],
  [
    'a class instance',
    new (class Point {
      x = 1;
    })(),
  ],
  ['a typed array', new Uint8Array(4).subarray(2)],
  ['a frozen object', Object.freeze({})],
  [
    'a getter',
    {
      get a() {
        return 1;
      },
    },
  ],
  ['a symbol key', { [Symbol.for('key')]: 1 }],
  ['a hole', Object.assign([], { 1: 1 })],
  ['an array with a property', Object.assign([1], { a: 1 })],
  ['a Map with a property', Object.assign(new Map(), { a: 1 })],
  ['a Proxy with default values', new Proxy({}, { get: () => 0 })],
  ['a Proxy of a Map', new Proxy(new Map(), {})],
])('a value that holds %s is not encoded', (_, part) => {
  expect(tryEncodeDataTree([{ part }])).toBeUndefined();
});

test('a broadcast reaches tasks whether or not it is a tree of data', async () => {
  const source = `
    const row = { n: 2 };
    const [tree, graph] = [sc.broadcast([row, { n: 3 }]), sc.broadcast([row, row])];
    row.n = 0;
    await sc.range(1).map(() => [tree.value, graph.value[0] === graph.value[1]]).first()`;
  expect((await runProgram(source, { sc: createTestContext() })).value).toEqual([[{ n: 2 }, { n: 3 }], true]);
});
