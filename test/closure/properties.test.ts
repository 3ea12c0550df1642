import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ClosureError } from '../../src/errors.ts';
import { serialize, roundTripFunction, getThrownError, evaluateTransformed } from './round-trip.ts';

const PRELUDE = `
  const addHidden = (object) => Object.defineProperty(object, 'hidden', { value: 2 });
  const addExtras = (object) => addHidden(Object.assign(object, { extra: [1], [Symbol.for('key')]: 3 }));
  const readExtras = (object) => [object.extra, object.hidden, object[Symbol.for('key')], Object.keys(object).length];
  const canRun = (action) => { try { action(); return true } catch { return false } };
`;

/** Compares `expression` in a deserialized function and in the original. */
function expectSameResult(setup: string, expression: string): void {
  const source = `${PRELUDE} ${setup}; const result = () => (${expression})`;
  expect(roundTripFunction(evaluateTransformed(source))()).toStrictEqual(evaluateTransformed(source)());
}

describe.each([
  '[1, 2]',
  'Array(100).fill(0)',
  '{ a: 1 }',
  'Object.create(null)',
  'new Map([[1, 2]])',
  'new Set([1])',
  'new Date(0)',
  '/a/g',
  'new Uint8Array(2)',
  'new ArrayBuffer(2)',
  'new DataView(new ArrayBuffer(2))',
  '() => 1',
  'class { m() {} }',
  'new (class {})()',
])('%s', (value) => {
  test('keeps added properties', () => expectSameResult(`const v = addExtras(${value})`, 'readExtras(v)'));

  test.each(value.includes('Uint8') ? ['preventExtensions'] : ['preventExtensions', 'seal', 'freeze'])(
    'keeps the effect of Object.%s',
    (method) =>
      expectSameResult(
        `const v = Object.${method}(${value})`,
        '[Object.isExtensible(v), Object.isSealed(v), Object.isFrozen(v), canRun(() => v[0] = 1)]',
      ),
  );
});

test.each([
  ['const m = /(?<n>b)/d.exec("ab")', '[m.index, m.input, m.groups.n, m.indices.groups.n]'],
  ['const r = /a/g; r.test("aa")', '[r.lastIndex, r.test("aa"), r.test("aa")]'],
  ['const a = Object.assign(Array(1e5).fill(0), { total: 7 }); delete a[3]', '[a.total, 3 in a]'],
  ['const a = Object.assign([1], { "-1": 2, 1.5: 3, slice: 4 })', '[a[-1], a[1.5], a.slice, a.length]'],
  ['let n = 0; const a = Object.defineProperty([0, 1], 0, { get: () => ++n })', '[a[0], a[0], a.length]'],
  ['const m = Object.assign(new Map([[1, 2]]), { forEach() {}, set() {} })', '[m.set(3, 4), [...m]]'],
  ['const f = new Float64Array(2), w = new Uint32Array(f.buffer, 8)', '(f[1] = 1, [...w, w.byteOffset])'],
  ['const b = new ArrayBuffer(4), d = new DataView(b, 1, 2)', '(d.setInt8(0, 5), [...new Int8Array(b)])'],
  ['const o = { n: 0, get next() { return ++this.n }, z: 1 }', '[o.next, o.next, Object.keys(o)]'],
  ['let k = 2; const o = { get v() { return k }, set v(x) { k = x * 2 } }', '(o.v = 4, [o.v, k])'],
  ['const k = 2', '({ get v() { return k }, m() { return k } }).v'],
  ['const k = 2, make = () => ({ get [Symbol.toStringTag]() { return "T" + k } }), o = make()', '`${o}`'],
  ['const double = (x) => x * 2, o = { m() {} }', '[double.name, double.length, o.m.name]'],
  ['class A { m() { return 1 } } const k = 2; A.prototype.m = () => k', 'new A().m()'],
  ['class A { static m() { return 1 } } A.m = () => 2', 'A.m()'],
  ['class A { a() { return 1 } b() { return 2 } } A.prototype.a = A.prototype.b', 'new A().a()'],
  ['class A { m() {} } delete A.prototype.m; A.prototype.unit = 3', '[new A().m, new A().unit]'],
  [
    'class A { m() { return 1 } } const m = A.prototype.m; A.prototype.m = function () { return m() + 1 }',
    'new A().m()',
  ],
  ['class A { get v() { return 1 } } Object.defineProperty(A.prototype, "v", { get: () => 2 })', 'new A().v'],
  ['class A { m() { return 1 } } class B extends A {} const b = new B(); A.prototype.m = () => 2', 'b.m()'],
  ['class A { m() { return 1 } } const a = new A(); a.m = () => 2', '[a.m(), new A().m()]'],
  ['class A { static n = 1; static get twice() { return A.n * 2 } } A.n = 5', 'A.twice'],
  [
    'class A { *[Symbol.iterator]() { yield 1 } 1() {} } const p = A.prototype',
    '[[...p], p === A.prototype]',
  ],
  ['class A { #v = 1; get v() { return this.#v } } Object.freeze(A.prototype)', 'new A().v'],
  [
    'const rows = Array.from({ length: 4e4 }, () => [1, 2]); addExtras(rows.at(-1))',
    'readExtras(rows.at(-1))',
  ],
  ['const p = new Proxy({ a: [1] }, {})', 'p.a'],
])('%s keeps its behaviour', expectSameResult);

test.each([
  ['new Proxy({}, { get: (target, key) => target[key] ?? 0 })', /Proxy/],
  ['new Proxy({ a: 1 }, { get: (target, key) => target[key] && 2 })', /Proxy/],
  ['new Proxy([1], { get: (target, key) => (key === "-1" ? target.at(-1) : target[key]) })', /Proxy/],
  ['new Proxy(new Map(), {})', /Proxy/],
  ['new (class Stack extends Array {})()', /instance of Stack/],
  ['new (class Counter extends Map {})()', /instance of Counter/],
  ['new (class Bytes extends ArrayBuffer {})(1)', /instance of Bytes/],
  ['Object.assign(new Error("a"), { code: 1 })', /instance of Error/],
  ['Object.create({ inherited: 1 })', /hidden state/],
  ['Object.setPrototypeOf([1], null)', /hidden state/],
  ['new ArrayBuffer(1, { maxByteLength: 2 })', /resizable/],
  ['class {}; Object.setPrototypeOf(v.prototype, { m() {} })', /prototype chain/],
  ['Object.setPrototypeOf(() => 1, { extra: 1 })', /prototype chain/],
  ['function () {}; addHidden(v.prototype)', /methods on its prototype/],
  ['addHidden(new Float64Array(1e5))', /large array with the property `hidden`/],
  ['addHidden(Array(1e5).fill(0))', /large array with the property `hidden`/],
  ['Object.assign([], { hidden: new WeakMap() })', /`v\.hidden`.*WeakMap/],
])('%s throws an error that names the variable', (value, message) => {
  const error = getThrownError(() =>
    serialize(evaluateTransformed(`${PRELUDE} const v = ${value}; const result = () => v.hidden`)),
  );
  expect(error).toBeInstanceOf(ClosureError);
  expect(error.message).toMatch(/uses `v/);
  expect(error.message).toMatch(message);
});

test('serialization runs no getter, and leaves no default value in a Proxy', () => {
  const [fn, ids] = evaluateTransformed(
    'const ids = { n: 0, get next() { return ++this.n } }, result = [() => ids, ids]',
  );
  serialize(fn);
  const target = {};
  const lists = new Proxy(target, { get: (object: any, key) => (object[key] ??= []) });
  expect(() => serialize(evaluateTransformed('const result = () => lists', { lists }))).toThrow(
    /`lists`.*Proxy/,
  );
  expect([ids.n, Reflect.ownKeys(target)]).toEqual([0, []]);
});

test("a large array's keys are not listed", () => {
  const arrays = [Array(1e5).fill(1), new Float64Array(1e5)];
  const fn = evaluateTransformed('const result = () => arrays', { arrays });
  const ownKeys = vi.spyOn(Reflect, 'ownKeys');
  onTestFinished(() => ownKeys.mockRestore());
  serialize(fn);
  const listed = ownKeys.mock.calls.map(([object]) => object);
  expect([arrays, ...arrays].map((array) => listed.includes(array))).toEqual([true, false, false]);
});

describe('optimized source keeps its meaning', () => {
  test.each([
    [
      'const a = Object.assign([1, 2], { *[Symbol.iterator]() { yield 7; yield 8 } })',
      '(([x, y]) => x + y)(a)',
    ],
    [
      'function* g() { const o = { n: 1 }; yield o; o.n++; yield o }',
      '(([{ n: a }, { n: b }]) => [a, b])(g())',
    ],
    ['function* g() { const p = [1]; yield p; p[0]++; yield p }', '(([[a], [b]]) => [a, b])(g())'],
    [
      'function* g() { const [a] = yield\n(1).toFixed(); return a }',
      '((i) => (i.next(), i.next("x").value))(g())',
    ],
    ['const f = (s) => { var [a, , [a]] = s; return a }', 'f("xyz")'],
    ['const o = { split: Object.assign(() => 1, { call: () => 2 }) }', 'o.split(",")'],
  ])('%s', expectSameResult);
});

test('a standard global that is also a common variable name needs the transform', () => {
  expect(roundTripFunction(evaluateTransformed('const result = (x) => unescape(escape(x))'))('a b')).toBe(
    'a b',
  );
  const escape = (text: string) => text;
  expect(() => serialize((text: string) => escape(text))).toThrow(/variable `escape`/);
});
