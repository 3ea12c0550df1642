import { typescriptLanguage } from '@codemirror/lang-javascript';
import type { SyntaxNode } from '@lezer/common';
import { endsInBackslash, endsInBlankLine } from '../../editor/input-endings.ts';

/** Whether `source` ends inside a bracket, a multi-line string or comment, or a statement. */
export function isIncompleteInput(source: string): boolean {
  const tree = typescriptLanguage.parser.parse(source);
  if (endsInBackslash(source) && tree.resolveInner(source.length - 1, -1).name !== 'LineComment') return true;
  // The grammar accepts `try` without a handler.
  const lastStatement = tree.topNode.lastChild;
  if (lastStatement?.name === 'TryStatement' && lastStatement.lastChild?.name === 'Block') return true;
  const errors: SyntaxNode[] = [];
  tree.iterate({
    enter({ type, node }) {
      if (type.isError) errors.push(node);
    },
  });
  const isAtEnd = ({ from }: SyntaxNode): boolean => from >= source.trimEnd().length;
  // More input cannot repair an earlier error, so a blank line then submits.
  return errors.some(isAtEnd) && (errors.every(isAtEnd) || !endsInBlankLine(source));
}
