/**
 * Emits the end of a loop, which passes each record to the sink.
 *
 * A rare case exits the loop and calls a method of the sink. If the loop continued after such a call, a JIT would have
 * to reload and check every array for each record.
 */
import { PREVIEW_RECORD_COUNT } from '../../../src/plan/task.ts';
import type { KeyLookup } from '../../keys/key-table.ts';
import type { ScalarType } from '../../memory/record-schema.ts';
import type { InlinableFunction } from '../loop-step.ts';
import { emitKeyEncoding, emitKeyIndex, generateDirectKeyCheck } from './emit-key.ts';
import { bindParts, emitColumnRead, emitRecordWrite, generateTypeCheck } from './emit-schema.ts';
import { emitInlinedCall } from './inline/emit-call.ts';
import type { LoopWriter } from './loop-writer.ts';
import type { SinkSpecialization, SpecializationOf } from './specialization.ts';
import { toSource, toVariable, type Value } from './values.ts';

/** `inlinable` is the function of a fold, or the `merge` of a combine. */
export function emitSink(
  loop: LoopWriter,
  sink: SinkSpecialization,
  { ownsInput, inlinable }: { ownsInput?: boolean; inlinable?: InlinableFunction },
): void {
  loop.emit('step = -1;');
  if (ownsInput && loop.isShared) {
    // The table of a combine copies each new key itself.
    const [key, value] = sink.op === 'combine' ? loop.bindPair() : [undefined, loop.current];
    loop.current = key ? loop.createCompound([key, loop.bindSnapshot(value)]) : loop.bindSnapshot(value);
  }
  switch (sink.op) {
    case 'add':
      return loop.emit(`if (sink.add(${toSource(loop.current, true)})) break loop;`);
    case 'addPair':
      return loop.emit(`if (${generateAddPair(loop)}) break loop;`);
    case 'fold':
      return emitFold(loop, sink, inlinable);
    case 'columns':
      return emitColumnAppend(loop, sink);
    case 'combine':
      return emitCombine(loop, sink, inlinable);
    case 'write':
      return emitBlockWrite(loop, sink);
  }
}

const generateAddPair = (loop: LoopWriter): string =>
  `sink.addPair(${loop
    .bindPair()
    .map((part) => toSource(part))
    .join()})`;

/** Only the pipeline may load text, so a sink's function gets strings. */
function allocateText(loop: LoopWriter, value: Value): Value {
  if (value.kind !== 'compound') return toVariable(loop.materialize(value));
  return { ...value, parts: value.parts.map((part) => allocateText(loop, part)) };
}

/** Returns `sink[method](total, value)`. `store` gives the code by which an exit stores that result. */
function emitAggregation(
  loop: LoopWriter,
  inlinable: InlinableFunction | undefined,
  method: string,
  [total, value]: [Value, Value],
  store: (result: string) => string,
): Value {
  const argumentList = `(${toSource(total)}, ${toSource(value)})`;
  if (!inlinable) return loop.bindVariable(loop.declareConstant(`sink.${method}`) + argumentList);
  const bailout = loop.createExit(store(`(0, sink.${method})${argumentList}`));
  return emitInlinedCall(loop, {
    fn: inlinable,
    path: 'sink.inlinable',
    args: [total, allocateText(loop, value)],
    bailout,
  });
}

/** A total that is known to be a number is not boxed on the heap. */
function emitFold(
  loop: LoopWriter,
  { totalType }: SpecializationOf<'fold'>,
  inlinable?: InlinableFunction,
): void {
  const store = (result: string): string => `sink.total = ${result}; sink.hasTotal = true;`;
  if (totalType === 'empty') return loop.emit(loop.createExit(store(toSource(loop.current))));
  loop.onEnter.push(`let total = ${totalType === 'number' ? '+' : ''}sink.total;`);
  loop.onExit.push('sink.total = total;');
  const next = loop.materialize(
    emitAggregation(loop, inlinable, 'fn', [loop.bindVariable('total'), loop.current], store),
  );
  if (totalType === 'number') loop.emit(`if (typeof ${next} !== 'number') ${loop.createExit(store(next))}`);
  loop.emit(`total = ${next};`);
}

/** Declares `${name}`, its `${name}Items` and its `${name}Capacity`. */
function declareColumn(loop: LoopWriter, name: string, path: string): void {
  loop.onEnter.push(
    `const ${name} = ${path}, ${name}Items = ${name}.items, ${name}Capacity = ${name}Items.length;`,
  );
}

const generateStoreCheck = (name: string, type: ScalarType, index: string, value: string): string =>
  type === 'any' ? 'true' : `${generateTypeCheck(type, value)} && ${index} < ${name}Capacity`;

/** Inlines `sink.table.indexOf`. Unless `lookup` is `hashed`, a key that the direct index cannot take goes to `addPair`. */
function emitKeyLookup(loop: LoopWriter, lookup: KeyLookup): string {
  const [key, value] = loop.bindPair();
  loop.onEnter.push('const { table } = sink;');
  if (lookup === 'hashed') {
    loop.decodeKeys(value);
    return emitKeyIndex(loop, 'table', key);
  }
  const [name, exit] = [loop.materialize(key), loop.createExit(`${generateAddPair(loop)};`)];
  declareColumn(loop, 'direct', 'table.keys');
  loop.onEnter.push(
    `const { directIndex } = table, maxKeyCount = Math.min(directCapacity, table.directCapacity, directIndex.length);`,
  );
  loop.emit(`if (!(${lookup === 'empty' ? 'false' : generateDirectKeyCheck(name)})) ${exit}`);
  const index = loop.bind(`directIndex[${name} | 0] - 1`);
  loop.emit(`if (${index} < 0) {
      if ((${index} = direct.length) >= maxKeyCount || Object.is(${name}, -0)) ${exit}
      directItems[${index}] = ${name};
      directIndex[${name} | 0] = direct.length = ${index} + 1;
    }`);
  return index;
}

function emitColumnAppend(
  loop: LoopWriter,
  { lookup, keyType, valueType }: SpecializationOf<'columns'>,
): void {
  const key = lookup ? emitKeyLookup(loop, lookup) : loop.materialize(loop.bindPair()[0]);
  const value = loop.materialize(loop.bindPair()[1]);
  declareColumn(loop, 'first', 'sink.keys');
  declareColumn(loop, 'second', 'sink.values');
  const fits = [
    generateStoreCheck('first', keyType, 'index', key),
    generateStoreCheck('second', valueType, 'index', value),
  ];
  loop.emit(`const index = second.length;
    if (!(${fits.join(' && ')})) ${loop.createExit(`sink.keys.push(${key}); sink.values.push(${value});`)}
    firstItems[index] = ${key}; secondItems[index] = ${value}; first.length = second.length = index + 1;`);
}

function emitCombine(
  loop: LoopWriter,
  { lookup, combinerType, countsKeys }: SpecializationOf<'combine'>,
  inlinable?: InlinableFunction,
): void {
  const index = emitKeyLookup(loop, lookup);
  const [, value] = loop.bindPair();
  // An exit counts its record too, or a `merge` that always bails out would never reach a size check.
  const store = (result: string): string =>
    `sink.setCombiner(${index}, ${result}); sink.lastCombinerIndex = ${index}; sink.recordsUntilSizeCheck--;`;
  declareColumn(loop, 'combiners', 'sink.combiners');
  loop.onEnter.push('const { create } = sink; let { recordsUntilSizeCheck } = sink;');
  loop.onExit.push('sink.recordsUntilSizeCheck = recordsUntilSizeCheck;');
  if (countsKeys) {
    loop.onEnter.push('const { countdowns } = sink.keyCounter;');
    loop.emit(
      `if (${index} >>> 0 < ${PREVIEW_RECORD_COUNT} && countdowns[${index}] > 0) countdowns[${index}]--;`,
    );
  }
  const emitStore = (combined: Value): void => {
    const exit = loop.createExit(store(toSource(combined)));
    const isTuple = typeof combinerType !== 'string';
    const parts = isTuple ? bindParts(loop, combined, combinerType, exit) : [combined];
    const names = parts.map((part) => loop.materialize(part));
    const offset = isTuple ? loop.bind(`${index} * ${names.length}`) : index;
    for (const name of names)
      loop.emit(
        `if (!(${generateStoreCheck('combiners', isTuple ? 'double' : combinerType, offset, name)})) ${exit}`,
      );
    names.forEach((name, partIndex) => loop.emit(`combinersItems[${offset} + ${partIndex}] = ${name};`));
  };
  if (lookup === 'hashed') loop.emit(`if (${index} < 0) sink.addOverflowValue(${toSource(value)}); else`);
  loop.emit(`{ if (${index} < combiners.length) {`);
  const total = emitColumnRead(loop, 'combinersItems', index, combinerType);
  emitStore(emitAggregation(loop, inlinable, 'merge', [total, value], store));
  loop.emit('} else {');
  emitStore(loop.bindVariable(`create(${toSource(value)})`));
  loop.emit(`combiners.length++; } }
    if (--recordsUntilSizeCheck === 0) ${loop.createExit(`sink.lastCombinerIndex = ${index};`)}`);
}

function emitBlockWrite(
  loop: LoopWriter,
  { keyed, schema, acceptsEncodedKeys }: SpecializationOf<'write'>,
): void {
  const values = keyed ? [...loop.bindPair()] : [loop.current];
  let encodedKey: Value | undefined;
  if (acceptsEncodedKeys) {
    loop.decodeKeys(values[1]);
    const key = emitKeyEncoding(loop, values[0]);
    values[0] = encodedKey = loop.bindVariable(`typeof ${key} === 'number' ? ${key} : tryEncodeKey(${key})`);
  }
  const slot = loop.bind(
    `${loop.declareConstant('sink.assigner')}.getSlot(${keyed ? toSource(values[0]) : ''})`,
  );
  const genericWrite = `sink.write(${slot}, ${values.map((value) => toSource(value)).join()})`;
  if (!schema) return loop.emit(`if (${genericWrite}) break loop;`);

  const schemas = keyed && typeof schema === 'object' ? schema.parts : [schema];
  loop.onEnter.push('const { blocks } = sink;');
  const onMismatch = loop.createExit(`${genericWrite};`);
  const isFull = emitRecordWrite(
    loop,
    values.map((value, i) => [value, schemas[i]]),
    { slot, onMismatch, encodedKey },
  );
  loop.emit(`if (${isFull}) ${loop.createExit(`sink.blocks.sealFullBlock(${slot});`)}`);
}
