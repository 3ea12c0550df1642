/** Translates a function to an `Expression`. It covers declarations, `if` and `return`, and no loop or assignment. */
import type { AnyNode, Function as FunctionNode, Statement, VariableDeclarator } from 'acorn';
import { getMemberPath, getStringValue } from '../../closure/syntax.ts';
import {
  type BindingPattern,
  type Expression,
  type FunctionExpression,
  INLINABLE_GLOBALS,
} from '../../plan/expression.ts';

/** Each `if` repeats the statements that follow it, so the result can be much larger than the source. */
const MAX_NODE_COUNT = 400;
const UNDEFINED: Expression = { kind: 'global', path: 'undefined' };
const UNSUPPORTED = new Error('The function uses syntax that has no Expression.');

export interface LoweredFunction {
  expression: FunctionExpression;
  /** The names that it reads and does not declare, other than `globalNames`. */
  freeNames: Set<string>;
  /** The names that it assumes to be globals. */
  globalNames: Set<string>;
  methodNames: Set<string>;
  /** Whether it has a regular expression with the flag `g` or `y`. */
  hasStatefulRegExp: boolean;
}

/** Returns `undefined` if `fn` uses other syntax. */
export function lowerFunction(fn: AnyNode): LoweredFunction | undefined {
  const lowering = new Lowering();
  try {
    const expression = lowering.lowerExpression(fn, []);
    const { freeNames, globalNames, methodNames, hasStatefulRegExp, declaredNames } = lowering;
    // Such a name is read before its declaration, or outside the block of its `var`.
    const isScopingLexical = declaredNames.isDisjointFrom(freeNames.union(globalNames));
    return expression.kind === 'function' && isScopingLexical
      ? { expression, freeNames, globalNames, methodNames, hasStatefulRegExp }
      : undefined;
  } catch (error) {
    if (error !== UNSUPPORTED) throw error;
    return undefined;
  }
}

function assertSupported(condition: unknown): asserts condition {
  if (!condition) throw UNSUPPORTED;
}

/** The field names of an object literal or pattern, if they are distinct and in the order in which it has them. */
function getFields(properties: AnyNode[]): { fields: string[]; nodes: AnyNode[] } {
  const entries = properties.map((property) => {
    assertSupported(property.type === 'Property' && !property.computed);
    const { key, value } = property;
    const field = key.type === 'Identifier' ? key.name : getStringValue(key);
    assertSupported(field && !/^(\d|__proto__$)/.test(field));
    return { field, value };
  });
  const fields = entries.map(({ field }) => field);
  assertSupported(new Set(fields).size === fields.length);
  return { fields, nodes: entries.map(({ value }) => value) };
}

/** In each method, `scope` lists the local names that are visible. */
class Lowering {
  readonly freeNames = new Set<string>();
  readonly globalNames = new Set<string>();
  readonly methodNames = new Set<string>();
  readonly declaredNames = new Set<string>();
  hasStatefulRegExp = false;
  #nodeCount = 0;

  lowerExpression(node: AnyNode | null, scope: string[]): Expression {
    assertSupported(node && ++this.#nodeCount < MAX_NODE_COUNT);
    const lower = (child: AnyNode | null): Expression => this.lowerExpression(child, scope);
    const lowerOperation = (parts: string[], operands: AnyNode[]): Expression => ({
      kind: 'operation',
      parts,
      operands: operands.map(lower),
    });
    const path = this.#getGlobalPath(node, scope);
    if (path) return { kind: 'global', path };
    switch (node.type) {
      case 'Literal': {
        this.hasStatefulRegExp ||= /[gy]/.test(node.regex?.flags ?? '');
        if (node.regex) return { kind: 'regExp', source: node.regex.pattern, flags: node.regex.flags };
        const isJson = typeof node.value === 'string' || Number.isFinite(node.value);
        return { kind: 'literal', source: node.raw!, value: isJson ? (node.value as string) : undefined };
      }
      case 'TemplateLiteral': {
        const texts = node.quasis.map(({ value }) => value.cooked!);
        if (texts.length === 1) return { kind: 'literal', source: JSON.stringify(texts[0]), value: texts[0] };
        const parts = node.quasis.map(
          ({ value, tail }, index) => `${index > 0 ? '}' : '`'}${value.raw}${tail ? '`' : '${'}`,
        );
        return lowerOperation(parts, node.expressions);
      }
      case 'Identifier':
        if (!scope.includes(node.name)) this.freeNames.add(node.name);
        return { kind: 'variable', name: node.name };
      case 'ArrayExpression':
        return { kind: 'array', elements: node.elements.map(lower) };
      case 'ObjectExpression': {
        const { fields, nodes } = getFields(node.properties);
        return { kind: 'object', fields, elements: nodes.map(lower) };
      }
      case 'MemberExpression': {
        const { object, property, computed } = node;
        if (computed) return { kind: 'member', object: lower(object), property: lower(property) };
        assertSupported(property.type === 'Identifier');
        const { name } = property;
        return {
          kind: 'member',
          object: lower(object),
          property: { kind: 'literal', source: `'${name}'`, value: name },
        };
      }
      case 'CallExpression': {
        const [callee, args] = [lower(node.callee), node.arguments.map(lower)];
        if (callee.kind === 'global') return { kind: 'call', path: callee.path, args };
        if (callee.kind === 'variable') return { kind: 'helperCall', name: callee.name, args };
        assertSupported(callee.kind === 'member' && callee.property.kind === 'literal');
        const name = String(callee.property.value);
        assertSupported(/^[a-z]+$/i.test(name));
        this.methodNames.add(name);
        return { kind: 'method', receiver: callee.object, name, args };
      }
      case 'NewExpression':
        assertSupported(this.#getGlobalPath(node.callee, scope) === 'Date');
        return { kind: 'call', path: 'new Date', args: node.arguments.map(lower) };
      case 'UnaryExpression':
        assertSupported(node.operator !== 'delete');
        return lowerOperation([`${node.operator} `, ''], [node.argument]);
      case 'BinaryExpression':
        return lowerOperation(['', ` ${node.operator} `, ''], [node.left, node.right]);
      case 'LogicalExpression':
        return { kind: 'logical', operator: node.operator, left: lower(node.left), right: lower(node.right) };
      case 'ConditionalExpression': {
        const [test, consequent, alternate] = [node.test, node.consequent, node.alternate].map(lower);
        return { kind: 'conditional', test, consequent, alternate };
      }
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
        return this.#lowerFunction(node, scope);
      default:
        throw UNSUPPORTED;
    }
  }

  #getGlobalPath(node: AnyNode, scope: string[]): string | undefined {
    const path = getMemberPath(node) ?? [];
    const [name] = path;
    if (!INLINABLE_GLOBALS.includes(name) || scope.includes(name)) return undefined;
    assertSupported(path.length <= 2 && path.every((part) => /^[a-z]\w*$/i.test(part)));
    // A bailout would draw a second number, which biases the result.
    assertSupported(path[1] !== 'random');
    this.globalNames.add(name);
    return path.join('.');
  }

  #lowerFunction({ id, params, body, async, generator }: FunctionNode, outerScope: string[]): Expression {
    assertSupported(!async && !generator);
    if (id) this.declaredNames.add(id.name);
    const scope = [...outerScope];
    const parameters = params.map((parameter) => this.#lowerPattern(parameter, scope));
    return {
      kind: 'function',
      parameters,
      body:
        body.type === 'BlockStatement'
          ? this.#lowerStatements(body.body, scope, () => UNDEFINED)
          : this.lowerExpression(body, scope),
    };
  }

  /** Appends its names to `scope`. Only a parameter `mayShadow`, since a `let` stays bound after its block. */
  #lowerPattern(node: AnyNode, scope: string[], mayShadow = true): BindingPattern {
    const lowerPart = (part: AnyNode | null): BindingPattern | null =>
      part && this.#lowerPattern(part, scope, mayShadow);
    if (node.type === 'ArrayPattern') return { parts: node.elements.map(lowerPart) };
    if (node.type === 'ObjectPattern' && node.properties.length > 0) {
      const { fields, nodes } = getFields(node.properties);
      return { parts: nodes.map(lowerPart), fields };
    }
    assertSupported(node.type === 'Identifier' && (mayShadow || !scope.includes(node.name)));
    this.declaredNames.add(node.name);
    scope.push(node.name);
    return node.name;
  }

  /** `lowerRest` gives the function's result if the statements do not return. */
  #lowerStatements(
    [statement, ...rest]: (Statement | VariableDeclarator | null | undefined)[],
    scope: string[],
    lowerRest: () => Expression,
  ): Expression {
    if (!statement) return lowerRest();
    const lowerNext = (): Expression => this.#lowerStatements(rest, scope, lowerRest);
    switch (statement.type) {
      case 'ReturnStatement':
        return statement.argument ? this.lowerExpression(statement.argument, scope) : UNDEFINED;
      case 'BlockStatement':
        return this.#lowerStatements(statement.body, scope, lowerNext);
      case 'IfStatement': {
        const test = this.lowerExpression(statement.test, scope);
        const [consequent, alternate] = [statement.consequent, statement.alternate].map((branch) =>
          this.#lowerStatements([branch], scope, lowerNext),
        );
        return { kind: 'conditional', test, consequent, alternate };
      }
      case 'VariableDeclaration':
        assertSupported(!statement.kind.endsWith('using'));
        return this.#lowerStatements([...statement.declarations, ...rest], scope, lowerRest);
      case 'VariableDeclarator': {
        const value = this.lowerExpression(statement.init ?? null, scope);
        const innerScope = [...scope];
        const pattern = this.#lowerPattern(statement.id, innerScope, false);
        return { kind: 'let', pattern, value, body: this.#lowerStatements(rest, innerScope, lowerRest) };
      }
      default:
        throw UNSUPPORTED;
    }
  }
}
