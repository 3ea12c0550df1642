/** Explains errors that come from pasted text: another language, or a character from a word processor. */
import { tokenizer } from 'acorn';
import { createSyntaxError } from './syntax-error.ts';

const COMMENT_OR_STRING = /\/\*[^]*?\*\/|\/\/.*|`(?:\\[^]|[^`\\])*`|(["'])(?:\\.|(?!\1)[^\\\n])*\1/g;

/** Constructs that TypeScript lacks. The first language that matches is reported. */
const LANGUAGE_PATTERNS = {
  Java: [
    /^\s*import\s+(static\s+)?\w+(\.\w+)+(\.\*)?;/m,
    /\bJava(SparkContext|\w*RDD)\b|\bSystem\.out\.print|\bstatic\s+void\s+main\b|\bArrays\.asList\(/,
    /^\s*(final\s+)?(int|long|double|String|(List|Map)<.*>)(\[\])?\s+\w+\s*=/m,
    /\(\s*(\w+|\([\w\s,]*\))\s*->\s*\w+[.\s].*\);/,
  ],
  Scala: [
    /^\s*(lazy\s+)?val\s+[\w(].*=|^\s*(case\s+class\s+\w+|object\s+\w+.*\{)/m,
    /^\s*import\s+(org|scala)\.|^\s*def\s+\w+.*\)\s*(:\s*[\w[\], ()]+)?=/m,
    /(?<!\.)\bprintln\b|\(\s*_\s*[+*]\s*[_\d]|\(_\.\w|\{\s*case\s*\(.*=>|\(\s*\d+\s+(to|until)\s+\d/,
  ],
  Python: [
    /^\s*from\s+[\w.]+\s+import\s|^\s*import\s+[\w.]+(\s+as\s+\w+)?[ \t]*$/m,
    /\blambda\s+\w[\w\s,]*:|^\s*(def|class|for|while|if|elif|with)\s.*:[ \t]*$|^\s*#\s/m,
    /^\s*print\(|\bfor\s+\w+\s+in\s+range\(|[=(,]\s*(True|False|None)\s*[,)\n]/m,
  ],
};

const removeCommentsAndStrings = (source: string): string => source.replace(COMMENT_OR_STRING, '""');

/** A sentence to append to an error of `source` if that looks like another language, and otherwise `''`. */
export function getLanguageHint(source: string): string {
  const code = removeCommentsAndStrings(source);
  const [language] =
    Object.entries(LANGUAGE_PATTERNS).find(([, patterns]) => patterns.some((p) => p.test(code))) ?? [];
  if (!language) return '';
  const advice = language === 'Python' ? 'Set the language to Python' : 'Rewrite it in TypeScript or Python';
  return `. This program looks like ${language}, but was run as TypeScript or JavaScript. ${advice}.`;
}

const CHARACTER_HINTS: [pattern: RegExp, name: string, advice: string][] = [
  [/\u2013/, 'an en dash', 'Type - instead'],
  [/\u2014/, 'an em dash', 'Type - instead'],
  [/\u2212/, 'a typographic minus sign', 'Type - instead'],
  [/[\u2010-\u2015]/, 'a typographic hyphen or dash', 'Type - instead'],
  [/[\u2018-\u201b\u2032\u00b4]/, 'a typographic quote', "Type ' instead"],
  [/[\u201c-\u201f\u2033\u00ab\u00bb]/, 'a typographic quote', 'Type " instead'],
  [/\u2026/, 'an ellipsis', 'Type ... instead'],
  [/\u00d7/, 'a multiplication sign', 'Type * instead'],
  [/[\u21d2\u2192]/, 'an arrow', 'Type => instead'],
  [/[\uff01-\uff5e]/, 'a fullwidth character', 'Type its ASCII form instead'],
  [/\p{Cf}/u, 'an invisible zero-width character', 'Delete it'],
];

function describeCharacter(character: string): string | undefined {
  const [, name, advice] = CHARACTER_HINTS.find(([pattern]) => pattern.test(character)) ?? [];
  const codePoint = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
  return name && `${character} (U+${codePoint}) is ${name}. ${advice}`;
}

/** Converts an error of acorn for `source` to one with its line and its probable cause. Returns other errors unchanged. */
export function convertSyntaxError(error: unknown, source: string): unknown {
  const { loc, message } = error as Error & { loc?: { line: number; column: number } };
  if (!loc) return error;
  // An unterminated string is reported at its start, before the typographic quote that was meant to end it.
  const restOfLine = source.split(/\r\n?|[\n\u2028\u2029]/)[loc.line - 1]?.slice(loc.column) ?? '';
  const nonAsciiCharacters = removeCommentsAndStrings(restOfLine).match(/[^\s -~]/gu) ?? [];
  const characterHint = nonAsciiCharacters.map(describeCharacter).find(Boolean);
  const problem = message.replace(/ \(\d+:\d+\)$/, '');
  const syntaxError = createSyntaxError(
    loc.line,
    characterHint ? `${problem}: ${characterHint}` : problem,
    error,
  );
  syntaxError.message += getLanguageHint(source);
  return syntaxError;
}

/** JavaScript allows a zero-width joiner in a name, which makes `row.total` another property that looks the same. */
export function assertVisibleNames(javascript: string): void {
  if (!/\p{Join_Control}/u.test(javascript)) return;
  for (const { type, start, end, loc } of tokenizer(javascript, { ecmaVersion: 'latest', locations: true })) {
    const name = type.label === 'name' ? javascript.slice(start, end) : '';
    const [, joiner] = /\w(\p{Join_Control})/u.exec(name) ?? [];
    if (joiner) throw createSyntaxError(loc!.start.line, `In the name ${name}, ${describeCharacter(joiner)}`);
  }
}
