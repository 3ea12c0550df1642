/** Emits one step of a pipeline. A function that is not inlined gets its own call site, so the JIT may inline it. */
import { type FunctionStep, type HashedRelation, isSharedAfter, type LoopStep } from '../loop-step.ts';
import { emitKeyIndex, generateDirectKeyCheck } from './emit-key.ts';
import { saveIndex, saveValue } from './inline/cross-level.ts';
import { emitInlinedCall, emitInlinedFilter, type InlinedCall } from './inline/emit-call.ts';
import { emitInlinedFlatMap } from './inline/emit-flat-map.ts';
import { LoopStatus, type LoopWriter } from './loop-writer.ts';
import { toSource, toVariable, type Value } from './values.ts';

const ONE_TO_ONE_OPS: LoopStep['op'][] = [
  'map',
  'mapValues',
  'keyBy',
  'keyByKey',
  'keys',
  'values',
  'pairs',
  'trace',
];

export interface StepOptions {
  /** Whether a step or the sink may stop reading records. */
  mayStopEarly: boolean;
  /** Whether any trace step of the loop is previewing. */
  isPreviewing: boolean;
}

export function emitStep(loop: LoopWriter, step: LoopStep, options: StepOptions): void {
  emitOperation(loop, step, options);
  loop.isShared = isSharedAfter(loop.isShared, step);
  if (!ONE_TO_ONE_OPS.includes(step.op)) loop.recordCount = undefined;
}

function emitOperation(loop: LoopWriter, step: LoopStep, { mayStopEarly, isPreviewing }: StepOptions): void {
  const operand = loop.declareConstant(`steps[${loop.stepIndex}].operand`);
  loop.emit(`step = ${loop.stepIndex};`);
  switch (step.op) {
    case 'pairs':
      return void loop.bindPair();
    case 'keys':
    case 'values':
      loop.current = loop.bindPair()[step.op === 'keys' ? 0 : 1];
      return;
    case 'trace':
      return emitTrace(loop, operand, step.operand.isPreviewing, !isPreviewing);
    case 'limit': {
      // A level of one record, so that the limit is checked after the sink has received that record.
      const [restoreRecord, isPending] = [saveValue(loop, loop.current), saveIndex(loop, '1')];
      loop.openLevel(
        `${isPending} === 1`,
        `if (${operand}.remainingCount === 0) { status = ${LoopStatus.Done}; break loop; }`,
      );
      loop.emit(`${isPending} = 0; ${operand}.remainingCount--;`);
      loop.current = restoreRecord();
      return;
    }
    case 'join':
    case 'joinSwapped': {
      const buildValue = emitProbe(loop, step.operand);
      const [key, value] = loop.bindPair();
      loop.current = loop.createCompound([
        key,
        loop.createCompound(step.op === 'join' ? [value, buildValue] : [buildValue, value]),
      ]);
      return;
    }
    default:
      return emitFunctionStep(loop, step, operand, mayStopEarly);
  }
}

/** Gives a function that may mutate its argument a copy of what is shared, and allocates that argument in `current`. */
function prepareMutableInput(loop: LoopWriter, partIndex: number | undefined): void {
  if (loop.isShared) loop.current = loop.bindSnapshot(loop.current);
  if (partIndex === undefined) return void (loop.current = toVariable(loop.materialize(loop.current, true)));
  const parts = loop.bindPair();
  // The key may be a part of the value, as after `keyBy`.
  const key = partIndex === 1 && !loop.isShared ? loop.bindSnapshot(parts[0]) : parts[0];
  loop.current = loop.createCompound(
    [key, parts[1]].with(partIndex, toVariable(loop.materialize(parts[partIndex]))),
  );
}

function emitFunctionStep(
  loop: LoopWriter,
  step: FunctionStep,
  operand: string,
  mayStopEarly: boolean,
): void {
  const { op, inlinable } = step;
  const partIndex = ({ keyByKey: 0, mapValues: 1, flatMapValues: 1 } as Record<string, number | undefined>)[
    op
  ];
  if (partIndex !== undefined) loop.bindPair();
  if (step.effects?.mayMutateInput) prepareMutableInput(loop, partIndex);
  const argument = partIndex === undefined ? loop.current : loop.bindPair()[partIndex];
  const inlinedCall: InlinedCall | undefined = inlinable && {
    fn: inlinable,
    path: `steps[${loop.stepIndex}].inlinable`,
    args: [argument],
    bailout: loop.createBailout(),
  };
  const emitCall = (): Value =>
    inlinedCall
      ? emitInlinedCall(loop, inlinedCall)
      : loop.bindVariable(`${operand}(${toSource(argument, partIndex === undefined)})`);
  switch (op) {
    case 'map':
      loop.current = emitCall();
      return;
    case 'filter':
      return inlinedCall
        ? emitInlinedFilter(loop, inlinedCall)
        : loop.emit(`if (!${toSource(emitCall())}) continue;`);
    case 'foreach':
      emitCall();
      return loop.emit('continue;');
    case 'keyBy':
    case 'keyByKey':
      loop.current = loop.createCompound([emitCall(), loop.current]);
      return;
    case 'mapValues':
      loop.current = loop.createCompound([loop.bindPair()[0], emitCall()]);
      return;
    default: {
      let getKey = (): Value => loop.bindPair()[0];
      const saveOuter = (): void => {
        if (op === 'flatMapValues') getKey = saveValue(loop, getKey());
      };
      const iterate = (iterable: string): Value => emitIteration(loop, iterable);
      let item: Value;
      if (inlinedCall)
        item = emitInlinedFlatMap(loop, inlinedCall, { original: operand, mayStopEarly, iterate, saveOuter });
      else {
        const iterable = toSource(emitCall());
        saveOuter();
        item = iterate(iterable);
      }
      loop.current = op === 'flatMapValues' ? loop.createCompound([getKey(), item]) : item;
    }
  }
}

/** Opens a level over `iterable`, and returns its current item. Only an array is read by index. */
function emitIteration(loop: LoopWriter, iterable: string): Value {
  const [items, index, iterator] = [loop.declareState('[]'), loop.declareIndex(), loop.declareState('null')];
  const single = loop.declareState('[null]', false);
  const step = loop.declareConstant(`steps[${loop.stepIndex}]`);
  loop.emit(`if (Array.isArray(${iterable})) { ${items} = ${iterable}; ${index} = 0; }`);
  loop.emit(`else ${iterator} = getIterator(${iterable}, ${step});`);
  loop.openLevel(
    `${index} < ${items}.length`,
    `if (${iterator} !== null) {
      step = ${loop.stepIndex};
      const next = ${iterator}.next();
      if (next.done) ${iterator} = null;
      else { ${single}[0] = next.value; ${items} = ${single}; ${index} = 0; continue loop; }
    }`,
  );
  return loop.bindVariable(`${items}[${index}++]`);
}

/** A record is allocated for `counter` only while it `isPreviewing`. Steps that keep every record share one count. */
function emitTrace(loop: LoopWriter, counter: string, isPreviewing: boolean, sharesCount: boolean): void {
  const count = `count${loop.stepIndex}`;
  if (isPreviewing)
    loop.emit(
      `if (${counter}.isPreviewing) { ${loop.countFlushes.join(' ')} ${counter}.observe(${toSource(loop.current)}); } else`,
    );
  if (!sharesCount || !loop.recordCount) {
    loop.emit(`${count}++;`);
    loop.onEnter.push(`let ${count} = 0;`);
    loop.recordCount = count;
  }
  loop.onExit.push(`counts[${loop.countFlushes.length}] += ${loop.recordCount};`);
  loop.countFlushes.push(`${counter}.addCount(${count}); ${count} = 0;`);
}

/** Binds each value that the step's relation has for the current pair's key. */
function emitProbe(loop: LoopWriter, { table, isUnique }: HashedRelation): Value {
  const [values, matched, starts, order, noMatchGroup, tableName, directIndex] = [
    'values',
    'matched',
    'starts',
    'order',
    'noMatchGroup',
    'table',
    'table.directIndex',
  ].map((path) => loop.declareConstant(`steps[${loop.stepIndex}].operand.${path}`));
  const [key, value] = loop.bindPair();
  let group: string;
  if (table.lookup === 'direct') {
    const name = loop.materialize(key);
    group = loop.bind(`${generateDirectKeyCheck(name)} ? ${directIndex}[${name} | 0] - 1 : -1`);
  } else {
    loop.decodeKeys(value);
    group = emitKeyIndex(loop, tableName, key);
  }
  loop.emit(`if (${group} < 0 && (${group} = ${noMatchGroup}) < 0) continue;`);
  loop.emit(`${matched}[${group}] = 1;`);
  if (isUnique) return loop.bindVariable(`${values}[${group}]`);

  const [index, end] = [saveIndex(loop, `${starts}[${group}]`), saveIndex(loop, `${starts}[${group} + 1]`)];
  const restorePair = saveValue(loop, loop.current);
  loop.openLevel(`${index} < ${end}`);
  loop.current = restorePair();
  return loop.bindVariable(`${values}[${order}[${index}++]]`);
}
