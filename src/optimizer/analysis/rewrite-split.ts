import type { AnyNode } from 'acorn';
import { ancestor } from 'acorn-walk';
import { getStringValue } from '../../closure/syntax.ts';
import { SPLIT_FUNCTION_NAME } from '../../plan/function-summary.ts';

const isArrayMethod = (node: AnyNode): boolean =>
  node.type === 'MemberExpression' && node.property.type === 'Identifier' && node.property.name in [];

/**
 * For a function that is not inlined: replaces each `name.split('c')` with a call of a faster equivalent, on the same
 * line. `root` was parsed from `text`. Returns `undefined` if there is no such call.
 */
export function rewriteSplitCalls(root: AnyNode, text: string): string | undefined {
  let [rewritten, position] = ['', 0];
  ancestor(root, {
    CallExpression({ arguments: [separator], start, end }, _state, ancestors) {
      const call = text.slice(start, end);
      const [, receiver] = /^([\w$]+)\.split\(.{3,4}\)$/.exec(call) ?? [];
      // A bracket at the start of a statement would continue the line above.
      const startsStatement = ancestors.some(
        (node) => node.type === 'ExpressionStatement' && node.start === start,
      );
      // The message "… is not a function" quotes the callee, so a chain that may fail that way stays as it is.
      const mayBeQuoted = (ancestors as AnyNode[]).some(
        (node) =>
          node.start === start &&
          node.end > end &&
          node.type === 'CallExpression' &&
          !isArrayMethod(node.callee),
      );
      if (!receiver || receiver === 'super' || startsStatement || mayBeQuoted) return;
      if (getStringValue(separator)?.length !== 1) return;
      const fastCall = `${SPLIT_FUNCTION_NAME}(${receiver}, ${text.slice(separator.start, separator.end)})`;
      rewritten += `${text.slice(position, start)}(typeof ${receiver} === 'string' ? ${fastCall} : ${call})`;
      position = end;
    },
  });
  return position > 0 ? rewritten + text.slice(position) : undefined;
}
