import type {
  AnyNode,
  BlockStatement,
  Class,
  Function as FunctionNode,
  Identifier,
  ObjectExpression,
  Program,
} from 'acorn';
import { ancestor } from 'acorn-walk';
import type { Reference, ScopeManager } from 'eslint-scope';
import MagicString from 'magic-string';
import { AMBIGUOUS_GLOBALS } from '../../closure/builtins.ts';
import { getMemberPath, parseModule, analyzeScopes } from '../../closure/syntax.ts';

/** The name by which transformed code calls `capture` of src/closure/capture.ts. */
export const CAPTURE_NAME = '__kindling_capture';

const DEFAULT_EXPORT = '__kindling_default';

type Definition = AnyNode & (FunctionNode | Class);

export interface CaptureOptions {
  /** Encodes the location in the user's source of the 1-based lines `firstLine` to `lastLine`. See src/closure/source-location.ts. */
  getSourceLocation(firstLine: number, lastLine: number): string;
  /**
   * Emits code for a bundler. Functions that capture no variable are unchanged, and a top-level function is
   * registered in a way that lets the bundler drop it if it is unused.
   */
  forBundle?: boolean;
}

/**
 * Registers each function and class in `source` with a reader of its captured variables. Preserves line numbers,
 * function names, hoisting and `this`. Throws acorn's `SyntaxError`.
 */
export function addCaptures(source: string, options: CaptureOptions): MagicString {
  const insertedSemicolons: number[] = [];
  const program = parseModule(source, {
    locations: true,
    onInsertedSemicolon: (offset) => insertedSemicolons.push(offset),
  });
  const captureReaders = new CaptureReaders(program);
  const code = new MagicString(source);
  const wrappedEnds = new Set<number>();

  const visitDefinition = (definition: FunctionNode | Class, _state: unknown, ancestors: AnyNode[]): void => {
    const node = definition as Definition;
    const parent = ancestors.at(-2)!;
    const elements = captureReaders.getElements(node);
    if (options.forBundle && !captureReaders.needsCapture(node)) return;
    const firstNode = parent.type === 'Property' && parent.method ? parent : node;
    const location = options.getSourceLocation(firstNode.loc!.start.line, node.loc!.end.line);
    const readerSource = `() => [${elements.join(', ')}]`;
    const trailingArguments = `, ${readerSource}, '${location}')`;

    if (node.type === 'FunctionDeclaration') {
      const hoistOffset = getHoistOffset(node, ancestors);
      const name = node.id?.name ?? nameDefaultExport(code, node, hoistOffset);
      if (options.forBundle && /^(Program|Export)/.test(parent.type)) {
        // The bundler keeps this pure call only while the function's own body refers to its result.
        const alias = `__kindling_alias_${name}`;
        const aliasReaderSource = `() => [${[...elements, alias].join(', ')}]`;
        code.appendLeft(
          hoistOffset,
          `;var ${alias} =${PURE_CALL}${name}, ${aliasReaderSource}, '${location}');`,
        );
        code.appendLeft(getBodyStart(node.body), `;if (${alias} === 0) ${alias}();`);
      } else code.appendLeft(hoistOffset, `;${CAPTURE_NAME}(${name}${trailingArguments};`);
    } else if (node.type === 'ClassDeclaration' && node.id)
      wrapClassDeclaration(code, node, parent, trailingArguments);
    else wrapExpression(code, node, ancestors, trailingArguments);
    wrappedEnds.add(node.end);
  };
  // A spread would call an accessor, so those of an object literal are registered together.
  const visitObject = (node: ObjectExpression): void => {
    const accessors = node.properties.flatMap((property) =>
      property.type === 'Property' && property.kind !== 'init' ? [property.value as Definition] : [],
    );
    if (!accessors.some((accessor) => !options.forBundle || captureReaders.needsCapture(accessor))) return;
    const elements = new Set(accessors.flatMap((accessor) => captureReaders.getElements(accessor)));
    const location = options.getSourceLocation(node.loc!.start.line, node.loc!.end.line);
    wrapNode(code, node, `(${PURE_CALL}[`, `, 0], () => [${[...elements].join(', ')}], '${location}'))`);
  };
  ancestor(program, { Function: visitDefinition, Class: visitDefinition, ObjectExpression: visitObject });

  // A call, unlike an arrow function, would continue into a next line that starts with a bracket.
  for (const offset of insertedSemicolons) if (wrappedEnds.has(offset)) code.appendLeft(offset, ';');
  return code;
}

const PURE_CALL = ` /* @__PURE__ */ ${CAPTURE_NAME}(`;

function wrapNode(code: MagicString, node: AnyNode, prefix: string, suffix: string): void {
  code.prependRight(node.start, prefix).appendLeft(node.end, suffix);
}

/** The offset to which the function declaration `node` is hoisted, and at which it must be registered. */
function getHoistOffset(node: AnyNode, ancestors: AnyNode[]): number {
  const block = ancestors.findLast(
    (enclosingNode) => enclosingNode !== node && !enclosingNode.type.startsWith('Export'),
  )!;
  const statements = (block.type === 'SwitchCase' ? block.consequent : (block as Program).body) as AnyNode[];
  return statements.find((statement) => !('directive' in statement))!.start;
}

/** The offset of the first statement after any directives. */
function getBodyStart({ body, end }: BlockStatement): number {
  return body.find((statement) => !('directive' in statement))?.start ?? end - 1;
}

/** Binds `export default function () {}` to a variable, and preserves its `name`. */
function nameDefaultExport(code: MagicString, node: Definition, hoistOffset: number): string {
  const head = /^(?:\/\*[^]*?\*\/|\/\/.*|[^(])*/.exec(code.original.slice(node.start, node.body.start))![0];
  code.appendLeft(node.start + head.length, ` ${DEFAULT_EXPORT}`);
  code.appendLeft(hoistOffset, `;Reflect.defineProperty(${DEFAULT_EXPORT}, 'name', { value: 'default' });`);
  return DEFAULT_EXPORT;
}

function wrapClassDeclaration(
  code: MagicString,
  node: AnyNode & Class,
  parent: AnyNode,
  trailingArguments: string,
): void {
  const { name } = node.id!;
  if (parent.type === 'ExportDefaultDeclaration')
    code.appendLeft(node.end, `${CAPTURE_NAME}(${name}${trailingArguments};`);
  else wrapNode(code, node, `let ${name} =${PURE_CALL}`, `${trailingArguments};`);
}

function wrapExpression(
  code: MagicString,
  node: Definition,
  ancestors: AnyNode[],
  trailingArguments: string,
): void {
  const parent = ancestors.at(-2)!;
  if (parent.type === 'MethodDefinition' || (parent.type === 'CallExpression' && parent.callee === node))
    return;
  if (parent.type === 'PropertyDefinition' && parent.computed) return;
  if (parent.type === 'Property' && parent.value === node) {
    if (parent.kind !== 'init') return;
    if (parent.method || parent.computed) {
      // In an object of its own, a method would see another `super`.
      if (!/\bsuper\b/.test(code.original.slice(node.start, node.end)))
        wrapNode(code, parent, `...${PURE_CALL}[{ `, ` }]${trailingArguments}`);
      return;
    }
  }

  const name = node.id ? undefined : inferFunctionName(node, parent);
  const end = node.type === 'ClassDeclaration' ? ';' : '';
  if (parent.type === 'NewExpression' && parent.callee === node)
    wrapNode(code, node, `(${PURE_CALL}`, `${trailingArguments})`);
  else if (name === undefined || name === '__proto__') wrapNode(code, node, PURE_CALL, trailingArguments);
  else wrapNode(code, node, `${PURE_CALL}{ ${JSON.stringify(name)}: `, ` }${trailingArguments}${end}`);
}

/** The `name` that JavaScript infers for the anonymous function `node` from its `parent`. */
function inferFunctionName(node: AnyNode, parent: AnyNode): string | undefined {
  const getIdentifierName = (target: AnyNode): string | undefined =>
    target.type === 'Identifier' ? target.name : undefined;
  switch (parent.type) {
    case 'VariableDeclarator':
      return getIdentifierName(parent.id);
    case 'AssignmentPattern':
      return getIdentifierName(parent.left);
    case 'AssignmentExpression':
      return ['=', '||=', '&&=', '??='].includes(parent.operator)
        ? getIdentifierName(parent.left)
        : undefined;
    case 'Property':
    case 'PropertyDefinition':
      if (parent.value !== node) return undefined;
      if (parent.key.type === 'PrivateIdentifier') return `#${parent.key.name}`;
      return parent.key.type === 'Literal' ? String(parent.key.value) : getIdentifierName(parent.key);
    case 'ExportDefaultDeclaration':
      return 'default';
    default:
      return undefined;
  }
}

/** Generates the elements of the `read` function of a `Capture`. */
class CaptureReaders {
  readonly #scopes: ScopeManager;
  /** For the `a` of each `a.b`, that `b`. */
  readonly #members = new Map<unknown, string>();

  constructor(program: Program) {
    this.#scopes = analyzeScopes(program);
    ancestor(program, {
      MemberExpression: (member) => {
        const path = member.object.type === 'Identifier' ? getMemberPath(member) : undefined;
        if (path) this.#members.set(member.object, path[1]);
      },
    });
  }

  /** Whether the text of `node` is not enough to serialize it. */
  needsCapture(node: Definition): boolean {
    const { through } = this.#scopes.acquire(node as never)!;
    return (
      this.getElements(node).length > 0 ||
      through.some(({ identifier }) => AMBIGUOUS_GLOBALS.has(identifier.name))
    );
  }

  getElements(node: Definition): string[] {
    const scope = this.#scopes.acquire(node as never)!;
    const elements = new Set(scope.through.flatMap((reference) => this.#getReferenceElements(reference)));
    // A bundler may turn `class A {}` into `var A = class {}`, which makes `A` a captured variable.
    const usesOwnName =
      node.type === 'ClassDeclaration' && node.id && scope.set.get(node.id.name)?.references.length;
    if (usesOwnName) elements.add((node.id as Identifier).name);
    return [...elements];
  }

  #getReferenceElements(reference: Reference): string[] {
    const definition = reference.resolved?.defs[0];
    if (!definition) return [];
    const { name } = reference.identifier;
    // Naming a whole namespace would keep all of its exports in the bundle, and send them all to the workers.
    const member =
      definition.node.type === 'ImportNamespaceSpecifier' && this.#members.get(reference.identifier);
    if (member) return [`${name}[${JSON.stringify(member)}]`];
    const isConstant =
      definition.type === 'ImportBinding' ||
      (definition.type === 'Variable' && !['let', 'var'].includes(definition.parent.kind));
    return reference.isWrite() && !isConstant ? [name, `(${name}$) => ${name} = ${name}$`] : [name];
  }
}
