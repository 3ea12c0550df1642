import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PAGE_URL, renderReferencePage } from '../../tools/reference/reference-page.ts';
import { readReference } from '../../tools/reference/read-reference.ts';

test('docs/api.md is what `npm run docs` writes', () => {
  expect(readFileSync(PAGE_URL, 'utf8').replaceAll('\r\n', '\n')).toBe(renderReferencePage());
});

test('every public member has a summary, and every method an example', () => {
  const members = readReference().flatMap((owner) => owner.members);
  const undocumentedMembers = members.filter(
    ({ summary, example, isImplemented }) => !summary || (isImplemented && !example),
  );
  expect(undocumentedMembers.map(({ owner, name }) => `${owner}.${name}`)).toEqual([]);
  expect(members).toContainEqual(
    expect.objectContaining({
      owner: 'RDD',
      name: 'take',
      section: 'Actions',
      signature: 'take(n: number): Promise<T[]>',
    }),
  );
});
