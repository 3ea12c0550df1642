/** Reads the public API from the source's doc comments, for the reference page and for editors. */
import { readFileSync } from 'node:fs';
import { type ESTree, parseSync } from 'vite';

/** The file that declares each public class or interface, in the order of the reference. */
const OWNER_PATHS = {
  SparkContext: 'src/rdd/context.ts',
  SparkOptions: 'src/rdd/options.ts',
  RDD: 'src/rdd/rdd.ts',
  FileSystem: 'src/rdd/files/file-system.ts',
  Broadcast: 'src/rdd/broadcast.ts',
  Accumulator: 'src/rdd/accumulator.ts',
  TaskContext: 'src/rdd/task-context.ts',
};

export interface Member {
  name: string;
  owner: string;
  /** The nearest `// Section:` comment above the member. */
  section: string | undefined;
  /** One line for each overload. */
  signature: string;
  summary: string;
  /** A program, which may end in `// => value`. */
  example: string | undefined;
  /** False for a member of an interface. */
  isImplemented: boolean;
}

export interface Owner {
  name: string;
  summary: string;
  members: Member[];
}

type Span = { start: number; end: number };
type MemberNode = ESTree.ClassElement | ESTree.TSSignature;
type SourceFile = ReturnType<typeof parseFile>;

export function readReference(): Owner[] {
  return Object.entries(OWNER_PATHS).map(([name, path]) => readOwner(name, parseFile(path)));
}

export function readErrors(): { name: string; summary: string; codes: string[] }[] {
  const file = parseFile('src/errors.ts');
  return file.exports.flatMap((statement) => {
    const { declaration } = statement;
    if (declaration?.type !== 'ClassDeclaration' || !declaration.superTypeArguments) return [];
    return {
      name: declaration.id!.name,
      summary: readDocComment(statement, file).summary,
      codes: getText(declaration.superTypeArguments, file).match(/[A-Z_]+/g)!,
    };
  });
}

function parseFile(path: string) {
  const source = readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
  const { program, comments } = parseSync(path, source);
  return { source, comments, exports: program.body.filter((node) => node.type === 'ExportNamedDeclaration') };
}

const getText = ({ start, end }: Span, { source }: SourceFile): string => source.slice(start, end);

/** Returns the members that `declaration` gives to `owner`, as a class, an interface or a constant with a literal type. */
function getMemberNodes({ declaration }: ESTree.ExportNamedDeclaration, owner: string): MemberNode[] {
  if (declaration?.type === 'ClassDeclaration' || declaration?.type === 'TSInterfaceDeclaration')
    return declaration.id?.name === owner ? declaration.body.body : [];
  if (declaration?.type !== 'VariableDeclaration') return [];
  const { id } = declaration.declarations[0];
  if (id.type !== 'Identifier' || id.name !== owner) return [];
  const type = (id.typeAnnotation as ESTree.TSTypeAnnotation | null | undefined)?.typeAnnotation;
  return type?.type === 'TSTypeLiteral' ? type.members : [];
}

const getBody = (node: MemberNode): Span | null =>
  node.type === 'MethodDefinition' ? node.value.body : null;

function readOwner(owner: string, file: SourceFile): Owner {
  const statements = file.exports.filter((statement) => getMemberNodes(statement, owner).length > 0);
  const members = new Map<string, Member>();
  for (const statement of statements) {
    const isImplemented = statement.declaration!.type !== 'TSInterfaceDeclaration';
    for (const node of getMemberNodes(statement, owner)) {
      if (!('key' in node) || node.key.type !== 'Identifier' || ('kind' in node && node.kind === 'set'))
        continue;
      const { summary, example, isInternal } = readDocComment(node, file);
      if (isInternal) continue;
      const { name } = node.key;
      const signature = formatSignature(node, owner, file);
      const section = file.comments
        .findLast(({ start, value }) => start < node.start && value.startsWith(' Section: '))
        ?.value.replace(' Section: ', '');
      const overloadedMember = members.get(name);
      if (!overloadedMember)
        members.set(name, { name, owner, section, signature, summary, example, isImplemented });
      else if (!getBody(node)) overloadedMember.signature += `\n${signature}`;
    }
  }
  return {
    name: owner,
    summary: readDocComment(statements[0], file).summary,
    members: [...members.values()],
  };
}

function formatSignature(node: MemberNode, owner: string, file: SourceFile): string {
  return getText({ start: node.start, end: getBody(node)?.start ?? node.end }, file)
    .replace(/\s+/g, ' ')
    .replace(/\( /g, '(')
    .replace(/,? \)/g, ')')
    .replace(/^get (\w+)\(\)/, '$1')
    .replace(/^constructor/, `new ${owner}`)
    .replace(/^readonly |;? ?$/g, '');
}

function readDocComment(
  node: Span,
  file: SourceFile,
): { summary: string; example?: string; isInternal: boolean } {
  const comment = file.comments.findLast(({ end }) => end <= node.start);
  const isAttached =
    comment?.type === 'Block' && getText({ start: comment.end, end: node.start }, file).trim() === '';
  const text = isAttached ? comment.value.replace(/^ *\* ?/gm, '') : '';
  const [summary, example] = text.split('@example').map((part) => part.trim());
  return { summary: summary.replace(/\s+/g, ' '), example, isInternal: summary.includes('@internal') };
}
