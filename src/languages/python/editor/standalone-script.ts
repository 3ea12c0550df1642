/** Turns a Python program into a script for `spark-submit`, which does not predefine `sc` and `spark`. */
import { pythonLanguage } from '@codemirror/lang-python';
import type { SyntaxNode } from '@lezer/common';
import { parseSource } from '../../editor/parse-source.ts';

const CONTEXT_SETUP =
  'from pyspark.sql import SparkSession\n\nspark = SparkSession.builder.getOrCreate()\nsc = spark.sparkContext\n\n';

function getEnclosingFunctions({ parent }: SyntaxNode): SyntaxNode[] {
  if (!parent) return [];
  const isFunction = parent.name === 'FunctionDefinition' || parent.name === 'LambdaExpression';
  return isFunction ? [parent, ...getEnclosingFunctions(parent)] : getEnclosingFunctions(parent);
}

/** Classifies one occurrence of a variable name. */
function getRole(node: SyntaxNode): 'binding' | 'global' | 'keyword' | 'use' {
  const { parent, prevSibling, nextSibling } = node;
  if (parent?.name === 'ScopeStatement') return 'global';
  if (parent?.name === 'ArgList' && nextSibling?.name === 'AssignOp') return 'keyword';
  if (parent?.name === 'ParamList') return prevSibling?.name === 'AssignOp' ? 'use' : 'binding';
  if (parent?.name === 'ImportStatement' || prevSibling?.name === 'as') return 'binding';
  const operators = parent?.getChildren(parent.name === 'AssignStatement' ? 'AssignOp' : 'in') ?? [];
  const isTarget = parent?.name !== 'BinaryExpression' && operators.some(({ from }) => from >= node.to);
  return isTarget ? 'binding' : 'use';
}

/** Whether one of `occurrences`, which all have the same name, reads the variable before the program has bound it. */
function hasUnboundUse(occurrences: SyntaxNode[]): boolean {
  const getScope = (node: SyntaxNode): number | undefined => getEnclosingFunctions(node).at(0)?.from;
  const globalScopes = new Set([
    undefined,
    ...occurrences.filter((node) => getRole(node) === 'global').map(getScope),
  ]);
  const bindings = occurrences.filter((node) => getRole(node) === 'binding');
  return occurrences.some((use) => {
    if (getRole(use) !== 'use') return false;
    const scopes = getEnclosingFunctions(use).map(({ from }) => from);
    return !bindings.some((binding) => {
      const scope = getScope(binding);
      if (!globalScopes.has(scope)) return scopes.includes(scope!);
      // A function may be called after any binding. An assignment binds its target after it evaluates its value.
      return (
        scopes.length > 0 ||
        (binding.parent!.name === 'AssignStatement' ? binding.parent! : binding).to <= use.from
      );
    });
  });
}

/** Inserts the lines that create `sc` and `spark` if `source` uses either without creating it. */
export function createStandaloneScript(source: string): string {
  const nodes = parseSource(source, pythonLanguage.parser);
  const getText = ({ from, to }: SyntaxNode): string => source.slice(from, to);
  const needsSetup = ['sc', 'spark'].some((variable) =>
    hasUnboundUse(nodes.filter((node) => node.name === 'VariableName' && getText(node) === variable)),
  );
  if (!needsSetup) return source;
  // Python requires `__future__` imports to come first, and the shebang to be the first line.
  const futureImport = nodes.findLast(
    (node) => node.name === 'ImportStatement' && /^from\s+__future__\b/.test(getText(node)),
  );
  const headerEnd = futureImport?.to ?? (source.startsWith('#!') ? 0 : undefined);
  const index = headerEnd === undefined ? 0 : source.indexOf('\n', headerEnd) + 1;
  return source.slice(0, index) + CONTEXT_SETUP + source.slice(index);
}
