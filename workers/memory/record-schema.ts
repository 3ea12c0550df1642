/** The type that a sequence of records has in common, for which a loop can be specialized. */

/** From narrow to wide: a 32-bit integer other than -0, any number, and any value. */
export type ScalarType = 'int' | 'double' | 'any';

/** An array of exactly these parts, or a plain object of exactly these `fields` in this order. */
export interface CompoundSchema {
  parts: RecordSchema[];
  fields?: string[];
}

export type RecordSchema = ScalarType | CompoundSchema;

const MAX_ELEMENTS = 4;
const MAX_FIELDS = 12;
const MAX_DEPTH = 3;

export function getScalarType(value: unknown): ScalarType {
  if (typeof value !== 'number') return 'any';
  return Object.is(value | 0, value) ? 'int' : 'double';
}

export const mergeScalarTypes = (a: ScalarType, b: ScalarType): ScalarType =>
  a === 'int' || b === 'any' ? b : a;

export function inferSchema(value: unknown, depth = 0): RecordSchema {
  if (typeof value !== 'object' || value === null) return getScalarType(value);
  if (depth === MAX_DEPTH) return 'any';
  const inferParts = (parts: unknown[]): RecordSchema[] =>
    Array.from(parts, (part) => inferSchema(part, depth + 1));
  if (Array.isArray(value)) {
    return value.length > MAX_ELEMENTS || 'input' in value ? 'any' : { parts: inferParts(value) };
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return 'any';
  const fields = Object.keys(value);
  if (fields.length > MAX_FIELDS || fields.includes('__proto__')) return 'any';
  return { parts: inferParts(Object.values(value)), fields };
}

/** The narrowest schema that matches the values of both `a` and `b`. */
export function mergeSchemas(a: RecordSchema, b: RecordSchema): RecordSchema {
  if (typeof a === 'string' || typeof b === 'string')
    return typeof a === 'string' && typeof b === 'string' ? mergeScalarTypes(a, b) : 'any';
  const isSameShape =
    a.parts.length === b.parts.length && JSON.stringify(a.fields) === JSON.stringify(b.fields);
  return isSameShape ? { ...a, parts: a.parts.map((part, i) => mergeSchemas(part, b.parts[i])) } : 'any';
}

export const NUMBER_BYTES = { int: 4, double: 8, any: 0 };

/** The size in bytes of the numbers in one record. */
export function getRowBytes(schema: RecordSchema): number {
  if (typeof schema === 'string') return NUMBER_BYTES[schema];
  return schema.parts.reduce((total, part) => total + getRowBytes(part), 0);
}

/** The number of arrays and objects in one record. */
export function countCompounds(schema: RecordSchema): number {
  return typeof schema === 'string'
    ? 0
    : schema.parts.reduce((total, part) => total + countCompounds(part), 1);
}
