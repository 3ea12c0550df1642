/** Inlines the function of a `flatMap`. Tokens, and `map` and `filter` on a list, are iterated without an array. */
import type { Expression } from '../../../../src/plan/expression.ts';
import type { LoopWriter } from '../loop-writer.ts';
import {
  getSpanArguments,
  NOT_INLINABLE,
  type Scope,
  type Sequence,
  toSource,
  toVariable,
  type Value,
} from '../values.ts';
import { saveIndex, saveSource, saveValue } from './cross-level.ts';
import { assertAllocatable, emitBody, emitCondition, type InlinedCall } from './emit-call.ts';
import { Inliner, isEmptyArray } from './inliner.ts';
import { createSpan, generateNextStart } from './text-values.ts';

export interface FlatMapOptions {
  /** The variable of the function itself. */
  original: string;
  /** Whether a later step or the sink may stop reading. */
  mayStopEarly: boolean;
  /** Opens a level over any iterable, and returns its current item. */
  iterate: (iterable: string) => Value;
  /** Is called before a level is opened. */
  saveOuter: () => void;
}

/** Returns the current item of the function's result. */
export function emitInlinedFlatMap(
  loop: LoopWriter,
  call: InlinedCall,
  { original, mayStopEarly, iterate, saveOuter }: FlatMapOptions,
): Value {
  const list = emitBody(loop, call, (inliner, body, scope) => evaluateList(loop, inliner, body, scope));
  if (list.kind === 'compound' && !list.fields && list.parts.length === 1)
    return assertAllocatable(list.parts[0]);
  saveOuter();
  if (list.kind === 'tokens') return openListLevel(loop, list)[0];
  if (list.kind !== 'sequence') return iterate(loop.materialize(list));
  // The calls run for one element at a time, so a consumer that stops early would miss a later element's error.
  if (list.isNullable || mayStopEarly) throw NOT_INLINABLE;
  return emitSequence(loop, list, original, call.args[0]);
}

/** A branch that returns `[]` skips the record, so the result of the other one stays virtual. */
function evaluateList(loop: LoopWriter, inliner: Inliner, body: Expression, scope: Scope): Value {
  if (body.kind === 'let')
    return evaluateList(
      loop,
      inliner,
      body.body,
      inliner.bindPattern(body.pattern, inliner.evaluate(body.value, scope), scope),
    );
  if (body.kind !== 'conditional' || ![body.consequent, body.alternate].some(isEmptyArray))
    return inliner.evaluate(body, scope);
  const [negation, other] = isEmptyArray(body.consequent) ? ['', body.alternate] : ['!', body.consequent];
  loop.emit(`if (${negation}${inliner.generateTest(inliner.evaluate(body.test, scope))}) continue;`);
  loop.assertNoDeferredCalls();
  return evaluateList(loop, inliner, other, scope);
}

/** Returns the current element, and for an array its index. */
function openListLevel(loop: LoopWriter, list: Sequence['list']): Value[] {
  if (list.kind === 'variable') {
    const [index, length] = ['0', `${list.source}.length`].map((source) => saveIndex(loop, source));
    const items = saveSource(loop, list.source, '[]');
    loop.openLevel(`${index} < ${length}`);
    const itemIndex = loop.bind(`${index}++`);
    return [loop.bindVariable(`${items}[${itemIndex}]`), toVariable(itemIndex)];
  }
  const { text, splitter, converter } = list;
  const [position, end] = [saveIndex(loop, text.start, '1'), saveIndex(loop, text.end)];
  loop.openLevel(`${position} <= ${end}`);
  const rest = { ...text, start: loop.bind(position), end };
  const token = createSpan(
    loop,
    text.buffer,
    rest.start,
    loop.bind(`${splitter}.findTokenEnd(${getSpanArguments(rest)})`),
  );
  loop.emit(`${position} = ${generateNextStart(splitter, rest, token.end)};`);
  return [converter ? new Inliner(loop, undefined).call(converter.fn, [token], new Map()) : token];
}

/** The entries of `scope` whose names occur in `fn`. */
function getOuterVariables({ fn, scope }: Sequence['calls'][number]): [string, Value][] {
  const json = JSON.stringify(fn);
  return [...scope].filter(([name]) => json.includes(`"name":"${name}"`));
}

/** If a callback throws, the loop calls `original` with `argument`, which throws the error with its location. */
function emitSequence(loop: LoopWriter, { list, calls }: Sequence, original: string, argument: Value): Value {
  const outerValues = new Set(calls.flatMap(getOuterVariables).map(([, value]) => value));
  // An array or object that a callback reads is allocated once: it keeps its identity, and a text is split once.
  const restorers = [...outerValues].map((value) => {
    const isObject = value.kind === 'compound' || value.kind === 'tokens';
    return [value, saveValue(loop, isObject ? loop.bindVariable(toSource(value)) : value)] as const;
  });
  const restoreArgument = saveValue(loop, argument);
  let args = openListLevel(loop, list);
  const restored = new Map(restorers.map(([value, restore]) => [value, restore()]));
  const originalCall = `${original}(${toSource(restoreArgument())})`;
  const inliner = new Inliner(loop, undefined);
  loop.emit('try {');
  for (const call of calls) {
    const { method, fn } = call;
    loop.deferredCalls.delete(call);
    if (fn.parameters.length > args.length) throw NOT_INLINABLE;
    const visible = new Map(getOuterVariables(call).map(([name, value]) => [name, restored.get(value)!]));
    const scope = inliner.bindParameters(fn, args, visible);
    if (method === 'filter') emitCondition(loop, inliner, fn.body, scope);
    args =
      method === 'filter' ? [args[0]] : args.with(0, assertAllocatable(inliner.evaluate(fn.body, scope)));
  }
  loop.emit(`} catch (error) { step = ${loop.stepIndex}; ${originalCall}; throw error; }`);
  return args[0];
}
