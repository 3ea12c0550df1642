/** Emits the first level of a loop, which reads the records of a batch. */
import type { BatchFormat, KeyColumnType } from '../batch.ts';
import { emitColumnRead, emitRecordRead } from './emit-schema.ts';
import { createSpan, declareLineBuffer } from './inline/text-values.ts';
import type { LoopWriter } from './loop-writer.ts';
import type { Value } from './values.ts';

/** A chunk of lines has this many characters for each record of `chunkLength`. */
const CHARACTERS_PER_RECORD = 32;

export function emitSource(loop: LoopWriter, format: BatchFormat): Value {
  if (format.kind === 'lines') return emitLineRead(loop);
  const count = loop.declareBatchValue('batch.count');
  const position = openBatchLevel(loop, count, 'chunkLength');
  loop.onEnter.push(`const chunkStart = ${position};`);
  loop.recordCount = `${position} - chunkStart`;
  const index = loop.bind(`${position}++`);

  const readItem = (array: string, itemIndex: string): string =>
    `${loop.declareBatchValue(array)}[${itemIndex}]`;
  const bindKey = (keyIndex: string, keyType: KeyColumnType): Value =>
    keyType === 'table'
      ? {
          kind: 'encodedKey',
          source: loop.bind(`${loop.declareBatchValue('batch.keys')}.loadKey(${keyIndex})`),
        }
      : loop.bindVariable(readItem('batch.keys', keyIndex));
  switch (format.kind) {
    case 'range': {
      const [next, stride] = [loop.declareState(), loop.declareBatchValue('batch.step')];
      loop.onStart.push(`${next} = batch.start;`);
      const record = loop.bindVariable(next);
      loop.emit(`${next} += ${stride};`);
      return record;
    }
    case 'records':
      return loop.bindVariable(readItem('batch.values', index));
    case 'pairs': {
      const pairIndex = format.hasOrder ? loop.bind(readItem('batch.order', index)) : index;
      return loop.createCompound([
        bindKey(pairIndex, format.keyType),
        emitColumnRead(loop, loop.declareBatchValue('batch.values'), pairIndex, format.valueType),
      ]);
    }
    case 'groups': {
      const groups = format.valueTypes.map((_type, inputIndex) => emitGroup(loop, inputIndex, index));
      return loop.createCompound([
        bindKey(index, format.keyType),
        format.isNested ? loop.createCompound(groups) : groups[0],
      ]);
    }
    case 'cursor': {
      const cursor = loop.declareBatchValue('batch.cursor');
      return loop.createCompound([
        loop.bindVariable(`${cursor}.peekKey()`),
        loop.bindVariable(`${cursor}.readValue()`),
      ]);
    }
    case 'block': {
      const reader = loop.declareBatchValue('batch.reader');
      if (format.schema) return emitRecordRead(loop, format.schema, reader, index);
      if (!format.keyed) return loop.bindVariable(`${reader}.readValue()`);
      const key: Value = { kind: 'encodedKey', source: loop.bind(`readKey(${reader})`) };
      return loop.createCompound([key, loop.bindVariable(`${reader}.readValue()`)]);
    }
  }
}

/** Returns the variable of the position, which runs from 0 to the variable `end`. */
function openBatchLevel(loop: LoopWriter, end: string, chunkLength: string): string {
  const position = loop.declareIndex();
  loop.onStart.push(`${position} = 0;`);
  loop.onEnter.push(`const chunkEnd = Math.min(${position} + ${chunkLength}, ${end}) | 0;`);
  loop.isBatchDone = `${position} >= ${end}`;
  loop.openLevel(`${position} < chunkEnd`);
  return position;
}

/** A loop that needs no bytes finds line breaks in the text. */
function emitLineRead(loop: LoopWriter): Value {
  const findEnd = { text: '' };
  const end = loop.declareVariable();
  const buffer = declareLineBuffer(
    loop,
    () => (findEnd.text = `${end} = ${buffer.name}.findLineEnd(${start});`),
  );
  const limit = loop.declareBatchValue(`${buffer.name}.length + 1`);
  const position = openBatchLevel(loop, limit, `chunkLength * ${CHARACTERS_PER_RECORD}`);
  const start = loop.bind(position);
  // One expression for both cases, since the last line of a batch is too rare to have run before the JIT.
  findEnd.text = `${end} = ${buffer.name}.text.indexOf('\\n', ${start}); ${end} += ${limit} & (${end} >> 31);`;
  loop.emit(findEnd);
  loop.emit(`${position} = ${end} + 1;`);
  return createSpan(loop, buffer, start, end);
}

/** Binds the array of one input's values for the key whose index is in the variable `keyIndex`. */
function emitGroup(loop: LoopWriter, inputIndex: number, keyIndex: string): Value {
  const [starts, values, order] = ['starts', 'values', 'order'].map((name) =>
    loop.declareBatchValue(`batch.inputs[${inputIndex}].${name}`),
  );
  const start = loop.bind(`${starts}[${keyIndex}]`);
  const group = loop.bindVariable(`new Array(${starts}[${keyIndex} + 1] - ${start})`);
  loop.emit(
    `for (let i = 0; i < ${group.source}.length; i++) ${group.source}[i] = ${values}[${order}[${start} + i]];`,
  );
  return group;
}
