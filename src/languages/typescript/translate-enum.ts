import { getChildren, parseTypeScript, type TsNode } from './typescript-ast.ts';

type Replacement = [start: number, end: number, text: string];

/** In the code of an enum: its object, and the value of its latest member. */
const [ENUM, VALUE] = ['__kindling_enum', '__kindling_value'];

/** Members become constants, so that initializers find them by ordinary scoping. */
export function translateEnum(
  source: string,
  node: TsNode,
  parent: TsNode,
  grandparent: TsNode,
): Replacement[] {
  const [{ start }, block] = parent.declaration === node ? [parent, grandparent] : [node, parent];
  const { name } = node.id;
  const getKey = ({ id }: TsNode): string => id.name ?? id.value;
  const earlierDeclarations = getChildren(block)
    .map((statement) => statement.declaration ?? statement)
    .filter(
      (other) => other.type === node.type && other.id.name === name && other.end <= start && !other.declare,
    );
  const initializers: string = node.members
    .map(({ initializer }: TsNode) => initializer && source.slice(initializer.start, initializer.end))
    .join();
  const declareMember = (key: string): string =>
    initializers.includes(key) && isVariableName(key) ? `const ${key} = ${ENUM}.${key};` : '';

  let pending =
    `${earlierDeclarations.length > 0 ? ';' : 'let '}${name} = ((${ENUM}, ${VALUE} = -1, ${name} = ${ENUM}) => {{` +
    earlierDeclarations.flatMap(({ members }) => members.map(getKey).map(declareMember)).join('');
  const replacements: Replacement[] = [];
  let offset = start;
  for (const member of node.members) {
    const { initializer } = member;
    const key = JSON.stringify(getKey(member));
    if (initializer) {
      replacements.push([offset, initializer.start, `${pending}${VALUE} = `]);
      [pending, offset] = [';', initializer.end];
    } else pending += `${VALUE}++;`;
    pending += `${ENUM}[${key}] = ${VALUE}; if (typeof ${VALUE} !== 'string') ${ENUM}[${VALUE}] = ${key};`;
    pending += declareMember(getKey(member));
  }
  replacements.push([
    offset,
    node.end,
    `${pending}} return ${ENUM}; })(${earlierDeclarations.length > 0 ? name : '{}'});`,
  ]);
  return replacements;
}

/** Whether `const name` is valid: an enum's member may have any string or reserved word as its name. */
function isVariableName(name: string): boolean {
  try {
    return parseTypeScript(`const ${name} = 0`).body[0].declarations[0].id.name === name;
  } catch {
    return false;
  }
}
