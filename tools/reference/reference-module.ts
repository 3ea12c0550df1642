import type { Plugin } from 'vite';
import { type Member, readReference } from './read-reference.ts';

const MODULE_ID = 'virtual:api-reference';

/** A Vite plugin that gives the editor the API's doc comments as a module. */
export function serveReferenceModule(): Plugin {
  return {
    name: 'api-reference',
    resolveId: (id) => (id === MODULE_ID ? `\0${MODULE_ID}` : undefined),
    load: (id) =>
      id === `\0${MODULE_ID}` ? `export default ${JSON.stringify(getMembersByClass())};` : undefined,
  };
}

function getMembersByClass() {
  const classes = readReference().filter(({ name }) => name !== 'SparkOptions');
  const describeMember = ({ name, owner, signature, summary, example }: Member) => {
    const returnType = /(?:\)|^\w+): (\w+)(?:<.*>)?(?: \| \w+)?$/m.exec(signature)?.[1];
    const gives =
      returnType === 'this' ? owner : classes.find((candidate) => candidate.name === returnType)?.name;
    // The last overload is the general one.
    return { name, signature: signature.split('\n').at(-1), summary, example, gives };
  };
  return Object.fromEntries(
    classes.map(({ name, members }) => [
      name,
      members.filter((member) => member.name !== 'constructor').map(describeMember),
    ]),
  );
}
