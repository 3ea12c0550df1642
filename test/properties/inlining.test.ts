/** An inlined function must give the records, errors and traces that a call of it gives. */
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { SparkContext } from '../../src/index.ts';
import { runProgram } from '../../src/program/index.ts';
import { TextBuffer } from '../../workers/text/text-buffer.ts';
import { createTestContext, recordEvents } from '../test-context.ts';
import { anyNumber, anyRecord, anyString, getPropertyOptions } from './arbitraries.ts';
import { serializeExactly } from './model.ts';

const store = `inlining-${Math.random()}`;
const [inlined, general] = [[], ['functionInlining'] as const].map((disabledOptimizations) => {
  const sc = new SparkContext({
    workers: 1,
    store,
    trace: true,
    poisonsReleasedMemory: true,
    disabledOptimizations,
    workingSizes: { schemaWarmupRecordCount: 2, tableKeys: 16 },
  });
  afterAll(() => sc.stop());
  return { sc, getEvents: recordEvents(sc) };
});

const PRELUDE = `const header = 'a,b', comma = ',', spaces = /\\s+/, stopWords = new Set(['a', 'é']), offset = 3;
  const clean = (word) => word.trim().toLowerCase(), isWord = (word, index) => word !== header && index !== offset;
  function parse(line) { const fields = line.split(comma); return [clean(fields[0]), +fields[1]]; }`;

async function getOutcome({ sc, getEvents }, rddSource: string) {
  getEvents.clear();
  try {
    const { value } = await runProgram(`${PRELUDE}\nawait ${rddSource}.collect()`, { sc });
    const traces = getEvents('partitionTrace').map(({ count, preview }) => [
      count,
      preview.map(({ text, from }) => [text, from.map(({ index }) => index)]),
    ]);
    return { records: serializeExactly(value), traces };
  } catch (error: any) {
    return { message: error.message, line: error.line };
  }
}

async function expectSameOutcome(rddSource: string) {
  const outcome = await getOutcome(inlined, rddSource);
  expect(outcome).toEqual(await getOutcome(general, rddSource));
  return outcome;
}

const COUNT = '.map((word) => [word, 1]).reduceByKey((a, b) => a + b)';
/** None of these throws for a string. */
const TEXT_STEPS = [
  `.flatMap((line) => line.split(' '))${COUNT}`,
  `.flatMap((line) => line.toLowerCase().split(/\\W+/)).filter((word) => word.length > 0)${COUNT}`,
  `.flatMap((line) => line.split(spaces)).map((word) => word.toLowerCase()).filter(Boolean)${COUNT}`,
  `.flatMap((line) => line.trim().split(/[^\\p{L}']+/u)).filter((word) => word !== '' && !stopWords.has(word))${COUNT}`,
  `.flatMap((line) => line.toLowerCase().match(/[a-zé]+/g) ?? [])${COUNT}`,
  `.flatMap((line) => line.match(/\\S+/gu) || []).distinct()`,
  `.flatMap((line) => line.replace(/[.-]/g, '').split(/[ ,]/i).filter((word) => word).map((word) => [word, line.length])).groupByKey()`,
  `.flatMap(function (line) { if (!line) return []; const words = line.split(', '); return words.map((word) => [word, words[0]]); })`,
  `.filter((line) => line !== header).map((line) => line.split(comma)).map((fields) => [fields[1], Number(fields[2])]).partitionBy(2)`,
  `.filter((line) => !line.startsWith('a')).map((line) => line.split(',')).filter((fields) => fields.length === 3).cache()`,
  `.map((line) => { const [a, , b] = line.split(','); return { a: +a, b: parseInt(b, 10), c: parseFloat(a), d: a == '1' }; })`,
  `.map((line) => line.split(/\\s+/).map(Number)).repartition(2)`,
  `.map((line) => line.split(',').map((field) => field.trim())).map(([a, b]) => [b, a]).distinct()`,
  `.map((line) => line.split(',').map((field) => parseInt(field))).flatMap((numbers) => numbers)`,
  `.map((line) => line.split('::')).map((fields) => [[fields[0], Number(fields[1])], [1, 0.5]]).reduceByKey(([a, b], [c, d]) => [a + c, b + d])`,
  `.keyBy((line) => line.split(' ')[0]).flatMapValues((line) => line.split(',')).mapValues((field) => \`<\${field}>\`)`,
  `.map((line) => line.split(',')).map((f) => [f[0], f[1]]).join(sc.parallelize([['a', 1], ['a', 2], ['é', 3], ['', 4]], 1))`,
  `.map((line) => { const list = [line]; return [list, list]; }).map(([a, b]) => { a.push(1); return b; })`,
  `.flatMap((line) => (line.length % offset === 0 ? [[line, line.length]] : [])).sortByKey()`,
  `.map((line) => line.match(/([^,]*),?(.*)$/)).filter(Boolean).map(([, a, b]) => [a, { n: 1, size: b.length }]).reduceByKey((a, b) => ({ n: a.n + b.n, size: a.size + b.size }))`,
  `.flatMap((line) => { const m = line.match(/^(.{0,2})/); return m ? [m, m[1]] : []; })`,
  `.map((line) => parse(line)).filter(([word]) => isWord(word))`,
  `.flatMap((line) => line.split(' ').map(clean))${COUNT}`,
  `.map((line) => [line, header]).flatMap((words) => words.filter(isWord))`,
  `.map((line) => [line.length % 20, [line.length, -0]]).reduceByKey((a, b) => (a[0] > 25 ? { n: a[0] } : [a[0] + b[0], a[1]]))`,
  `.map((line) => [line[0], line.length === 5 ? [1] : { n: line.length, half: 0.5 }]).reduceByKey((a, b) => ({ n: a.n + b.n, half: b.n === 9 ? 'nine' : a.half }))`,
];
/** These throw for some strings. */
const FAILING_TEXT_STEPS = [
  `.map((line) =>\n line.split(',')[1].trim())`,
  `.flatMap((line) => line.split(' ').map((word) =>\n word[1].length))`,
  `.flatMap((line) => line.match(/a+/g))`,
  `.map((line) => line.split(',')).reduceByKey((a, b) => a + b)`,
];

const UNITS = [
  ..."aaabA1209,,,   .-\t'é".split(''),
  '::',
  ', ',
  '\xa0',
  '\x80',
  '\0',
  '’',
  'É',
  '😀',
  '𐐀',
  '1e3',
  '0x1',
  'abcdefghijkl',
];
const createText = (units: string[]) =>
  fc
    .tuple(
      fc.array(fc.string({ unit: fc.constantFrom(...units), maxLength: 14 }), {
        minLength: 20,
        maxLength: 90,
      }),
      fc.constantFrom('\n', '\n', '\r\n', '\r'),
    )
    .map(([lines, lineBreak]) => lines.join(lineBreak));
const anyText = fc.oneof(
  createText(UNITS.filter((unit) => unit < '\x80')),
  createText(UNITS),
  createText([...UNITS, 'Σ', 'İ', '\u212a', 'a'.repeat(300)]),
);

test.for([...TEXT_STEPS, ...FAILING_TEXT_STEPS])('lines%s', { timeout: 3_600_000 }, async (steps) => {
  const property = fc.asyncProperty(anyText, fc.constantFrom('', '', '.cache()'), async (text, cache) => {
    await inlined.sc.fs.write('a.txt', text);
    const outcome = await expectSameOutcome(`sc.textFile('a.txt', 1)${cache}${steps}`);
    if (!TEXT_STEPS.includes(steps)) return;
    expect(outcome).toHaveProperty('records');
    expect(inlined.getEvents('taskEnd')[0].appliedOptimizations).toContain('functionInlining');
  });
  await fc.assert(property, { ...getPropertyOptions(4), seed: getPropertyOptions(0).seed + steps.length });
});

const RECORD_STEPS = [
  '.map(([a, [b], { length }]) => ({ a, b, length }))',
  '.map((x) => (typeof x === "string" ? x.split(",")[1] : x ?? offset))',
  '.map((x) => x.split(",").length)',
  '.flatMap((x) => x.map((y, index) => [index, y]).filter(([index]) => index !== 1))',
  '.map((x) => [(x * 7919) % 1000003, -x, !x, x % offset])',
  '.map((x) => [0, x]).reduceByKey(([a], [b]) => [b, a])',
  '.map((x) => [0, x]).reduceByKey((a, b) => ({ n: 1, m: typeof a === typeof b ? 1 : a }))',
  '.filter((x) => { if (x > 1) { const y = x - 1; if (y < 5) return false; } return x !== 0; })',
];

test.for(RECORD_STEPS)('records%s', { timeout: 3_600_000 }, async (steps) => {
  const list = fc.array(anyRecord, { minLength: 3, maxLength: 4 });
  const records = fc.oneof(
    ...[anyRecord, anyString, anyNumber, list].map((record) =>
      fc.array(record, { minLength: 2, maxLength: 4 }),
    ),
  );
  const property = fc.asyncProperty(records, async (values) => {
    await inlined.sc.fs.remove('records').catch(() => {});
    await inlined.sc.parallelize(values, 1).saveAsObjectFile('records');
    await expectSameOutcome(`sc.objectFile('records', 1)${steps}`);
  });
  await fc.assert(property, getPropertyOptions(6));
});

test.for([
  ['holes', 'n % 3 ? [n, , n] : [n]'],
  ['iterators', 'n % 2 ? [n, -n].values() : [n, n, n]'],
  ['typed arrays', 'n % 2 ? Float64Array.of(n) : [n, n]'],
])('a list with %s bails out, in more records than one batch allows', async ([, list]) => {
  const source = `sc.range(0, 34000, 1, 1).map((n) => ${list}).flatMap((list) => list.map((x, i) => x + i)).filter((x) => x % 97 === 0)`;
  expect(await expectSameOutcome(source)).toHaveProperty('records');
});

test.for([
  `.map((line) => [[line], [line]]).flatMap(([a, b]) => [a, b].filter((list) => list !== a))`,
  `.map((line) => line.split(',')).keyBy((fields) => fields).mapValues((fields) => fields.pop())`,
  `.map((line) => { const unused = line.split(',').map((field) => field.a.b); return line; })`,
  `.flatMap((line) => { const list = line.split(',').map((field) => field.a.b); return line ? [] : list; })`,
])('a virtual array keeps its identity and its errors in lines%s', async (steps) => {
  await inlined.sc.fs.write('a.txt', 'a,b\nc,d');
  await expectSameOutcome(`sc.textFile('a.txt', 1)${steps}`);
});

test('an error message quotes a call of split as it was written', async () => {
  const { message } = await expectSameOutcome(`sc.parallelize(['a']).map((line) => line.split(',').trim())`);
  expect(message).toMatch(/line\.split\(.*\)\.trim is not a function/);
});

// Each took over 10 s with an exception for each record, or with a scan of the line for each word.
test.for([
  ['a b\n', 400_000, `.reduce((a, b) => (a.split(' ').length > b.split(' ').length ? a : b))`],
  [
    'a ',
    100_000,
    `.flatMap((line) => { const words = line.split(' '); return words.map(() => 1 / words.length); }).sum()`,
  ],
] as const)('%j repeated %i times is quick in lines%s', async ([text, count, steps]) => {
  const { sc } = inlined;
  await sc.fs.write('a.txt', text.repeat(count));
  const startTime = performance.now();
  await runProgram(`await sc.textFile('a.txt', 1)${steps}`, { sc });
  expect(performance.now() - startTime).toBeLessThan(5000);
});

test('a count previews the first lines, however long they are', async () => {
  const { sc, getEvents } = inlined;
  const digits = '0123456789'.split('');
  await sc.fs.write('a.txt', digits.map((digit) => digit.repeat(9000)).join('\n'));
  getEvents.clear();
  await sc.textFile('a.txt', 1).count();
  const [{ count, preview }] = getEvents('partitionTrace');
  expect([count, preview.map(({ text }) => text[1])]).toEqual([10, digits.slice(0, 8)]);
});

test('a function that prints is called once for each record, also if it throws', async () => {
  const printed: string[] = [];
  const program = `const log = (x) => console.log(x);
    await sc.parallelize(['a,b', 'c'], 1).map((x) => [log(x), x.split(',')[1].length]).count()`;
  await expect(
    runProgram(program, { sc: createTestContext(), onOutput: (text) => printed.push(text) }),
  ).rejects.toThrow('length');
  expect(printed).toEqual(['a,b', 'c']);
});

test('a decimal is parsed as `Number` parses it, or is left to `Number`', async () => {
  const buffer = new TextBuffer();
  const parse = (text: string) => (buffer.load(text), buffer.parseDecimal(0, text.length));
  const decimal = fc.stringMatching(/^-?\d{1,7}(\.\d{0,7})?$/);
  await fc.assert(
    fc.property(decimal, (text) => Object.is(parse(text), Number(text))),
    getPropertyOptions(2000),
  );
  const anyForm = fc.string({ unit: fc.constantFrom(...'0123456789999-.e +'.split('')), maxLength: 20 });
  await fc.assert(
    fc.property(
      anyForm,
      (text) =>
        Number.isNaN(parse(text)) ||
        (Object.is(parse(text), Number(text)) && Object.is(Math.trunc(parse(text)), parseInt(text))),
    ),
    getPropertyOptions(2000),
  );
});
