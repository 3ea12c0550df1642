import * as fc from 'fast-check';

/** Set `VITE_RUNS` to a multiplier, and `VITE_SEED`, for a long run. */
export const getPropertyOptions = (defaultRunCount: number) => ({
  numRuns: defaultRunCount * Number(import.meta.env.VITE_RUNS ?? 1),
  seed: Number(import.meta.env.VITE_SEED ?? 20270102),
});

/** So small that a few dozen records overflow tables, evict combiners, split joins and merge sorted runs. */
export const TINY_WORKING_SIZES = {
  tableKeys: 4,
  tableBytes: 1500,
  sortBytes: 600,
  blockBytes: 200,
  schemaWarmupRecordCount: 2,
  spillBytes: 2000,
};

const codeUnit = fc.integer({ min: 0, max: 0xffff }).map((unit) => String.fromCharCode(unit));

export const anyString = fc.oneof(
  fc.string(),
  fc.string({ unit: 'grapheme' }),
  fc.string({ unit: codeUnit }),
  fc.string({ minLength: 40, maxLength: 70 }),
  fc.constantFrom('', '\ufeff', '__proto__', 'constructor', '1', 'Aa', 'BB', 'input'),
);

export const anyNumber = fc.oneof(
  fc.integer({ min: -3, max: 3 }),
  fc.integer(),
  fc.double(),
  fc.constantFrom(-0, NaN, Infinity, -Infinity, 2 ** 30, -(2 ** 30), 2 ** 30 - 1, 2 ** 31, -(2 ** 31)),
);

const typedArray = fc.oneof(fc.uint8Array(), fc.int32Array(), fc.float64Array(), fc.bigInt64Array());
const primitive = fc.oneof(anyNumber, anyString, fc.boolean(), fc.bigInt(), fc.constantFrom(null, undefined));

/** Every kind of data that a record may hold. */
export const anyRecord: fc.Arbitrary<any> = fc.letrec((tie) => {
  const parts = fc.array(tie('record'), { maxLength: 4 });
  const fields = fc.oneof(fc.constantFrom('a', 'b', 'c'), anyString);
  return {
    record: fc.oneof(
      { maxDepth: 3 },
      { arbitrary: primitive, weight: 5 },
      fc.date(),
      typedArray,
      parts,
      fc.array(fc.oneof(anyNumber, anyString), { maxLength: 3 }),
      fc.dictionary(fields, tie('record'), { maxKeys: 3 }),
      parts.map((members) => new Set(members)),
      fc.array(fc.tuple(tie('record'), tie('record')), { maxLength: 3 }).map((entries) => new Map(entries)),
    ),
  };
}).record;

/** Lists of keys that can all be compared with one another. */
export function createSortableKeys(size: fc.ArrayConstraints): fc.Arbitrary<any[]> {
  const prefixed = fc.tuple(
    fc.constantFrom('', 'abcd', 'abcdefgh', 'abc\xfe', 'ab\u4e00'),
    fc.string({ unit: fc.constantFrom('a', '\0', '\xfd', '\xff', '\u4e01'), maxLength: 6 }),
  );
  const text = fc.oneof(
    prefixed.map((parts) => parts.join('')),
    anyString,
  );
  const smallInteger = fc.integer({ min: 0, max: 2 });
  const kinds = [
    fc.integer(),
    smallInteger,
    anyNumber,
    smallInteger.map((n) => 1 + n * Number.EPSILON),
    text,
    fc.oneof(anyNumber, fc.bigInt(), fc.constantFrom(null, undefined)),
    fc.date(),
    fc.boolean(),
    fc.tuple(smallInteger, text),
    fc.tuple(
      fc.constantFrom('', 'same', 'samer'),
      smallInteger.map((n) => n / 2),
      anyNumber,
    ),
    fc.array(smallInteger, { maxLength: 3 }),
  ];
  return fc.oneof(...kinds.map((kind) => fc.array<any>(kind, size)));
}
