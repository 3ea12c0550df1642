/** `EditorSupport.scanPaths` for a Lezer grammar with `CallExpression` and `ArgList` nodes. */
import type { Parser, SyntaxNode } from '@lezer/common';
import type { FileCall, PathScan } from './editor-support.ts';
import { parseSource } from './parse-source.ts';

export interface CallText {
  /** Such as `sc.fs.write`, without white space around the dots. */
  callee: string;
  /** With the parentheses. */
  argumentList: string;
  /** The value of the first argument, if that is a plain string literal. */
  firstLiteral: string | undefined;
}

export interface PathSyntax {
  parser: Parser;
  stringNodeNames: string[];
  interpolationNodeName: string;
  /** Recognizes the language's own file functions. Spark's are recognized for every language. */
  parseFileCall(call: CallText): FileCall | undefined;
}

function parseSparkCall({ callee, firstLiteral: path }: CallText): FileCall | undefined {
  if (/\b(textFile|wholeTextFiles|binaryFiles|binaryRecords|objectFile|addFile)$/.test(callee))
    return { mode: 'read', path };
  return /\bsaveAs\w+File$/.test(callee) ? { mode: 'write', path } : undefined;
}

export function scanPaths(source: string, syntax: PathSyntax): PathScan {
  const isString = ({ name }: SyntaxNode): boolean => syntax.stringNodeNames.includes(name);

  /** Returns the text between the quotes, with the wildcard `*` for each interpolation. */
  function getStringPattern(node: SyntaxNode): string {
    const interpolations = node.getChildren(syntax.interpolationNodeName);
    const text = [node.from, ...interpolations.map(({ to }) => to)]
      .map((from, index) => source.slice(from, interpolations[index]?.from ?? node.to))
      .join('*');
    return text.replace(/^[a-z]*("""|'''|["'`])([^]*)\1$/i, '$2').replace(/\\(["'`\\])/g, '$1');
  }

  function parseCall(node: SyntaxNode): FileCall | undefined {
    const argumentList = node.getChild('ArgList');
    if (!argumentList) return undefined;
    const callee = (node.getChild('InstantiationExpression') ?? node).firstChild!;
    const argument = argumentList.firstChild?.nextSibling;
    const isLiteral = argument && isString(argument) && !argument.getChild(syntax.interpolationNodeName);
    const call: CallText = {
      callee: source.slice(node.from, callee.to).replaceAll(/\s*\??\.\s*/g, '.'),
      argumentList: source.slice(argumentList.from, argumentList.to),
      firstLiteral: isLiteral ? getStringPattern(argument) : undefined,
    };
    return parseSparkCall(call) ?? syntax.parseFileCall(call);
  }

  const nodes = parseSource(source, syntax.parser);
  const calls = nodes
    .filter(({ name }) => name === 'CallExpression')
    .sort((a, b) => a.to - b.to)
    .flatMap((node) => parseCall(node) ?? []);
  const patterns = nodes
    .filter(isString)
    .map((node) => getStringPattern(node).replaceAll(/%\d*[sd]|\{\d*\}/g, '*'))
    // Separators such as '/' and '.' would match the root directory.
    .filter((pattern) => /[\p{L}\p{N}]/u.test(pattern) && !pattern.includes('\n'));
  return { calls, patterns: [...new Set(patterns)] };
}
