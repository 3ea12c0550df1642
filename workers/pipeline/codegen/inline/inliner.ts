/**
 * Evaluates a user function's `Expression` on the code generator's values, and emits the operations that remain.
 * Arrays, objects and substrings stay virtual until an operation needs them.
 */
import {
  type BindingPattern,
  type Expression,
  type FunctionExpression,
  wrapGlobalFunction,
} from '../../../../src/plan/expression.ts';
import type { LoopWriter } from '../loop-writer.ts';
import {
  getSpanArguments,
  NOT_INLINABLE,
  type Scope,
  type Sequence,
  type Tokens,
  toSource,
  toVariable,
  type Value,
} from '../values.ts';
import { emitNumberParse, emitSpanMethod, emitSplit, generateEquality } from './text-values.ts';

/** Each token up to an index has its own code. */
const MAX_TOKEN_INDEX = 32;
const NUMBER_PARSER = /^(Number|(Number\.)?parse(Float|Int))$/;
/** The global functions that ignore the index that `map` and `filter` pass. */
const UNARY_GLOBAL = /^(Number|Boolean|(Number\.)?parseFloat)$/;
const IS_TRUTHY = wrapGlobalFunction('Boolean');

type ExpressionOf<Kind> = Extract<Expression, { kind: Kind }>;

export const isEmptyArray = (expression: Expression): boolean =>
  expression.kind === 'array' && expression.elements.length === 0;

/** If a function cannot throw for a string, its body as JavaScript with the parameter `text`, such as `+text.trim()`. */
function getConverterSource({ parameters, body }: FunctionExpression): string | undefined {
  if (body.kind === 'variable')
    return parameters.length === 1 && body.name === parameters[0] ? 'text' : undefined;
  const wrap = (prefix: string, operand: Expression, suffix = ''): string | undefined => {
    const source = getConverterSource({ kind: 'function', parameters, body: operand });
    // Only a string may be converted further.
    return source?.startsWith('text') ? prefix + source + suffix : undefined;
  };
  if (body.kind === 'call' && NUMBER_PARSER.test(body.path) && body.args.length === 1)
    return wrap(`${body.path}(`, body.args[0], ')');
  if (body.kind === 'operation' && body.parts[0] === '+ ') return wrap('+', body.operands[0]);
  const isTrim = body.kind === 'method' && body.name === 'trim' && body.args.length === 0;
  return isTrim ? wrap('', body.receiver, '.trim()') : undefined;
}

export class Inliner {
  readonly #loop: LoopWriter;
  readonly #bailout: string | undefined;

  /** `bailout` is a jump to the function itself, for input that the inlined code does not handle. */
  constructor(loop: LoopWriter, bailout: string | undefined) {
    this.#loop = loop;
    this.#bailout = bailout;
  }

  /** Returns `scope` with the function's parameters bound to `args`. */
  bindParameters({ parameters }: FunctionExpression, args: Value[], scope: Scope): Scope {
    return parameters.reduce<Scope>(
      (bound, pattern, index) => this.bindPattern(pattern, args[index] ?? toVariable('undefined'), bound),
      scope,
    );
  }

  call(fn: FunctionExpression, args: Value[], scope: Scope): Value {
    return this.evaluate(fn.body, this.bindParameters(fn, args, scope));
  }

  bindPattern(pattern: BindingPattern, value: Value, scope: Scope): Scope {
    if (typeof pattern === 'string') return new Map(scope).set(pattern, value);
    const { parts, fields } = pattern;
    const source = fields ? value : this.#requireArray(value);
    return parts.reduce<Scope>((bound, part, index) => {
      const key = fields?.[index] ?? index;
      const property = { ...toVariable(JSON.stringify(key)), constant: key };
      return part === null ? bound : this.bindPattern(part, this.#readMember(source, property), bound);
    }, scope);
  }

  /** An expression that has the truthiness of `value`. */
  generateTest(value: Value): string {
    return value.kind === 'span' ? `(${value.end} > ${value.start})` : toSource(value);
  }

  evaluate(expression: Expression, scope: Scope): Value {
    const loop = this.#loop;
    const evaluate = (operand: Expression): Value => this.evaluate(operand, scope);
    switch (expression.kind) {
      case 'literal':
        return {
          kind: 'variable',
          source: `(${expression.source})`,
          constant: expression.value,
          isInvariant: true,
        };
      case 'regExp': {
        const { source, flags } = expression;
        return {
          ...toVariable(loop.createMemoizer()(`/${source}/${flags}`)),
          constant: new RegExp(source, flags),
        };
      }
      case 'variable':
        return scope.get(expression.name)!;
      case 'global':
        return { ...toVariable(expression.path), isInvariant: true };
      case 'array':
        return loop.createCompound(expression.elements.map(evaluate));
      case 'object':
        return loop.createCompound(expression.elements.map(evaluate), expression.fields);
      case 'member':
        return this.#readMember(evaluate(expression.object), evaluate(expression.property));
      case 'call':
        return this.#callGlobal(expression.path, expression.args.map(evaluate));
      case 'helperCall': {
        const callee = scope.get(expression.name)!;
        if (callee.kind !== 'variable' || !callee.helper) throw NOT_INLINABLE;
        return this.call(callee.helper.fn, expression.args.map(evaluate), callee.helper.scope);
      }
      case 'method':
        return this.#callMethod(expression, scope);
      case 'operation':
        return this.#applyOperator(expression.parts, expression.operands.map(evaluate));
      case 'logical':
        return this.#evaluateLogical(expression, scope);
      case 'conditional': {
        const result = loop.declareVariable();
        loop.emit(`if (${this.generateTest(evaluate(expression.test))}) {`);
        loop.emit(`${result} = ${toSource(evaluate(expression.consequent))}; } else {`);
        loop.emit(`${result} = ${toSource(evaluate(expression.alternate))}; }`);
        return toVariable(result);
      }
      case 'let':
        return this.evaluate(
          expression.body,
          this.bindPattern(expression.pattern, evaluate(expression.value), scope),
        );
      case 'function':
        throw NOT_INLINABLE;
    }
  }

  convertTokens(tokens: Tokens, converter: Tokens['converter']): Tokens {
    if (!converter) return tokens;
    const getElement = (index: number): Value => this.call(converter.fn, [tokens.getSpan(index)], new Map());
    return { ...tokens, converter, getElement, memoize: this.#loop.createMemoizer() };
  }

  readonly #getBailout = (): string => {
    if (!this.#bailout) throw NOT_INLINABLE;
    return this.#bailout;
  };

  /** Returns `value` as one whose elements can be read by index. */
  #requireArray(value: Value): Value {
    if (value.kind === 'tokens' || (value.kind === 'compound' && !value.fields)) return value;
    const array = this.#loop.materialize(value);
    this.#loop.emit(`if (${array}?.constructor !== Array) ${this.#getBailout()}`);
    return toVariable(array);
  }

  #readMember(object: Value, property: Value): Value {
    const loop = this.#loop;
    const key = property.kind === 'variable' ? property.constant : undefined;
    if (object.kind === 'compound') {
      const index = object.fields ? object.fields.indexOf(key as string) : key;
      if (typeof index === 'number' && index in object.parts) return object.parts[index];
    } else if (object.kind === 'span' && key === 'length') {
      return loop.bindVariable(`${object.end} - ${object.start}`);
    } else if (object.kind === 'tokens' && key === 'length') {
      return loop.bindVariable(`${object.splitter}.countTokens(${getSpanArguments(object.text)})`);
    } else if (
      object.kind === 'tokens' &&
      typeof key === 'number' &&
      Number.isInteger(key) &&
      key <= MAX_TOKEN_INDEX
    ) {
      loop.emit(`if (${object.getSpan(key).start} > ${object.text.end}) ${this.#getBailout()}`);
      return object.getElement(key);
    }
    return loop.bindVariable(`${toSource(object)}[${toSource(property)}]`);
  }

  #callGlobal(path: string, args: Value[]): Value {
    const [first, radix] = args;
    if (first && path === 'Boolean') return this.#loop.bindVariable(`!!${this.generateTest(first)}`);
    const isDecimal = !radix || (args.length === 2 && radix.kind === 'variable' && radix.constant === 10);
    if (first?.kind === 'span' && NUMBER_PARSER.test(path) && isDecimal)
      return emitNumberParse(this.#loop, first, path, ...(radix ? ['10'] : []));
    return this.#loop.bindVariable(`${path}(${args.map((argument) => toSource(argument)).join()})`);
  }

  #applyOperator(parts: string[], operands: Value[]): Value {
    const loop = this.#loop;
    const operator = parts.join('_');
    const [left, right] = operands;
    if (operator === '! _') return loop.bindVariable(`!${this.generateTest(left)}`);
    if (operator === '+ _' && left.kind === 'span') return emitNumberParse(loop, left, '+');
    const [span, other] = left.kind === 'span' ? [left, right] : [right, left];
    const isWithString = other?.kind === 'variable' && typeof other.constant === 'string';
    if (span?.kind === 'span' && (isWithString ? /^_ [=!]==? _$/ : /^_ [=!]== _$/).test(operator))
      return loop.bindVariable(
        `${operator.includes('!') ? '!' : ''}(${generateEquality(span, loop.materialize(other))})`,
      );

    const names = operands.map((operand) => loop.materialize(operand));
    return loop.bindVariable(parts.map((part, index) => part + (names[index] ?? '')).join(''));
  }

  #evaluateLogical({ operator, left, right }: ExpressionOf<'logical'>, scope: Scope): Value {
    const loop = this.#loop;
    const leftValue = this.evaluate(left, scope);
    if (leftValue.kind === 'sequence' && leftValue.isNullable && operator !== '&&' && isEmptyArray(right))
      return { ...leftValue, isNullable: false };
    const result = loop.bind(toSource(leftValue));
    const tests = { '&&': result, '||': `!${result}`, '??': `${result} === null || ${result} === undefined` };
    loop.emit(`if (${tests[operator]}) {`);
    loop.emit(`${result} = ${toSource(this.evaluate(right, scope))}; }`);
    return toVariable(result);
  }

  #callMethod(call: ExpressionOf<'method'>, scope: Scope): Value {
    const loop = this.#loop;
    const {
      name,
      args: [first],
    } = call;
    const receiver = this.evaluate(call.receiver, scope);
    if ((name === 'map' || name === 'filter') && call.args.length === 1) {
      const fn =
        first.kind === 'global' && UNARY_GLOBAL.test(first.path) ? wrapGlobalFunction(first.path) : first;
      const named = fn.kind === 'variable' ? scope.get(fn.name) : undefined;
      const callback = fn.kind === 'function' ? { fn, scope } : named?.kind === 'variable' && named.helper;
      if (callback) return this.#appendCall(receiver, { method: name, ...callback });
    }
    const args = call.args.map((argument) => this.evaluate(argument, scope));
    const isMatch = name === 'match' && first?.kind === 'regExp';
    if ((name === 'split' || isMatch) && args.length === 1) {
      const tokens = emitSplit(loop, receiver, args[0], { isMatch, getBailout: this.#getBailout });
      const calls = [{ method: 'filter', fn: IS_TRUTHY, scope }];
      if (tokens) return isMatch ? { kind: 'sequence', list: tokens, calls, isNullable: true } : tokens;
    }
    return (
      (receiver.kind === 'span' && emitSpanMethod(loop, receiver, name, args, this.#bailout)) ||
      loop.bindVariable(`${toSource(receiver)}.${name}(${args.map((argument) => toSource(argument)).join()})`)
    );
  }

  #appendCall(receiver: Value, call: Sequence['calls'][number]): Sequence | Tokens {
    const loop = this.#loop;
    if (receiver.kind === 'tokens') {
      const source = call.method === 'map' && !receiver.converter && getConverterSource(call.fn);
      if (source) return this.convertTokens(receiver, { fn: call.fn, source: `(text) => ${source}` });
    }
    loop.deferredCalls.add(call);
    if (receiver.kind === 'sequence' && !receiver.isNullable)
      return { ...receiver, calls: [...receiver.calls, call] };
    if (receiver.kind === 'tokens') return { kind: 'sequence', list: receiver, calls: [call] };
    const list = loop.materialize(receiver);
    loop.emit(`if (${list}?.constructor !== Array || ${list}.includes(undefined)) ${this.#getBailout()}`);
    return { kind: 'sequence', list: toVariable(list), calls: [call] };
  }
}
