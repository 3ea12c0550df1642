import type { AnyNode, AssignmentProperty, CallExpression, Class, ObjectExpression, Property } from 'acorn';
import { ancestor } from 'acorn-walk';
import { UNKNOWN_SOURCE_LOCATION } from './source-location.ts';
import { PARENT_CLASS } from './serialized-function.ts';
import { extractLineBreaks, getStringValue, parseExpression } from './syntax.ts';

type Edit = [start: number, end: number, replacement: string];

/**
 * Turns the `toString` text of a function, method or class into an expression that a worker can evaluate, with
 * the same lines. Calls that tools wrap around inner functions are removed, so that they cost nothing there.
 */
export function toStandaloneSource(text: string): string {
  const { source, root } = parseFunctionText(text);
  const edits: Edit[] = [];
  ancestor(root, {
    CallExpression(call, _state, ancestors) {
      if (isAddedCall(call)) edits.push(...unwrapCall(call, ancestors.at(-2) as AnyNode));
    },
  });
  if (root.type === 'Property') edits.push(createMethodHeadEdit(root));
  if (root.type === 'ClassExpression') edits.push(...createClassEdits(root));
  return applyEdits(source, root, edits);
}

/** Returns the text of `root`, with the same line numbers. An edit replaces any others inside its range. */
function applyEdits(source: string, root: AnyNode, edits: Edit[]): string {
  let text = '';
  let offset = root.start;
  for (const [start, end, replacement] of edits.toSorted((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (start < offset) continue;
    text += source.slice(offset, start) + replacement + extractLineBreaks(source.slice(start, end));
    offset = end;
  }
  return text + source.slice(offset, root.end);
}

function parseFunctionText(text: string): { source: string; root: AnyNode } {
  try {
    return { source: `(${text})`, root: parseExpression(`(${text})`) };
  } catch (error) {
    if (/^(function|class)\b|^[(]/.test(text)) throw error;
    const source = `({${text}})`;
    return { source, root: (parseExpression(source) as ObjectExpression).properties[0] };
  }
}

function createMethodHeadEdit({ start, value }: Property | AssignmentProperty): Edit {
  const { async, generator } = value as AnyNode & { async: boolean; generator: boolean };
  return [start, value.start, `${async ? 'async ' : ''}function${generator ? '*' : ''} `];
}

/** The parent class and static fields are serialized as values, so the worker must not compute them again. */
function createClassEdits({ superClass, body }: Class): Edit[] {
  const edits: Edit[] = superClass ? [[superClass.start, superClass.end, ` ${PARENT_CLASS} `]] : [];
  for (const member of body.body) {
    if (member.type === 'PropertyDefinition' && member.static && member.key.type !== 'PrivateIdentifier') {
      edits.push([member.start, member.end, ';']);
    }
  }
  return edits;
}

/** A call of `capture`, or of the `__name` that esbuild adds under `keepNames`. */
export function isAddedCall({ callee, arguments: args }: CallExpression): boolean {
  if (args.length === 2) return callee.type === 'Identifier' && callee.name === '__name';
  return args.length === 3 && getStringValue(args[2])?.startsWith(UNKNOWN_SOURCE_LOCATION) === true;
}

function unwrapCall(call: CallExpression, parent: AnyNode): Edit[] {
  const keepInner = (inner: AnyNode, outer: AnyNode, open: string, close: string): Edit[] => [
    [outer.start, inner.start, open],
    [inner.end, outer.end, close],
  ];
  const [target] = call.arguments;
  const getFirstProperty = (literal: unknown): Property =>
    (literal as ObjectExpression).properties[0] as Property;
  if (target.type === 'ArrayExpression') {
    const [literal] = target.elements;
    return target.elements.length > 1
      ? keepInner(literal!, call, '(', ')')
      : keepInner(getFirstProperty(literal), parent, '', '');
  }
  if (target.type === 'ObjectExpression') return keepInner(getFirstProperty(target).value, call, '(', ')');
  return keepInner(target, call, '(', ')');
}
