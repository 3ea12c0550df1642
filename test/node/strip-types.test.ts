import { runInNewContext } from 'node:vm';
import { transformWithOxc } from 'vite';
import { expect, test } from 'vitest';
import { stripTypes } from '../../src/languages/typescript/strip-types.ts';
import { TYPESCRIPT_FORMS } from './typescript-forms.ts';

/** The arguments of each call of `log`. */
function runScript(javascript: string): string[] {
  const calls: string[] = [];
  const log = (...args: unknown[]) => void calls.push(JSON.stringify(args));
  runInNewContext(`'use strict'; ${javascript.replace('export {};', '')}`, { log });
  return calls;
}

test.each(TYPESCRIPT_FORMS)('agrees with Oxc and keeps its lines: %j', async (source) => {
  const expected = runScript((await transformWithOxc(source, 'form.ts', { tsconfig: false })).code);
  const javascript = stripTypes(`${source}\n// end`);
  expect(expected).not.toEqual([]);
  expect(runScript(javascript)).toEqual(expected);
  expect(javascript.split('\n').indexOf('// end')).toBe(source.split('\n').length);
});

test.each([
  ['namespace A.B { export const a = 1 }', /`namespace A`/],
  ['class A { @logged m() {} }', /decorator/],
  ['class A { accessor a = 1 }', /`accessor`/],
  ['import fs = require("fs")', /`import =`/],
  ['class A extends Array { constructor(public a: 1) { if (a) super() } }', /`super\(\)`/],
])('refuses %s', (source, message) => {
  expect(() => stripTypes(`\n${source}`)).toThrow(
    expect.objectContaining({ line: 2, message: expect.stringMatching(message) }),
  );
});

test('drops the imports that are used only as types', () => {
  const source =
    'import a, { type B, C,\nd as e } from "m"; import type F from "n"; import G from "o"; e(a as C<G>)';
  expect(stripTypes(source)).toBe(';import a from "m";import { d as e } from "m";\n ; ; e(a)');
});
