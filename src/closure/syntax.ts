import { type AnyNode, type ExpressionStatement, type Options, parse, type Program } from 'acorn';
import { analyze, type ScopeManager } from 'eslint-scope';

/** Parses strict code, with the ranges that `analyzeScopes` needs. */
export function parseModule(source: string, options?: Partial<Options>): Program {
  return parse(source, { ecmaVersion: 'latest', sourceType: 'module', ranges: true, ...options });
}

/** Parses a function outside of its class, where it may still use `super` and private names. */
export const parseFunctionModule = (source: string): Program =>
  parseModule(source, { allowSuperOutsideMethod: true, checkPrivateFields: false });

export const parseExpression = (source: string): AnyNode =>
  (parseFunctionModule(source).body[0] as ExpressionStatement).expression;

export function analyzeScopes(program: Program): ScopeManager {
  return analyze(program as never, { ecmaVersion: 2026, sourceType: 'module', ignoreEval: true });
}

/** The text of a string literal, which a minifier may have written as a template. */
export function getStringValue(node: AnyNode | undefined): string | undefined {
  if (node?.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0].value.raw;
  return node?.type === 'Literal' && typeof node.value === 'string' ? node.value : undefined;
}

/** `['a', 'b']` for `a.b` or `a['b']`, and `undefined` for anything but such a chain. */
export function getMemberPath(node: AnyNode): string[] | undefined {
  if (node.type === 'Identifier') return [node.name];
  if (node.type !== 'MemberExpression') return undefined;
  const { property } = node;
  const key = !node.computed && property.type === 'Identifier' ? property.name : getStringValue(property);
  const objectPath = getMemberPath(node.object);
  return objectPath && key !== undefined ? [...objectPath, key] : undefined;
}

/** Only the line breaks of `text`: a replacement for it that preserves later line numbers. */
export const extractLineBreaks = (text: string): string => text.replace(/[^\n]/g, '');
