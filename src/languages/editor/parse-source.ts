import type { Parser, SyntaxNode } from '@lezer/common';

/** Parses `source` with an error-tolerant `parser`, and returns all nodes in source order. */
export function parseSource(source: string, parser: Parser): SyntaxNode[] {
  const nodes: SyntaxNode[] = [];
  parser.parse(source).iterate({ enter: ({ node }) => void nodes.push(node) });
  return nodes;
}
