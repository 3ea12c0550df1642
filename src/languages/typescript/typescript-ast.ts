import { tsPlugin } from '@sveltejs/acorn-typescript';
import { Parser } from 'acorn';

/** A node of TypeScript-ESTree, for which the parser has no types. */
// oxlint-disable-next-line no-explicit-any
export type TsNode = { type: string; start: number; end: number } & Record<string, any>;

const TypeScriptParser = Parser.extend(tsPlugin());

/** Throws acorn's `SyntaxError`. Parentheses are nodes, so that a node's range holds all of its text. */
export function parseTypeScript(source: string): TsNode {
  return TypeScriptParser.parse(source, {
    ecmaVersion: 'latest',
    sourceType: 'module',
    locations: true,
    preserveParens: true,
  });
}

export function getChildren(node: TsNode): TsNode[] {
  return Object.values(node)
    .flat()
    .filter((value) => typeof value?.type === 'string');
}

const TYPE_ONLY_NODES = new Set([
  'TSInterfaceDeclaration',
  'TSTypeAliasDeclaration',
  'TSDeclareFunction',
  'TSIndexSignature',
]);

/** Whether a statement or class member has no effect at run time. A program's exports have none. */
export function isTypeOnly(node: TsNode): boolean {
  if (TYPE_ONLY_NODES.has(node.type) || node.declare) return true;
  if (node.importKind === 'type' || node.exportKind === 'type') return true;
  switch (node.type) {
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
      return node.declaration ? isTypeOnly(node.declaration) : !node.source;
    case 'TSModuleDeclaration':
      return node.body.type === 'TSModuleBlock' ? node.body.body.every(isTypeOnly) : isTypeOnly(node.body);
    case 'MethodDefinition':
      return !node.value.body;
    case 'PropertyDefinition':
      return !!node.abstract;
    default:
      return false;
  }
}
