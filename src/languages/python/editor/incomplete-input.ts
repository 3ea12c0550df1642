import { endsInBackslash, endsInBlankLine } from '../../editor/input-endings.ts';

/** A comment, a terminated string, or in group 1 the opening quotes of an unterminated string. */
const COMMENT_OR_STRING =
  /#.*|"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?!"")(?:\\[^]|[^\\"\n])*"|'(?!'')(?:\\[^]|[^\\'\n])*'|("""|'''|"|')/g;

/** Whether `source` ends inside a bracket, a multi-line string or a block, or in a backslash. */
export function isIncompleteInput(source: string): boolean {
  let unterminatedQuotes: string | undefined;
  const code = source.replace(COMMENT_OR_STRING, (token, quotes?: string) => {
    unterminatedQuotes ??= quotes;
    return token.startsWith('#') ? '' : '_';
  });
  if (unterminatedQuotes) return unterminatedQuotes.length === 3 || endsInBackslash(source);
  if (code.endsWith('\\')) return true;

  let bracketDepth = 0;
  let codeOutsideBrackets = '';
  for (const character of code.replaceAll('\\\n', ' ')) {
    if (bracketDepth === 0) codeOutsideBrackets += character;
    if ('([{'.includes(character)) bracketDepth++;
    if (')]}'.includes(character) && --bracketDepth < 0) return false;
  }
  // A blank line ends a compound statement, as in Python's own shell.
  return (
    bracketDepth > 0 || (/^\s*(@|try\b)|:[ \t]*$/m.test(codeOutsideBrackets) && !endsInBlankLine(source))
  );
}
