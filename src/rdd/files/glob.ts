/** Hadoop's glob syntax, which differs from the shell's: `{a}` is a group, and there is no `**` or `{1..9}`. */
import { formatExcerpt } from '../../data/format.ts';
import { ArgumentError } from '../../errors.ts';

/** An escaped character, a character class, or any other character. */
const TOKEN = /\\.|\[[!^]?(?:\\.|[^\\])(?:\\.|[^\\\]])*\]|./gsu;

export const GLOB_SYNTAX = /[*?[{\\]/;

const splitTokens = (glob: string): string[] => glob.match(TOKEN) ?? [];

/** A regular expression that matches the last character of `token` literally. */
const escapeToken = (token: string): string =>
  `\\u{${Array.from(token).at(-1)!.codePointAt(0)!.toString(16)}}`;

/** Splits at the commas that are not escaped and are outside groups and character classes. */
export function splitPathList(list: string): string[] {
  const paths = [''];
  let depth = 0;
  for (const token of splitTokens(list)) {
    if (token === '{') depth++;
    if (token === '}' && depth > 0) depth--;
    if (token === ',' && depth === 0) paths.push('');
    else paths[paths.length - 1] += token;
  }
  return paths.map((path) => path.trim()).filter((path) => path !== '');
}

/** Expands each group that contains a `/`, so that every glob in the result can be matched segment by segment. */
export function expandPathGroups(glob: string): string[] {
  const tokens = splitTokens(glob);
  let alternatives = [''];
  for (let i = 0, depth = 0, start = 0; i < tokens.length; i++) {
    if (tokens[i] === '{' && depth++ === 0) [start, alternatives] = [i, ['']];
    else if (tokens[i] === ',' && depth === 1) alternatives.push('');
    else if (tokens[i] !== '}' || depth === 0 || --depth > 0)
      alternatives[alternatives.length - 1] += tokens[i];
    else if (tokens.slice(start, i).includes('/')) {
      const [prefix, suffix] = [tokens.slice(0, start).join(''), tokens.slice(i + 1).join('')];
      return alternatives.flatMap((alternative) => expandPathGroups(prefix + alternative + suffix));
    }
  }
  return [glob];
}

function translateCharacterClass(token: string): string {
  const isNegated = '!^'.includes(token[1]);
  const members = token
    .slice(isNegated ? 2 : 1, -1)
    .replace(/\\?./gsu, (member) => (member === '-' ? member : escapeToken(member)));
  return `[${isNegated ? '^' : ''}${members}]`;
}

/** Compiles the glob of one path segment. */
export function compileSegmentGlob(operator: string, segment: string): RegExp {
  const createSyntaxError = (problem: string): Error =>
    new ArgumentError(
      'BAD_ARGUMENT',
      `${operator} needs path to be a valid glob, but got ${formatExcerpt(segment)}. ` +
        `It has ${problem}. Escape a literal character with a backslash.`,
      { reason: 'invalidGlob', glob: segment, problem },
    );
  let depth = 0;
  const parts = splitTokens(segment).map((token, i, tokens) => {
    if (token === '*') return tokens[i - 1] === '*' ? '' : '.*';
    if (token === '?') return '.';
    if (token === '[') throw createSyntaxError("an unclosed '['");
    if (token.startsWith('[')) return translateCharacterClass(token);
    if (token === ',' && depth > 0) return '|';
    if (token !== '{' && (token !== '}' || depth === 0)) return escapeToken(token);
    depth += token === '{' ? 1 : -1;
    return token === '{' ? '(?:' : ')';
  });
  if (depth > 0) throw createSyntaxError("an unclosed '{'");
  try {
    return new RegExp(`^${parts.join('')}$`, 'su');
  } catch {
    throw createSyntaxError('an invalid character range');
  }
}
