// Extracts source text from a highlighter's markup. It reads no layout or style, so hidden blocks give the same text.

export const HIDDEN_PARTS = '[data-file], [data-setup]';
const NON_CODE = `${HIDDEN_PARTS},button,[role=button],.copy,.copybtn,.copy-button,summary,script,style,svg,[aria-hidden=true],.linenos`;
/** Skipped only if their text is numeric, because some highlighters put these classes on a whole line. */
const LINE_NUMBERS =
  'td:not(:last-child),th,.gutter,.ln,.lnt,.lineno,.linenumber,.line-number:not(.code-line,.line),.line-numbers-rows';
const BLOCKS = 'div,p,li,tr,pre';
/** Inline elements that wrap one line each, with or without a line break between them. */
const INLINE_LINES = '.line:not(.token,.comment),.token-line,.code-line,[data-line]';
/** Represents `<br>` until lines are split. The HTML parser never leaves this character in text. */
const BR = '\0';

/** Inline text, or the lines of an element that starts and ends a line. */
type Segment = string | { lines: string[]; isBlock: boolean };

function readSegments(node: Node): Segment[] {
  if (node instanceof Text) return node.parentElement?.matches('table,tbody,tr') ? [] : [node.data];
  if (!(node instanceof Element) || node.matches(NON_CODE)) return [];
  if (node.matches(LINE_NUMBERS) && /^[\d\s]*$/.test(node.textContent)) return [];
  if (node.matches('br')) return [BR];
  const isBlock = node.matches(BLOCKS);
  return isBlock || node.matches(INLINE_LINES)
    ? [{ lines: readLines(node), isBlock }]
    : [...node.childNodes].flatMap(readSegments);
}

/** A `<br>` and an adjacent newline are one line break. A final line break starts no new line. */
const splitLines = (text: string): string[] =>
  text
    .replaceAll(`${BR}\n`, BR)
    .replaceAll(`\n${BR}`, BR)
    .replaceAll(BR, '\n')
    .replace(/\n$/, '')
    .split('\n');

function readLines(parent: Node): string[] {
  const segments = [...parent.childNodes].flatMap(readSegments);
  if (segments.every((segment) => typeof segment === 'string')) return splitLines(segments.join(''));

  const lineGroups: string[][] = [];
  let text = '';
  let followsInlineLine = false;
  // Between line elements, the first line break and the markup's indentation are only separators.
  function flushText(): void {
    if (followsInlineLine && text.startsWith(BR)) text = text.slice(1);
    text = text.replace(/^[ \t]*\n/, '').replace(/(^|\n)[ \t]+$/, '$1');
    if (text) lineGroups.push(splitLines(text));
    text = '';
  }
  for (const segment of segments) {
    if (typeof segment === 'string') {
      text += segment;
      continue;
    }
    flushText();
    lineGroups.push(segment.lines);
    followsInlineLine = !segment.isBlock;
  }
  flushText();
  return lineGroups.flat();
}

/** Removes the blank lines around `text` and the indentation that all its lines share. */
function dedentText(text: string): string {
  const lines = text.replace(/^\s*\n|\n\s*$/g, '').split('\n');
  const indent = lines.reduce(
    (minimum, line) => (line.trim() ? Math.min(minimum, line.search(/\S/)) : minimum),
    Infinity,
  );
  return lines.map((line) => line.slice(indent)).join('\n');
}

/** Returns the text of `element`, without line numbers, buttons and hidden parts. */
export function readCodeText(element: Element): string {
  return dedentText(readLines(element instanceof HTMLTemplateElement ? element.content : element).join('\n'));
}
