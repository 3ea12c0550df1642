/**
 * Emits the code that reads and writes a record of a known schema. Its numbers are stored in a fixed-size row without
 * tags, and its other scalars on the tape as tagged values. The structure of its arrays and objects is not stored.
 */
import {
  type CompoundSchema,
  type RecordSchema,
  type ScalarType,
  NUMBER_BYTES,
  getRowBytes,
} from '../../memory/record-schema.ts';
import type { LoopWriter } from './loop-writer.ts';
import type { Value } from './values.ts';

const ACCESSORS = { int: 'Int32', double: 'Float64' };

/** An expression that is true if the variable `value` matches `type`. */
export function generateTypeCheck(type: ScalarType, value: string): string {
  if (type === 'any') return 'true';
  const isInteger = ` && (${value} | 0) === ${value} && !Object.is(${value}, -0)`;
  return `typeof ${value} === 'number'${type === 'int' ? isInteger : ''}`;
}

/** Reads the record at the variable `index` from the `BlockReader` in the variable `reader`. */
export function emitRecordRead(loop: LoopWriter, schema: RecordSchema, reader: string, index: string): Value {
  const rowBytes = getRowBytes(schema);
  const tape = loop.declareBatchValue('batch.reader.tape');
  const firstRow = loop.declareBatchValue(`batch.reader.tapeEnd - batch.count * ${rowBytes}`);
  const rowOffset = loop.bind(`(${firstRow} + ${index} * ${rowBytes}) | 0`);
  let offset = 0;
  const emitRead = (part: RecordSchema): Value => {
    if (part === 'any') return loop.bindVariable(`${reader}.readValue()`);
    if (typeof part !== 'string') return loop.createCompound(part.parts.map(emitRead), part.fields);
    const number = loop.bindVariable(`${tape}.get${ACCESSORS[part]}(${rowOffset} + ${offset}, true)`);
    offset += NUMBER_BYTES[part];
    return number;
  };
  if (typeof schema === 'string' || schema.fields || schema.parts.length !== 2 || schema.parts[0] !== 'any')
    return emitRead(schema);
  return loop.createCompound([
    { kind: 'encodedKey', source: loop.bind(`readKey(${reader})`) },
    emitRead(schema.parts[1]),
  ]);
}

/** Reads the value at the variable `index` of the `items` of a column, which is a `TupleColumn` for a compound `type`. */
export function emitColumnRead(loop: LoopWriter, items: string, index: string, type: RecordSchema): Value {
  if (typeof type === 'string') return loop.bindVariable(`${items}[${index}]`);
  const { parts, fields } = type;
  return loop.createCompound(
    parts.map((_part, offset) => loop.bindVariable(`${items}[${index} * ${parts.length} + ${offset}]`)),
    fields,
  );
}

/** Returns the parts of `value`. Runs `onMismatch` if it does not have the structure of `schema`. */
export function bindParts(
  loop: LoopWriter,
  value: Value,
  { parts, fields }: CompoundSchema,
  onMismatch: string,
): Value[] {
  const isVirtualArray = value.kind === 'tokens' || (value.kind === 'compound' && !value.fields);
  if (!fields && isVirtualArray) return loop.bindElements(value, parts.length, onMismatch);
  if (value.kind === 'compound' && JSON.stringify(value.fields) === JSON.stringify(fields))
    return value.parts;

  const name = loop.materialize(value);
  const emitGuard = (condition: string): void => loop.emit(`if (!(${condition})) ${onMismatch}`);
  if (fields) {
    emitGuard(`typeof ${name} === 'object' && ${name} !== null`);
    // A missing, renamed or reordered field makes the count differ from `fields.length`.
    const count = loop.bind('0');
    const fieldTests = fields.map((field, i) => `${count} === ${i} && field === ${JSON.stringify(field)}`);
    loop.emit(
      `for (const field in ${name}) ${count} = ${fieldTests.join(' || ') || 'false'} ? ${count} + 1 : -1;`,
    );
    emitGuard(`${count} === ${fields.length}`);
  } else {
    emitGuard(
      `${name}?.constructor === Array && ${name}.length === ${parts.length} && ${name}.input === undefined`,
    );
  }
  const values = parts.map((_part, i) => loop.bindVariable(`${name}[${JSON.stringify(fields?.[i] ?? i)}]`));
  // After a field has been read, a JIT has checked the object's shape and can fold this.
  if (fields) emitGuard(`Object.getPrototypeOf(${name}) === Object.prototype`);
  return values;
}

/**
 * If each of `values` matches its schema, writes them as one record to the variable `slot` of the `OpenBlocks` in
 * `blocks`. Otherwise runs `onMismatch`, which must be a jump. Returns an expression that is true if the block is then
 * full. The variable `encodedKey` may hold `ENCODED_KEY`.
 */
export function emitRecordWrite(
  loop: LoopWriter,
  values: [value: Value, schema: RecordSchema][],
  { slot, onMismatch, encodedKey }: { slot: string; onMismatch: string; encodedKey: Value | undefined },
): string {
  const rowWrites: string[] = [];
  const tapeWrites: string[] = [];
  let offset = 0;
  const emitChecks = (value: Value, schema: RecordSchema, depth: number): void => {
    if (typeof schema !== 'string')
      return bindParts(loop, value, schema, onMismatch).forEach((part, i) =>
        emitChecks(part, schema.parts[i], depth + 1),
      );
    const name = loop.materialize(value);
    if (schema === 'any')
      return void tapeWrites.push(
        value === encodedKey ? `writeKey(writer, ${name});` : `writer.write(${name}, ${depth});`,
      );
    loop.emit(`if (!(${generateTypeCheck(schema, name)})) ${onMismatch}`);
    rowWrites.push(`rows.set${ACCESSORS[schema]}(rowOffset + ${offset}, ${name}, true);`);
    offset += NUMBER_BYTES[schema];
  };
  for (const [value, schema] of values) emitChecks(value, schema, 0);
  loop.onEnter.push('const { rows, rowCounts, rowsPerBlock, slotBytes, blockBytes } = blocks;');
  loop.emit(`const row = rowCounts[${slot}]++, rowOffset = ${slot} * slotBytes + row * ${offset};`);
  if (tapeWrites.length > 0) loop.emit(`const writer = blocks.getWriter(${slot});`);
  loop.emit([...rowWrites, ...tapeWrites].join('\n'));
  return `row + 1 === rowsPerBlock${tapeWrites.length > 0 ? ' || writer.estimatedBytes > blockBytes' : ''}`;
}
