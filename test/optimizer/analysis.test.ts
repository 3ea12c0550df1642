import { expect, test } from 'vitest';
import {
  analyzeSource as analyze,
  findPattern,
  summarizeFunction,
} from '../../src/optimizer/analysis/analyze-function.ts';
import { SPLIT_FUNCTION_NAME } from '../../src/plan/function-summary.ts';
import { splitString } from '../../workers/text/split-string.ts';
import { evaluateTransformed, serialize } from '../closure/round-trip.ts';

test('only the identity has a pattern', () => {
  const functions = [
    (x) => x,
    function (x) {
      return x;
    },
    (_x, y) => y,
    ([x]) => x,
    (x = 1) => x,
    Number,
  ];
  expect(functions.map((fn) => findPattern(fn)?.kind)).toEqual([
    'identity',
    'identity',
    undefined,
    undefined,
    undefined,
    undefined,
  ]);
});

test.for([
  '(x) => (x.n = 1)',
  '(x) => (x.n **= 2)',
  '(x) => x[0].n++',
  '(x) => delete x?.n',
  '(x) => ([x.a, { b: x.b = 1 }] = [1, {}])',
  '(x) => ({ ...x.rest } = {})',
  '(x) => { for (x.n of [1]); }',
  '(x) => { for (x.n in x); }',
  '(x) => { const { list } = x; list.push(1) }',
  '(x) => x.increment()',
  '(x) => x?.increment?.()',
  "(x) => x['sort']()",
  '(x) => x[method]()',
  '(x) => x.tag`a`',
  '(x) => [].push.call(x, 1)',
  '(x) => Object.assign(x, {})',
  '(x) => Object.seal(x)',
  '(x) => x.reduce(Object.assign)',
  '(x) => Array.from(x, Object.freeze)',
  '(x) => Atomics.store(x, 0, 1)',
  '(x) => x.forEach(shared.value)',
  '(x) => { const update = shared.value; update(x) }',
  '(x) => { let update = () => 1; update = shared.value; update(x) }',
  '([update, x]) => update(x)',
  '(x) => new x.Type(x)',
  '(Math) => Math.increment()',
  '(x) => x.map((y) => y.pop())',
  'class { update(x) { x.n = 1 } }',
])('%s may mutate its argument', (source) => {
  expect(analyze(source).mayMutateArguments).toBe(true);
});

test.for([
  "(line) => line.trim().toLowerCase().split(',').map(Number)",
  '([, [targets, rank]]) => targets.map((target) => [target, rank / targets.length])',
  '(x) => { let sum = 0; for (let i = 0; i < x.length; i++) sum += x[i]; return sum }',
  "(x) => `push ${x.sort} a.b = c` + 'delete' /* x.n++ */",
  '({ a = 1, b: [c] = [] }) => Math.hypot(a, c)',
  '(x) => Object.keys(x).toSorted()',
  '(x) => new Date(x.time).getFullYear()',
  '(x) => { const twice = (y) => 2 * y; function half(y) { return y / 2 } return twice(half(x)) }',
  '(x) => helper(lookup.value.get(x))',
])('%s does not mutate its argument', (source) => {
  expect(analyze(source).mayMutateArguments).toBe(false);
});

test.for([
  ['const result = (x) => x.n', false, false],
  ['const k = 2, read = (x) => x.n * k, result = (x) => read(x)', false, false],
  ['const write = (x) => x.n++, result = (x) => write(x)', true, false],
  ['const { max } = Math, result = (x) => max(...x)', false, false],
  ['const { seal } = Object, result = (x) => seal(x)', true, false],
  ['const zero = [0], result = () => zero', false, true],
  ['let last; const result = (x) => (last = x)', true, true],
] as const)(
  'the effects of %s include those of what it captures',
  ([source, mayMutateInput, mayShareOutput]) => {
    const { effects } = summarizeFunction(serialize(evaluateTransformed(source)));
    expect(effects).toEqual({ mayMutateInput, mayShareOutput });
  },
);

test.for([
  ["const result = (line) => { const [a, b] = line.split(','); if (a) return { b }; }", true],
  ['const set = new Set([1]), result = (x) => set.has(Math.abs(x))', true],
  ['const pattern = /a/, result = (x) => pattern.test(x)', true],
  ['const result = Number', true],
  ['const pattern = /a/g, result = (x) => pattern.test(x)', false],
  ['const helper = (x) => x, result = (x) => [x].map(helper)', true],
  ['const helper = (x) => console.log(x), result = (x) => helper(x)', false],
  ['const result = (x) => x > 0 && result(x - 1)', false],
  ['const g = /a/g, helper = (r, x) => r.test(x), result = (x) => helper(g, x)', false],
  ['const Number = 1, result = (x) => x + Number', false],
  ['const result = (x) => console.log(x)', false],
  ['const result = (x) => x.pop()', false],
  ['const result = (x) => x.toArray()', false],
  ['const result = (x) => x.some(Boolean)', false],
  ['const result = (x) => { const r = /a/g; return x.filter((y) => r.test(y)) }', false],
  ['const result = (x) => Math.random() < x', false],
  ['const result = (x) => Symbol.iterator', false],
  ['const result = function (x) { return arguments.length }', false],
  ['const result = (x) => { const y = z, z = x; return y }', false],
  ['const result = (x) => { if (x) { var y = 1 } return y }', false],
  ['const result = (x) => { { const x = 1 } return x }', false],
  ['const result = (x) => ({ __proto__: x })', false],
  ['const result = (x = 1) => x', false],
  ['const result = (x) => x?.a', false],
] as const)('whether `%s` may be inlined is %s', ([source, expected]) => {
  expect(!!summarizeFunction(serialize(evaluateTransformed(source))).inlinable).toBe(expected);
});

test.for([
  "(a) => a.split(',')",
  '(a) => { for (const b of a.split(`,`)) return[b.split("\\t"),\n a?.split(",")] }',
  "function (a) { const b = 1\n a.split(',')\n return a.split(',', 1).concat(a.split(',')[b]) }",
])('rewriting the calls of split in %j changes no result and no line', (source) => {
  const { rewrittenSource } = analyze(source);
  expect(rewrittenSource!.split('\n')).toHaveLength(source.split('\n').length);
  const [before, after] = [source, rewrittenSource].map((text) =>
    // oxlint-disable-next-line no-implied-eval
    new Function(SPLIT_FUNCTION_NAME, `return ${text}`)(splitString),
  );
  for (const text of ['', ',', 'a,b\tc,', ','.repeat(4095), ','.repeat(4096), { split: () => ['own'] }])
    expect(after(text)).toEqual(before(text));
});
