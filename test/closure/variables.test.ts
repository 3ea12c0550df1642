import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { closure } from '../../src/closure/closure.ts';
import { serializeFunction } from '../../src/closure/serialize.ts';
import { TO_HANDLE } from '../../src/closure/handle.ts';
import { locateError, deserializeFunction } from '../../src/closure/deserialize.ts';
import { ValueMap } from '../../src/data/value-map.ts';
import { serialize, roundTripFunction, getThrownError, evaluateTransformed } from './round-trip.ts';

const roundTripValue = (value: unknown) =>
  roundTripFunction(evaluateTransformed('const result = () => value', { value }))();
const createHost = () => ({ resolveHandle() {}, warn() {} });

describe('a deserialized function returns the same value as the original', () => {
  test.each(
    Object.entries({
      'helpers that call helpers': 'const k = 2, a = (x) => x * k, b = (x) => a(x) + 1, result = (x) => b(x)',
      'mutual recursion':
        'const result = even; function even(n) { return !n || odd(n - 1) } function odd(n) { return !!n && even(n - 1) }',
      'a factory':
        'const times = (k) => (x) => x * k, a = times(2), b = times(3), result = (x) => [a(x), b(x)]',
      'a factory called in the task':
        'const c = 1, times = (k) => (x) => x * k + c, result = (x) => times(x)(2)',
      'destructured and shadowed names':
        'const { a, b: [x] } = { a: 1, b: [9] }; const result = (x) => { { const a = 5; x += a } return { a, x } }',
      'a default that the body shadows': 'const b = 7, result = (x, a = b) => { var b = 1; return a + b }',
      'loop variables':
        'const fs = []; for (let i = 0; i < 3; i++) fs.push(() => i); const result = () => fs.map((f) => f())',
      'names of globals':
        'const name = 1, location = 2, Map = 3, console = 4, result = () => [name, location, Map, console]',
      'a generator':
        'const n = 2; function* repeat(x) { for (let i = 0; i < n; i++) yield x } const result = (x) => [...repeat(x)]',
      methods:
        'const k = 2, o = { c: 1, a(x) { return x * k + this.c }, ["b" + k]: () => k }, result = (x) => o.a(x) + o.b2()',
      'a method on its own': 'const k = 2, result = { m(x) { return x * k } }.m',
      'an iterable object': 'const k = 2, o = { *[Symbol.iterator]() { yield k } }, result = () => [...o]',
      'methods made in the task': 'const k = 2, result = (x) => ({ m() { return x * k }, f: () => k }).m()',
      'functions in a Map': 'const k = 2, m = new Map([["a", (x) => x + k]]), result = (x) => m.get("a")(x)',
      'properties of a function':
        'function f(x) { return f.table[x] } f.table = { 4: "a" }; const result = f',
      'built-ins in variables':
        'const M = Math, { max } = Math, E = Error, result = (x) => [M.min(x, 1), max(x, 9), E.name]',
      'a RegExp': 'const r = /4/g, result = (x) => `${x}4`.replace(r, "y")',
      classes: `const k = 2;
        class A { static unit = k; v; constructor(v) { this.v = v } get twice() { return this.v * k } }
        class B extends A { static of(v) { return new B(v + A.unit) } more() { return super.twice + 1 } }
        const one = B.of(1), result = (x) => [B.of(x).more(), one.more(), one instanceof A, one instanceof B]`,
      'a static method on its own':
        'const k = 2; class A { static m(x) { return x * k } } const result = A.m',
      'private fields of an instance made in the task':
        'class A { #v = 3; v() { return this.#v } } const result = () => new A().v()',
      'a class that extends a built-in':
        'class Bad extends Error {} const result = () => new Bad("x") instanceof Error',
      'one variable under two functions':
        'let n = 0; const bump = () => n++, result = () => (bump(), bump(), n)',
      'two variables of one name':
        'const counter = () => { let n = 0; return () => ++n }, a = counter(), b = counter(), result = () => [a(), a(), b()]',
    }),
  )('%s', (_name, source) => {
    expect(roundTripFunction(evaluateTransformed(source))(4)).toEqual(evaluateTransformed(source)(4));
  });

  test('built-ins', () => {
    for (const builtin of [Number, parseInt, Math.max, JSON.parse, String, Boolean])
      expect(roundTripFunction(builtin)).toBe(builtin);
    expect(serialize(Math.max).code).toBe('Math.max');
  });

  test('console.log, which is looked up at each call', () => {
    const log = roundTripFunction(console.log);
    const original = console.log;
    const calls: unknown[] = [];
    console.log = (...args) => calls.push(args);
    log(1, 2);
    console.log = original;
    expect(calls).toEqual([[1, 2]]);
  });
});

describe('variables', () => {
  test('any data round-trips unchanged', async () => {
    const all = { withBigInt: true, withDate: true, withMap: true, withSet: true, withTypedArray: true };
    const data = fc.anything({ ...all, withNullPrototype: true, withSparseArray: true });
    await fc.assert(
      fc.property(data, (value) => {
        expect(roundTripValue(value)).toStrictEqual(value);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test('cycles, shared references and deep nesting are preserved', () => {
    const shared: any = { list: null };
    shared.self = shared;
    for (let i = 0; i < 50_000; i++) shared.list = { next: shared.list };
    const [a, b] = roundTripValue([shared, shared]);
    let depth = 0;
    for (let node = a.list; node; node = node.next) depth++;
    expect([a === b, a.self === a, depth]).toEqual([true, true, 50_000]);
  });

  test('a long array is a copy too', () => {
    const numbers = Array.from({ length: 1000 }, (_, i) => i);
    const serialized = serialize(evaluateTransformed('const result = () => numbers.pop()', { numbers }));
    numbers.length = 0;
    for (let task = 0; task < 2; task++) expect(deserializeFunction(serialized, createHost())()).toBe(999);
  });

  test('a by-value map stays by value', () => {
    expect(roundTripValue(new ValueMap([[[1, { a: 2 }], 'found']])).get([1, { a: 2 }])).toBe('found');
  });

  test('they are read at serialization, and each task has its own copy', () => {
    const list = [1];
    const bytes = new Uint8Array(1);
    const serialized = serialize(
      evaluateTransformed('const result = () => [list.push(0), ++bytes[0]]', { list, bytes }),
    );
    list.push(2);
    bytes[0] = 9;
    for (let task = 0; task < 2; task++)
      expect(deserializeFunction(serialized, createHost())()).toEqual([2, 1]);
  });

  test("assigning warns, and leaves the driver's unchanged", () => {
    const [add, read] = evaluateTransformed(
      'let sum = 1; const get = () => sum, result = [(x) => (sum += x, get()), get]',
    );
    const warnings: string[] = [];
    expect(roundTripFunction(add, { warn: (message) => warnings.push(message) })(2)).toBe(3);
    expect(read()).toBe(1);
    expect(warnings).toEqual([expect.stringMatching(/`sum`.*accumulator/)]);
  });

  test('an accumulator is serialized as a handle that includes its `add` function', () => {
    const add = evaluateTransformed('const k = 10, result = (a, b) => a + b + k');
    const names: string[] = [];
    const total = {
      [TO_HANDLE]: (name: string) => (names.push(name), { kind: 'accumulator', id: '7', add }),
    };
    const fn = evaluateTransformed('const result = () => counters.total', { counters: { total } });
    const seen: unknown[] = [];
    const serialized = serializeFunction(fn, 'map', (provider) => seen.push(provider));
    const handle = deserializeFunction(structuredClone(serialized), {
      resolveHandle: (received) => received,
      warn() {},
    })();
    expect([names, seen, handle.id, handle.add(1, 2)]).toEqual([['counters.total'], [total], '7', 13]);
  });
});

test('the worker gets the bare function, with nothing added inside it', () => {
  const source =
    '(x) => { const f = (y) => y + x; function g() { return k } return { m() { return f(g()) } }.m() }';
  const fn = roundTripFunction(evaluateTransformed(`const k = 1, result = ${source}`));
  expect(fn(1)).toBe(2);
  expect(String(fn)).not.toMatch(/kindling|\.\.\./);
});

describe('closure', () => {
  test('works in the driver and in a task, also inside another', () => {
    const scale = closure(
      { factor: 3 },
      ({ factor }) =>
        (x: number) =>
          x * factor,
    );
    const outer = closure(
      { scale, step: 1 },
      ({ scale, step }) =>
        (x: number) =>
          scale(x) + step,
    );
    expect([outer(2), roundTripFunction(outer)(2)]).toEqual([7, 7]);
  });

  test('warns of an assignment', () => {
    const warnings: string[] = [];
    roundTripFunction(
      closure(
        { n: 0 },
        ({ n }) =>
          () =>
            n++,
      ),
      { warn: (message) => warnings.push(message) },
    );
    expect(warnings).toEqual([expect.stringContaining('`n`')]);
  });

  test('rejects a factory that returns no function', () => {
    expect(() => closure({}, (() => 3) as any)).toThrow(/must return a function, but returned a number/);
  });
});

describe('locateError', () => {
  test('returns the line and its text, in a helper too', () => {
    const fn = evaluateTransformed(
      'const result = (x) => helper(x);\n\nfunction helper(x) {\n  const f = () => x;\n  return x.a.b;\n}',
    );
    expect(locateError(getThrownError(() => roundTripFunction(fn)({})))).toEqual({
      line: 5,
      code: 'return x.a.b;',
    });
  });

  test('distinguishes two functions with equal source', () => {
    const host = createHost();
    const twins = evaluateTransformed('const result = [\n(x) => x.a.c,\n(x) => x.a.c]').map((fn: any) =>
      deserializeFunction(serialize(fn), host),
    );
    expect(twins.map((fn: any) => locateError(getThrownError(() => fn({}))).line)).toEqual([2, 3]);
  });

  test('returns only the text without the transform, and nothing for other errors', () => {
    expect(locateError(getThrownError(() => roundTripFunction((x: any) => x.a.b)({})))).toEqual({
      code: '(x) => x.a.b',
    });
    expect([locateError(new Error('x')), locateError('x')]).toEqual([{}, {}]);
  });
});
