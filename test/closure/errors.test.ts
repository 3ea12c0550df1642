import { expect, test } from 'vitest';
import { closure } from '../../src/closure/closure.ts';
import { assertUserFunction } from '../../src/closure/serialize.ts';
import { ClosureError } from '../../src/errors.ts';
import { serialize, getThrownError, evaluateTransformed } from './round-trip.ts';

test.each<[string, string, RegExp]>([
  ['const result = () => location.href', 'VARIABLE_NOT_CAPTURED', /`location`, which is neither declared/],
  [
    'const h = () => typo, result = () => h()',
    'VARIABLE_NOT_CAPTURED',
    /uses `h`, which uses the variable `typo`/,
  ],
  ['const result = async function load() {}', 'ASYNC_FUNCTION', /async \(load\)/],
  ['const get = async () => 1, result = () => get()', 'ASYNC_FUNCTION', /`get`, which is async/],
  [
    'class A { m() { return () => this.k } } const result = new A().m()',
    'CANNOT_TRAVEL',
    /`this`.*const factor/,
  ],
  ['const result = { m() { return this.k } }.m', 'CANNOT_TRAVEL', /`this`.*object\.method/],
  ['const result = (function () { return () => arguments[0] })()', 'CANNOT_TRAVEL', /`arguments`/],
  ['function add() {} const result = add.bind(null)', 'CANNOT_TRAVEL', /bound add.*arrow function/],
  ['class A {} const result = A', 'CANNOT_TRAVEL', /class A.*new A\(x\)/],
  ['class A { #v } const a = new A(), result = () => a', 'CANNOT_TRAVEL', /`a`, which is an instance of A/],
  [
    'class A { static { } } const result = () => A',
    'CANNOT_TRAVEL',
    /`A`, which is a class with a static block/,
  ],
  ['function P() {} P.prototype.m = () => 1; const result = () => new P()', 'CANNOT_TRAVEL', /`P`.*`class`/],
  [
    'const o = { a: [1, document.body] }, h = () => o, result = () => h',
    'CANNOT_TRAVEL',
    /`h → o\.a\[1\]`.*DOM node/,
  ],
  ['const p = Promise.resolve(), result = () => p', 'CANNOT_TRAVEL', /`p`, which is a Promise\. Await/],
  ['const u = new URL("a:b"), result = () => u', 'CANNOT_TRAVEL', /`u`, which is an instance of URL/],
  ['const result = document.querySelector', 'CANNOT_TRAVEL', /native function \(querySelector\)/],
])('%s', (source, code, message) => {
  const error = getThrownError(() => serialize(evaluateTransformed(source)));
  expect(error).toBeInstanceOf(ClosureError);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
});

test('a variable that is declared after the action is named', () => {
  expect(() => evaluateTransformed('\npack(() => later); const later = 1', { pack: serialize })).toThrow(
    /no value yet.*later/,
  );
});

test("without the transform, a variable is named with its fixes, even if it is also a worker's global", () => {
  const name = 'Ada';
  expect(() => serialize(() => name)).toThrow(
    /passed to map.*`name`.*closure\(\{ name \}.*kindling-rdd\/vite.*npm package/,
  );
});

test('an unserializable value among the variables of a closure is named', () => {
  const fn = closure(
    { page: { body: document.body } },
    ({ page }) =>
      () =>
        page,
  );
  expect(() => serialize(fn)).toThrow(/`page\.body`, which is a DOM node/);
});

test('an operator immediately rejects a non-function or an async function', () => {
  expect(() => assertUserFunction(3, 'map')).toThrow('map needs a function, but got a number.');
  for (const fn of [async () => 1, async function* () {}, closure({}, () => async () => 1)]) {
    expect(getThrownError(() => assertUserFunction(fn, 'map')).code).toBe('ASYNC_FUNCTION');
  }
});
