import * as fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { copyValue, decodeRecords, encodeRecords } from '../../src/data/codec.ts';
import { isEqual } from '../../src/data/equality.ts';
import { hashValue, getHashPartition, getPartitionHash } from '../../src/data/hash.ts';
import { compareValues } from '../../src/data/order.ts';
import { ValueMap } from '../../src/data/value-map.ts';
import { Arena } from '../../workers/memory/arena.ts';
import { MemoryPool } from '../../workers/memory/memory-pool.ts';
import { KeyTable } from '../../workers/keys/key-table.ts';
import {
  hashKey,
  getKeyPartitionHash,
  decodeKey,
  ENCODED_KEY,
  tryEncodeKey,
} from '../../workers/keys/encoded-key.ts';
import { sortIndexes } from '../../workers/operators/sort-indexes.ts';
import { anyNumber, anyRecord, anyString, getPropertyOptions, createSortableKeys } from './arbitraries.ts';
import { serializeExactly, serializeByValue, modelCompare } from './model.ts';

/** An equal value that differs in every way that equality ignores. */
function createEqualValue(value) {
  if (value === 0) return -value;
  if (Array.isArray(value)) return value.map(createEqualValue);
  if (value instanceof Set) return new Set([...value].reverse().map(createEqualValue));
  if (value instanceof Map) return new Map([...value].reverse().map(createEqualValue));
  if (typeof value !== 'object' || value === null || value instanceof Date || ArrayBuffer.isView(value)) {
    return structuredClone(value);
  }
  return Object.fromEntries(Object.entries(value).reverse().map(createEqualValue));
}

const arena = new Arena(new MemoryPool(true));
afterEach(() => arena.release());

const valuesWithDuplicates = fc
  .array(anyRecord, { maxLength: 12 })
  .map((values) => [...values, ...values.map(createEqualValue)]);

test('the codec round-trips every record exactly', async () => {
  const property = fc.property(fc.array(anyRecord), (records) => {
    expect(serializeExactly(decodeRecords(encodeRecords(records)))).toBe(serializeExactly(records));
  });
  await fc.assert(property, getPropertyOptions(500));
});

test('the codec round-trips records across blocks, and the properties of a RegExp match', () => {
  const records = Array.from({ length: 30_000 }, (_, i) => ({ [`field${i % 7}`]: `ü${i}`, half: i / 2 }));
  expect(decodeRecords(encodeRecords(records))).toEqual(records);
  const match = copyValue(/(?<year>\d+)/.exec('in 1999')!);
  expect([[...match], match.index, match.input, match.groups!.year]).toEqual([
    ['1999', '1999'],
    3,
    'in 1999',
    '1999',
  ]);
});

test('equality is by value, and equal values have the same hash and partition', async () => {
  const property = fc.property(valuesWithDuplicates, (values) => {
    const identities = values.map(serializeByValue);
    for (const [i, a] of values.entries()) {
      expect(values.map((b) => isEqual(a, b))).toEqual(identities.map((other) => other === identities[i]));
      const first = values[identities.indexOf(identities[i])];
      expect([hashValue(a), getHashPartition(a, 7), getHashPartition(a, 8)]).toEqual([
        hashValue(first),
        getHashPartition(first, 7),
        getHashPartition(first, 8),
      ]);
    }
  });
  await fc.assert(property, getPropertyOptions(200));
});

test('KeyTable and ValueMap distinguish keys by value equality', async () => {
  const property = fc.property(valuesWithDuplicates, (keys) => {
    const distinct = [...new Set(keys.map(serializeByValue))];
    const keyIndexes = keys.map((key) => distinct.indexOf(serializeByValue(key)));
    const table = new KeyTable(arena, 1000);
    const map = new ValueMap(keys.map((key, i) => [key, keyIndexes[i]]));
    expect(keys.map((key) => table.indexOf(key))).toEqual(keyIndexes);
    expect(serializeExactly(distinct.map((_, i) => table.getKey(i)))).toBe(
      serializeExactly(distinct.map((_, i) => keys[keyIndexes.indexOf(i)])),
    );
    expect([map.size, keys.map((key) => map.get(key))]).toEqual([distinct.length, keyIndexes]);
    for (const key of keys.map(createEqualValue)) map.delete(key);
    expect(map.size).toBe(0);
    arena.release();
  });
  await fc.assert(property, getPropertyOptions(200));
});

test('an encoded key has the hash and partition of the original, and decodes to it', async () => {
  const longString = fc.string({
    unit: fc.constantFrom('a', 'é', 'λ'),
    minLength: 110,
    maxLength: 260,
    size: 'max',
  });
  const part = fc.oneof(anyString, anyNumber, fc.constantFrom(null, undefined, true, false), longString);
  const tuple = (parts) => fc.array(parts, { maxLength: 5 });
  const key = fc.oneof(
    anyRecord,
    part,
    tuple(part),
    tuple(fc.oneof(part, tuple(part))),
    fc.array(anyNumber, { maxLength: 70, size: 'max' }),
  );
  let encodedCount = 0;
  const property = fc.property(key, (key) => {
    const encoded = tryEncodeKey(key);
    if (encoded === ENCODED_KEY) encodedCount++;
    expect([hashKey(encoded), getKeyPartitionHash(encoded)]).toEqual([hashValue(key), getPartitionHash(key)]);
    expect(serializeExactly(decodeKey(encoded))).toBe(serializeExactly(key));
  });
  await fc.assert(property, getPropertyOptions(2000));
  expect(encodedCount).toBeGreaterThan(500);
});

test('a key that is a RegExp match or an instance of a subclass is not encoded', () => {
  class Path extends Array {}
  for (const key of [/a/.exec('a'), Path.of('a'), ['a', -0], [{ a: 1 }]]) expect(tryEncodeKey(key)).toBe(key);
});

test('natural order agrees with the model', async () => {
  const property = fc.property(createSortableKeys({ maxLength: 8 }), (keys) => {
    const table = (order) => keys.flatMap((a) => keys.map((b) => Math.sign(order(a, b)) + 0));
    expect(table(compareValues)).toEqual(table(modelCompare));
  });
  await fc.assert(property, getPropertyOptions(300));
});

test('the radix sort returns the order of a stable comparison sort', async () => {
  const property = fc.property(
    createSortableKeys({ minLength: 2, maxLength: 600, size: 'max' }),
    fc.boolean(),
    fc.constantFrom(1, 20),
    (baseKeys, ascending, copies) => {
      const keys = Array.from({ length: copies }, () => baseKeys).flat();
      const expected = [...keys.keys()].sort((a, b) => (ascending ? 1 : -1) * modelCompare(keys[a], keys[b]));
      expect(sortIndexes(keys, { ascending, compareKeys: compareValues }, arena).join()).toBe(
        expected.join(),
      );
    },
  );
  await fc.assert(property, getPropertyOptions(150));
});
