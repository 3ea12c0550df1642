import type { AnyNode, ImportDeclaration, Program, VariableDeclaration } from 'acorn';
import { ancestor } from 'acorn-walk';
import MagicString from 'magic-string';
import { replaceKeepingLines } from '../../closure/source-edits.ts';
import { encodeFirstLine } from '../../closure/source-location.ts';
import { isAddedCall } from '../../closure/standalone.ts';
import { parseModule, analyzeScopes, getStringValue } from '../../closure/syntax.ts';
import { addCaptures } from './add-captures.ts';
import { createSyntaxError } from './syntax-error.ts';
import { stripTypes } from './strip-types.ts';
import { assertVisibleNames, convertSyntaxError } from './syntax-hints.ts';

export type Dialect = 'typescript' | 'javascript';

const PACKAGE = 'kindling-rdd';

/** The variable through which a compiled program accesses its `RunState`. */
export const STATE_NAME = '__kindling_run';

export interface RunState {
  /** The module namespace that an import of the package resolves to. */
  exports: Record<string, unknown>;
  /** The first line of the top-level statement that is running. */
  line?: number;
  /** The value of the latest expression statement. */
  value?: unknown;
}

/** Statements for an async function. Both parts have the line numbers of the source. */
export interface CompiledProgram {
  /** In a persistent scope, the function declarations, which run before `body`. */
  hoisted: string;
  body: string;
  /** In a persistent scope, the top-level variables that the caller must declare. */
  topLevelNames: string[];
}

/** If `isPersistentScope`, top-level declarations become assignments to variables that the caller owns. */
export function compileProgram(
  text: string,
  dialect: Dialect,
  exportNames: string[],
  isPersistentScope: boolean,
): CompiledProgram {
  const source = toCapturingJavaScript(text.replace(/^#!/, '//'), dialect);
  const program = parseModule(source, { locations: true });
  const code = new MagicString(source);

  const imports = removeModuleSyntax(code, program, exportNames);
  for (const statement of program.body) recordExpressionValues(code, statement);
  const { hoisted, topLevelNames } = isPersistentScope
    ? assignDeclarations(code, program)
    : { hoisted: '', topLevelNames: [] };
  for (const { start, loc } of program.body)
    code.appendLeft(start, `;${STATE_NAME}.line = ${loc!.start.line};`);
  code.prepend(imports.map((binding) => `${isPersistentScope ? '' : 'const '}${binding};`).join(''));
  return { hoisted, body: code.toString(), topLevelNames };
}

function toCapturingJavaScript(text: string, dialect: Dialect): string {
  try {
    const javascript = dialect === 'typescript' ? stripTypes(text) : text;
    const code = addCaptures(javascript, { getSourceLocation: encodeFirstLine });
    assertVisibleNames(javascript);
    return code.toString();
  } catch (error) {
    throw convertSyntaxError(error, text);
  }
}

const getDeclaration = (statement: AnyNode): AnyNode =>
  ('declaration' in statement && statement.declaration) || statement;

/** Returns an assignment for each imported name. */
function removeModuleSyntax(code: MagicString, program: Program, exportNames: string[]): string[] {
  const assertPackage = (specifier: AnyNode): void => {
    if (getStringValue(specifier) === PACKAGE) return;
    const text = code.original.slice(specifier.start, specifier.end);
    throw createSyntaxError(
      specifier.loc!.start.line,
      `A program can import only from '${PACKAGE}', not from ${text}`,
    );
  };
  ancestor(program, {
    ImportExpression({ source, start, end }) {
      assertPackage(source);
      replaceKeepingLines(code, start, end, `Promise.resolve(${STATE_NAME}.exports)`);
    },
    MetaProperty({ meta, loc }) {
      if (meta.name === 'import') throw createSyntaxError(loc!.start.line, 'A program has no import.meta');
    },
  });

  const bindings: string[] = [];
  for (const statement of program.body) {
    if (!/^(Import|Export)/.test(statement.type)) continue;
    if ('source' in statement && statement.source) assertPackage(statement.source);
    if (statement.type === 'ImportDeclaration') bindings.push(...getImportBindings(statement, exportNames));
    const declaration = getDeclaration(statement);
    if (declaration === statement) replaceKeepingLines(code, statement.start, statement.end);
    else if (declaration.type.endsWith('Declaration'))
      replaceKeepingLines(code, statement.start, declaration.start);
    else
      replaceKeepingLines(
        code,
        statement.start,
        code.original.indexOf('default', statement.start) + 7,
        `${STATE_NAME}.value =`,
      );
  }
  return bindings;
}

function getImportBindings({ specifiers }: ImportDeclaration, exportNames: string[]): string[] {
  return specifiers.map((specifier) => {
    const binding = `${specifier.local.name} = ${STATE_NAME}.exports`;
    if (specifier.type === 'ImportNamespaceSpecifier') return binding;
    const imported = specifier.type === 'ImportSpecifier' ? specifier.imported : undefined;
    const name = imported?.type === 'Identifier' ? imported.name : (getStringValue(imported) ?? 'default');
    if (exportNames.includes(name)) return `${binding}.${name}`;
    throw createSyntaxError(
      specifier.loc!.start.line,
      `'${PACKAGE}' has no export ${name}. It has ${exportNames.join(', ')}`,
    );
  });
}

/** Records the value of each expression statement that is not in a function, a loop or a `finally`. */
function recordExpressionValues(code: MagicString, statement: AnyNode | null | undefined): void {
  switch (statement?.type) {
    case 'ExpressionStatement': {
      const { expression, start, end } = statement;
      if (expression.type === 'CallExpression' && isAddedCall(expression)) {
        if (expression.arguments[0].type === 'Identifier') return;
      }
      code.prependRight(start, `${STATE_NAME}.value = (`);
      code.appendLeft(
        code.original[end - 1] === ';' ? end - 1 : end,
        code.original[end - 1] === ';' ? ')' : ');',
      );
      return;
    }
    case 'BlockStatement':
      return statement.body.forEach((inner) => recordExpressionValues(code, inner));
    case 'IfStatement':
      return [statement.consequent, statement.alternate].forEach((inner) =>
        recordExpressionValues(code, inner),
      );
    case 'TryStatement':
      return [statement.block, statement.handler?.body].forEach((inner) =>
        recordExpressionValues(code, inner),
      );
  }
}

function assignDeclarations(code: MagicString, program: Program): Omit<CompiledProgram, 'body'> {
  const topLevelNodes = program.body.map(getDeclaration);
  const hoisted = new MagicString(code.original);
  let offset = 0;
  for (const node of topLevelNodes) {
    if (node.type !== 'FunctionDeclaration' || !node.id) continue;
    if (offset < node.start) replaceKeepingLines(hoisted, offset, node.start);
    hoisted
      .prependRight(node.start, `${node.id.name} = `)
      .remove(node.id.start, node.id.end)
      .appendLeft(node.end, ';');
    replaceKeepingLines(code, node.start, node.end);
    offset = node.end;
  }
  for (const node of topLevelNodes) {
    if (node.type === 'ClassDeclaration' && node.id)
      code.prependRight(node.start, `${node.id.name} = `).appendLeft(node.end, ';');
  }

  const { variables } = analyzeScopes(program).acquire(program as never, true)!;
  const declarations = new Set<unknown>(variables.flatMap(({ defs }) => defs.map(({ parent }) => parent)));
  ancestor(program, {
    VariableDeclaration(node, _state, ancestors) {
      if (declarations.has(node)) assignVariables(code, node, ancestors.at(-2)!);
    },
  });
  return { hoisted: hoisted.slice(0, offset), topLevelNames: variables.map(({ name }) => name) };
}

function assignVariables(code: MagicString, node: VariableDeclaration, parent: AnyNode): void {
  const { declarations, kind } = node;
  if (kind.endsWith('using')) throw createSyntaxError(node.loc!.start.line, 'Put `using` inside a block');
  const isLoopTarget = 'left' in parent && parent.left === node;
  replaceKeepingLines(code, node.start, declarations[0].start, isLoopTarget ? '' : 'void (');
  if (isLoopTarget) return;
  for (const { init, end } of declarations) if (!init && kind !== 'var') code.appendLeft(end, ' = void 0');
  const isUnterminated = code.original[node.end - 1] !== ';' && !('init' in parent && parent.init === node);
  code.appendLeft(declarations.at(-1)!.end, isUnterminated ? ');' : ')');
}
