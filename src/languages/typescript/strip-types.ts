import MagicString from 'magic-string';
import { extractLineBreaks } from '../../closure/syntax.ts';
import { createSyntaxError } from './syntax-error.ts';
import { translateEnum } from './translate-enum.ts';
import { getChildren, isTypeOnly, parseTypeScript, type TsNode } from './typescript-ast.ts';

const COMMENT = String.raw`/\*[^]*?\*/|//.*`;
const MODIFIER = new RegExp(
  String.raw`${COMMENT}|\b(public|private|protected|readonly|override|abstract)\s*`,
  'g',
);
const IDENTIFIER_PART = /[\p{ID_Continue}$]/u;
const ENDS_WITH_SEMICOLON =
  /^(Expression|Return|Throw)Statement$|^(Variable|ExportDefault)Declaration$|^PropertyDefinition$/;
const TYPE_NODE = /^TS(TypeAnnotation|TypeParameter(Declaration|Instantiation))$/;

/** Turns TypeScript into JavaScript, line for line. Throws a `SyntaxError` for what it cannot translate. */
export function stripTypes(source: string): string {
  return new TypeStripper(source).strip(parseTypeScript(source));
}

const createUnsupportedError = (node: TsNode, construct: string, advice: string): SyntaxError =>
  createSyntaxError(node.loc.start.line, `A program cannot hold ${construct}. ${advice}`);

class TypeStripper {
  readonly #source: string;
  readonly #code: MagicString;
  /** Where removed text starts and ends. Beside it, JavaScript might not insert the semicolon that TypeScript did. */
  readonly #removedStarts = new Set<number>();
  readonly #removedEnds = new Set<number>();
  /** The identifiers outside types and imports. */
  readonly #valueNames = new Set<string>();

  constructor(source: string) {
    this.#source = source;
    this.#code = new MagicString(source);
  }

  strip(program: TsNode): string {
    this.#visit(program, []);
    for (const statement of program.body) {
      if (statement.type === 'ImportDeclaration' && !isTypeOnly(statement))
        this.#removeUnusedImports(statement);
    }
    return this.#code.toString();
  }

  /** Keeps the line breaks of the replaced text, between `before` and `after`. */
  #replace(start: number, end: number, prefix = '', suffix = ''): void {
    const text = prefix + extractLineBreaks(this.#source.slice(start, end)) + suffix;
    const joinsWords = [start - 1, end].every((index) => IDENTIFIER_PART.test(this.#source.charAt(index)));
    this.#code.update(start, end, text || (joinsWords ? ' ' : ''));
    this.#removedStarts.add(start);
    this.#removedEnds.add(end);
  }

  /** The index of the first of `characters` from `start` on that is outside comments. */
  #findToken(characters: string, start: number): number {
    const pattern = new RegExp(`(?:${COMMENT}|[^${characters}])*`, 'y');
    pattern.lastIndex = start;
    return start + pattern.exec(this.#source)![0].length;
  }

  /** Inner nodes are edited first. `ancestors` starts with the parent. */
  #visit(node: TsNode, ancestors: TsNode[]): void {
    if (isTypeOnly(node)) return this.#replace(node.start, node.end, ';');
    if (node.type === 'ImportDeclaration') return;
    this.#assertSupported(node);
    const [parent] = ancestors;
    if (node.type === 'Identifier' && (parent.property !== node || parent.computed))
      this.#valueNames.add(node.name);

    const isAssertion = /^TS(AsExpression|SatisfiesExpression|TypeAssertion)$/.test(node.type);
    const thisParameter = node.params?.[0]?.name === 'this' ? node.params[0] : undefined;
    const childAncestors = [node, parent];
    // A shorthand property has one node as both its key and its value.
    for (const child of isAssertion ? [node.expression] : new Set(getChildren(node))) {
      if (child === thisParameter) {
        const next = this.#findToken(',)', child.end);
        this.#replace(child.start, this.#source[next] === ',' ? next + 1 : next);
      } else if (TYPE_NODE.test(child.type)) this.#removeType(child, node);
      else if (!node.implements?.includes(child)) this.#visit(child, childAncestors);
    }
    this.#translate(node, ancestors);
    this.#preserveStatementBoundaries(node, parent);
  }

  #assertSupported(node: TsNode): void {
    if (node.type === 'TSModuleDeclaration') {
      const head = this.#source.slice(node.start, node.id.end);
      throw createUnsupportedError(node, `\`${head}\``, 'Use a plain object, or top-level declarations');
    }
    if (node.type === 'Decorator') throw createUnsupportedError(node, 'a decorator', 'Call it as a function');
    if (node.accessor) throw createUnsupportedError(node, 'an `accessor` field', 'Use `get` and `set`');
    if (/^TS(ImportEquals|ExportAssignment|NamespaceExport)/.test(node.type))
      throw createUnsupportedError(
        node,
        '`import =`, `export =` or `export as`',
        'Use standard module syntax',
      );
  }

  /** No line break may follow `return` or `async`, or precede `=>`, so an arrow function's go in its parentheses. */
  #removeType(type: TsNode, owner: TsNode): void {
    if (owner.type !== 'ArrowFunctionExpression') return this.#replace(type.start, type.end);
    if (type === owner.typeParameters)
      return this.#replace(type.start, this.#findToken('(', type.end) + 1, '(');
    const closingParenthesis = this.#findToken(
      ')',
      owner.params.at(-1)?.end ?? owner.typeParameters?.end ?? owner.start,
    );
    this.#replace(closingParenthesis, type.end, '', ')');
  }

  #translate(node: TsNode, [parent, grandparent]: TsNode[]): void {
    switch (node.type) {
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
      case 'TSNonNullExpression':
        this.#replace(node.expression.end, node.end);
        // `a + b as T * c` multiplies the sum.
        if (parent.type === 'BinaryExpression' && /Binary|TSAs|TSSatisfies/.test(node.expression.type)) {
          this.#code.prependRight(node.start, '(').appendLeft(node.end, ')');
          this.#removedStarts.add(node.start);
        }
        return;
      case 'TSTypeAssertion':
        this.#replace(node.start, node.expression.start, '(');
        this.#code.appendLeft(node.end, ')');
        this.#removedEnds.add(node.end);
        return;
      case 'Identifier':
        // The parser also sets `optional` on the callee in `f?.<T>()`.
        if (node.optional && parent.callee !== node) this.#removeMarker(node.start);
        return;
      case 'VariableDeclarator':
        if (node.definite) this.#removeMarker(node.start);
        return;
      case 'TSParameterProperty':
        return this.#removeModifiers(node.start, (node.parameter.left ?? node.parameter).start);
      case 'PropertyDefinition':
      case 'MethodDefinition':
        this.#removeModifiers(node.start, node.key.start);
        if (node.optional || node.definite) this.#removeMarker(node.key.end);
        if (node.kind === 'constructor')
          this.#addParameterProperties(node.value, parent, !!grandparent.superClass);
        return;
      case 'ClassDeclaration':
      case 'ClassExpression':
        if (node.abstract) this.#removeModifiers(node.start, this.#source.indexOf('class', node.start));
        if (node.implements?.length) {
          const previous =
            node.superTypeParameters ??
            node.superTypeArguments ??
            node.superClass ??
            node.typeParameters ??
            node.id;
          this.#replace(
            previous?.end ?? this.#source.indexOf('implements', node.start),
            node.body.start,
            ' ',
          );
        }
        return;
      case 'TSEnumDeclaration':
        for (const replacement of translateEnum(this.#source, node, parent, grandparent))
          this.#replace(...replacement);
    }
  }

  #preserveStatementBoundaries(node: TsNode, parent: TsNode | undefined): void {
    const isInList = Array.isArray(parent?.body) || parent?.type === 'SwitchCase';
    const canContinueLine = node.type === 'ExpressionStatement' || parent?.type === 'ClassBody';
    if (isInList && canContinueLine && this.#removedStarts.has(node.start))
      this.#code.prependRight(node.start, ';');
    const isInLoopHead = parent?.type.startsWith('For') && parent.body !== node;
    if (ENDS_WITH_SEMICOLON.test(node.type) && !isInLoopHead && this.#removedEnds.delete(node.end))
      this.#code.appendLeft(node.end, ';');
  }

  /** Removes the `?` or `!` that follows a name. */
  #removeMarker(start: number): void {
    const index = this.#findToken('?!', start);
    this.#replace(index, index + 1);
  }

  #removeModifiers(start: number, end: number): void {
    for (const { 0: text, 1: modifier, index } of this.#source.slice(start, end).matchAll(MODIFIER)) {
      if (modifier) this.#replace(start + index, start + index + text.length);
    }
  }

  /** As under `useDefineForClassFields`: they are the first fields, and are assigned once `this` exists. */
  #addParameterProperties({ params, body }: TsNode, classBody: TsNode, isDerived: boolean): void {
    const names: string[] = params
      .filter(({ type }: TsNode) => type === 'TSParameterProperty')
      .map(({ parameter }: TsNode) => (parameter.left ?? parameter).name);
    if (names.length === 0) return;
    const superCall = body.body.find(({ expression }: TsNode) => expression?.callee?.type === 'Super');
    if (isDerived && !superCall) {
      throw createUnsupportedError(
        body,
        'parameter properties without a `super()` statement',
        'Call `super()` directly in the constructor',
      );
    }
    this.#code.appendLeft(classBody.start + 1, names.map((name) => `${name};`).join(''));
    const assignments = names.map((name) => `this.${name} = ${name};`).join(' ');
    this.#code.appendLeft(superCall?.end ?? body.start + 1, `;${assignments}`);
  }

  /** TypeScript drops the imports that are used only as types. */
  #removeUnusedImports({ specifiers, source, start, end }: TsNode): void {
    const used: TsNode[] = specifiers.filter(
      (specifier: TsNode) => !isTypeOnly(specifier) && this.#valueNames.has(specifier.local.name),
    );
    if (used.length === specifiers.length) return;
    const statements = used.map((specifier) => {
      const text = this.#source
        .slice(specifier.start, specifier.end)
        .replace(new RegExp(String.raw`${COMMENT}|\n`, 'g'), ' ');
      return `import ${specifier.type === 'ImportSpecifier' ? `{ ${text} }` : text} from ${source.raw};`;
    });
    this.#replace(start, end, `;${statements.join('')}`);
  }
}
