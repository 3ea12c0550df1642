import type { AnyNode, Class, ExpressionStatement, Program } from 'acorn';
import { ancestor } from 'acorn-walk';
import { BoundedCache } from '../data/bounded-cache.ts';
import { PARENT_CLASS } from './serialized-function.ts';
import { toStandaloneSource } from './standalone.ts';
import { getMemberPath, parseFunctionModule, analyzeScopes } from './syntax.ts';

/** Syntax that depends on the context of a function's definition, and so cannot be serialized. */
export type UnsupportedSyntax = 'this' | 'super' | 'arguments' | 'import' | 'staticState' | 'computedMember';

export interface SourceInfo {
  /** The function as a standalone expression. */
  source: string;
  isClass: boolean;
  /** The names that it uses and does not declare, globals included. */
  freeVariables: string[];
  /** The free names that it assigns to. */
  assignedVariables: string[];
  /** Its parameters that an inner function assigns to: the captured variables of a `closure()` factory. */
  assignedParameters: string[];
  /** Whether it must be called as a method or with `new`. */
  needsReceiver: boolean;
  hasPrivateMembers: boolean;
  unsupportedSyntax: UnsupportedSyntax | undefined;
}

const sourceInfoCache = new BoundedCache<SourceInfo>();

/** Parses `text`, the result of a function's `toString`. Throws a `SyntaxError` unless it is valid strict code. */
export function inspectSource(text: string): SourceInfo {
  return sourceInfoCache.getOrCreate(text, computeSourceInfo);
}

function computeSourceInfo(text: string): SourceInfo {
  const source = toStandaloneSource(text);
  const program = parseFunctionModule(`(${source})`);
  const root = (program.body[0] as ExpressionStatement).expression;
  const variables = findVariables(program, root);
  const contextUse = findContextUse(root);
  const isClass = root.type === 'ClassExpression';
  return {
    source,
    isClass,
    ...variables,
    needsReceiver: contextUse.needsReceiver,
    hasPrivateMembers:
      isClass && root.body.body.some((member) => 'key' in member && member.key.type === 'PrivateIdentifier'),
    unsupportedSyntax: variables.freeVariables.includes('arguments')
      ? 'arguments'
      : (contextUse.unsupportedSyntax ?? (isClass ? findUnsupportedMember(root) : undefined)),
  };
}

function findVariables(
  program: Program,
  root: AnyNode,
): Pick<SourceInfo, 'freeVariables' | 'assignedVariables' | 'assignedParameters'> {
  const scopes = analyzeScopes(program);
  const freeReferences = scopes.globalScope!.through.filter(
    ({ identifier }) => identifier.name !== PARENT_CLASS,
  );
  const getNames = (references: typeof freeReferences): string[] => [
    ...new Set(references.map(({ identifier }) => identifier.name)),
  ];
  const functionScope = scopes.acquire(root as never, true)!;
  const parameterReferences = functionScope.variables
    .filter(({ defs }) => defs[0]?.type === 'Parameter')
    .flatMap(({ references }) => references);
  return {
    freeVariables: getNames(freeReferences),
    assignedVariables: getNames(freeReferences.filter((use) => use.isWrite())),
    assignedParameters: getNames(
      parameterReferences.filter((use) => use.isWrite() && use.from.variableScope !== functionScope),
    ),
  };
}

const HAS_OWN_THIS = new Set([
  'FunctionExpression',
  'FunctionDeclaration',
  'PropertyDefinition',
  'StaticBlock',
]);

function findContextUse(root: AnyNode): Pick<SourceInfo, 'needsReceiver' | 'unsupportedSyntax'> {
  let needsReceiver = false;
  let unsupportedSyntax: UnsupportedSyntax | undefined;
  const findThisOwner = (ancestors: AnyNode[]): AnyNode | undefined =>
    ancestors.findLast(({ type }) => HAS_OWN_THIS.has(type));
  ancestor(root, {
    ThisExpression(_node, _state, ancestors) {
      const owner = findThisOwner(ancestors);
      if (!owner) unsupportedSyntax ??= 'this';
      if (owner === root) needsReceiver = true;
    },
    Super(_node, _state, ancestors) {
      if ((findThisOwner(ancestors) ?? root) === root) unsupportedSyntax ??= 'super';
    },
    MemberExpression({ property }, _state, ancestors) {
      const isInClass = ancestors.some(({ type }) => type === 'ClassBody');
      if (property.type === 'PrivateIdentifier' && !isInClass) unsupportedSyntax ??= 'this';
    },
    MetaProperty({ meta }) {
      if (meta.name === 'import') unsupportedSyntax ??= 'import';
    },
    ImportExpression() {
      unsupportedSyntax ??= 'import';
    },
  });
  return { needsReceiver, unsupportedSyntax };
}

/** A class is evaluated before its variables are bound, so its definition must run none of the user's code. */
function findUnsupportedMember({ body }: Class): UnsupportedSyntax | undefined {
  for (const member of body.body) {
    if (member.type === 'StaticBlock') return 'staticState';
    if (member.type === 'PropertyDefinition' && member.static) return 'staticState';
    if (member.computed && member.key.type !== 'Literal' && getMemberPath(member.key)?.[0] !== 'Symbol') {
      return 'computedMember';
    }
  }
  return undefined;
}
