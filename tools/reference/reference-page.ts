import { type Owner, readErrors, readReference } from './read-reference.ts';

export const PAGE_URL = new URL('../../docs/api.md', import.meta.url);

const INTRODUCTION = `<!-- Made from the doc comments by \`npm run docs\`. Edit those, not this file. -->
<!-- prettier-ignore-start -->

# API reference

Import these names from \`kindling-rdd\`. A call that returns an RDD runs nothing. A call that needs data returns a
promise. In the examples, \`sc\` has a \`defaultParallelism\` of 2.

[Functions and variables](functions.md) covers \`closure\`, \`runProgram\` and the Vite plugin.
[Coming from Spark](coming-from-spark.md) gives the rules for records, equality and order.

In signatures, \`Pair\` is \`[key, value]\`. \`Inferred\` is any value, and \`Merged<T>\` and \`Growable<T>\` are \`T\`. They
only steer how array literals infer.`;

const formatCodeBlock = (info: string, code = ''): string => `\`\`\`${info}\n${code}\n\`\`\``;
const formatCode = (text: string): string => `\`${text.replaceAll('|', '\\|')}\``;
const formatTable = (header: string[], rows: string[][]): string =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function renderOwner({ name, summary, members }: Owner) {
  const interfaceMembers = members.filter(({ isImplemented }) => !isImplemented);
  const sections = new Set<string>();
  return [
    `## ${name}`,
    summary,
    interfaceMembers.length > 0 &&
      formatTable(
        ['Member', 'Meaning'],
        interfaceMembers.map((member) => [formatCode(member.signature), member.summary]),
      ),
    ...members
      .filter(({ isImplemented }) => isImplemented)
      .flatMap((member) => [
        member.section &&
          !sections.has(member.section) &&
          sections.add(member.section) &&
          `### ${member.section}`,
        `${member.section ? '####' : '###'} ${member.name}`,
        formatCodeBlock('ts no-run', member.signature),
        member.summary,
        formatCodeBlock('ts', member.example),
      ]),
  ];
}

/** Returns the text of `docs/api.md`. */
export function renderReferencePage(): string {
  const owners = readReference();
  const contents = [...owners.map(({ name }) => name), 'Errors'].map(
    (name) => `[${name}](#${name.toLowerCase()})`,
  );
  const blocks = [
    INTRODUCTION,
    contents.join(' · '),
    ...owners.flatMap(renderOwner),
    '## Errors',
    'Each class extends `KindlingError` and has a `code` that is stable across releases. Where they are known, an error\n' +
      'also has `operator`, `partition` and `line`.',
    formatTable(
      ['Class', 'Meaning', 'Codes'],
      readErrors().map(({ name, summary, codes }) => [
        formatCode(name),
        summary,
        codes.map(formatCode).join(', '),
      ]),
    ),
    '<!-- prettier-ignore-end -->',
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
