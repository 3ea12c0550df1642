/** The body of a user function as one expression with no side effects, which a fused loop can inline. It is JSON. */

export type Expression =
  /** `source` is its JavaScript. */
  | { kind: 'literal'; source: string; value?: string | number }
  | { kind: 'regExp'; source: string; flags: string }
  /** A parameter, a local constant or a captured variable. */
  | { kind: 'variable'; name: string }
  /** One of `INLINABLE_GLOBALS`, or a property of one, such as `Math.floor`. */
  | { kind: 'global'; path: string }
  | { kind: 'array'; elements: Expression[] }
  | { kind: 'object'; fields: string[]; elements: Expression[] }
  | { kind: 'member'; object: Expression; property: Expression }
  /** Calls the global function `path`. */
  | { kind: 'call'; path: string; args: Expression[] }
  /** Calls the captured function `name`. */
  | { kind: 'helperCall'; name: string; args: Expression[] }
  | { kind: 'method'; receiver: Expression; name: string; args: Expression[] }
  /** Evaluates all of `operands`. Its JavaScript is `parts` with an operand between each two. */
  | { kind: 'operation'; parts: string[]; operands: Expression[] }
  | { kind: 'logical'; operator: '&&' | '||' | '??'; left: Expression; right: Expression }
  | { kind: 'conditional'; test: Expression; consequent: Expression; alternate: Expression }
  | { kind: 'let'; pattern: BindingPattern; value: Expression; body: Expression }
  | FunctionExpression;

export interface FunctionExpression {
  kind: 'function';
  parameters: BindingPattern[];
  body: Expression;
}

/** A name, or a destructuring pattern. Without `fields` it is an array pattern, in which `null` is a hole. */
export type BindingPattern = string | { parts: (BindingPattern | null)[]; fields?: string[] };

export const INLINABLE_GLOBALS =
  'Number String Boolean BigInt Math JSON Date parseInt parseFloat isNaN isFinite undefined NaN Infinity'.split(
    ' ',
  );

/** `(x) => getBody(x)` */
export function createUnaryFunction(getBody: (parameter: Expression) => Expression): FunctionExpression {
  return { kind: 'function', parameters: ['x'], body: getBody({ kind: 'variable', name: 'x' }) };
}

/** `(x) => path(x)` */
export const wrapGlobalFunction = (path: string): FunctionExpression =>
  createUnaryFunction((parameter) => ({ kind: 'call', path, args: [parameter] }));
