/** Emits a user function's body in place of a call. If that code throws or a guard fails, it jumps to a bailout. */
import type { Expression, FunctionExpression } from '../../../../src/plan/expression.ts';
import type { InlinableFunction } from '../../loop-step.ts';
import type { LoopWriter } from '../loop-writer.ts';
import { getLeaves, NOT_INLINABLE, type Scope, type Value, type Variable } from '../values.ts';
import { Inliner } from './inliner.ts';

/** A captured string up to this length may be a separator, so a loop is compiled for its value. */
const MAX_SEPARATOR_LENGTH = 2;

/** The value of a captured variable, if a loop is compiled for it. */
function getCompiledValue(value: unknown): string | RegExp | undefined {
  const isSeparator = typeof value === 'string' && value.length <= MAX_SEPARATOR_LENGTH;
  const isPlainRegExp = value instanceof RegExp && Reflect.ownKeys(value).length === 1;
  return isSeparator || isPlainRegExp ? value : undefined;
}

/** Differs between two functions with the same source if their inlined code differs. */
export function getInlineCacheKey(fn: InlinableFunction | undefined): string {
  if (!fn) return '';
  const keys = fn.variables.entries().map(([name, value]) => {
    const helper = fn.helpers?.get(name);
    return [
      name,
      helper ? helper.expressionJson + getInlineCacheKey(helper) : getCompiledValue(value)?.toString(),
    ];
  });
  return JSON.stringify([...keys]);
}

/** `path` is an expression of `steps` and `sink` for the function. */
function bindVariables(
  loop: LoopWriter,
  { expressionJson, variables, helpers }: InlinableFunction,
  path: string,
): Required<Variable>['helper'] {
  const scope = new Map<string, Value>();
  for (const [name, value] of variables) {
    const [helper, access] = [helpers?.get(name), `get(${JSON.stringify(name)})`];
    scope.set(name, {
      kind: 'variable',
      source: loop.declareConstant(`${path}.variables.${access}`),
      constant: getCompiledValue(value),
      isInvariant: true,
      helper: helper && bindVariables(loop, helper, `${path}.helpers.${access}`),
    });
  }
  return { fn: JSON.parse(expressionJson) as FunctionExpression, scope };
}

export interface InlinedCall {
  fn: InlinableFunction;
  /** An expression of `steps` and `sink` for `fn`. */
  path: string;
  args: Value[];
  bailout: string;
}

/** Binds the function's variables and parameters, and returns the result of `evaluate` for its body. */
export function emitBody<Result>(
  loop: LoopWriter,
  { fn, path, args, bailout }: InlinedCall,
  evaluate: (inliner: Inliner, body: Expression, scope: Scope) => Result,
): Result {
  const { fn: expression, scope: captured } = bindVariables(loop, fn, path);
  const inliner = new Inliner(loop, bailout);
  loop.emit('try {');
  const result = evaluate(inliner, expression.body, inliner.bindParameters(expression, args, captured));
  loop.emit(`} catch ${bailout}`);
  return result;
}

export function assertAllocatable(value: Value): Value {
  if (getLeaves(value).some(({ kind }) => kind === 'sequence')) throw NOT_INLINABLE;
  return value;
}

export function emitInlinedCall(loop: LoopWriter, call: InlinedCall): Value {
  return emitBody(loop, call, (inliner, body, scope) => assertAllocatable(inliner.evaluate(body, scope)));
}

export function emitInlinedFilter(loop: LoopWriter, call: InlinedCall): void {
  emitBody(loop, call, (inliner, body, scope) => emitCondition(loop, inliner, body, scope));
}

/** Skips the record unless `test` is truthy. */
export function emitCondition(loop: LoopWriter, inliner: Inliner, test: Expression, scope: Scope): void {
  if (test.kind !== 'logical' || test.operator !== '&&')
    return loop.emit(`if (!${inliner.generateTest(inliner.evaluate(test, scope))}) continue;`);
  for (const operand of [test.left, test.right]) emitCondition(loop, inliner, operand, scope);
}
