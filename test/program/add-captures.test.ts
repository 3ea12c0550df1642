import { expect, test } from 'vitest';
import { encodeFirstLine } from '../../src/closure/source-location.ts';
import { addCaptures } from '../../src/languages/typescript/add-captures.ts';
import { evaluateTransformed } from '../closure/round-trip.ts';

test.each<[string, string, unknown]>([
  [
    'names',
    `const a = () => 1, { b = function () {} } = {}, C = class {}; let d; d ??= () => 1;
     const o = { e: () => 1, 'f g': () => 1, ['h']: () => 1, i() {} }; class J { k = () => 1; #l = () => 1; l = this.#l }
     const result = [a, b, C, d, ...Object.values(o), J, new J().k, new J().l, [() => 1][0]].map((f) => f.name)`,
    ['a', 'b', 'C', 'd', 'e', 'f g', 'h', 'i', 'J', 'k', '#l', ''],
  ],
  ['hoisting', 'const result = f(); function f() { return g(); function g() { return 1 } }', 1],
  ['a function in a switch', 'let result; switch (1) { case 1: result = f(); function f() { return 2 } }', 2],
  [
    'the temporal dead zone',
    'let result; try { A } catch (error) { result = error.name } class A {}',
    'ReferenceError',
  ],
  ['this', 'const result = { v: 1, m() { return (() => this.v)() } }.m()', 1],
  ['super', 'const result = { __proto__: { m: () => 1 }, m() { return super.m() + 1 } }.m()', 2],
  ['accessors', 'let n = 0; const o = { get v() { return ++n } }, result = [o.v, o.v]', [1, 2]],
  [
    'the order of keys',
    'const result = Object.keys({ a: 1, b() {}, c: () => 1, d: 2 })',
    ['a', 'b', 'c', 'd'],
  ],
  ['code without semicolons', 'let result\nconst f = () => () => {}\n[result] = [3]', 3],
  ['new', 'const result = [new function () { this.v = 1 }().v, new class { v = 2 }().v]', [1, 2]],
  ['code without whitespace', 'function f(){return()=>4}class A{}class B{}const result=f()()', 4],
  ['own keys', 'const result = Object.keys({ ...(() => 1) })', []],
])('the transform preserves %s', (_name, source, expected) => {
  expect(evaluateTransformed(source)).toEqual(expected);
  expect(addCaptures(source, { getSourceLocation: encodeFirstLine }).toString().split('\n').length).toBe(
    source.split('\n').length,
  );
});
