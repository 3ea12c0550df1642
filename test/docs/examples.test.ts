/** Runs each `ts` block of the docs as a program. `docs/api.md` holds the `@example`s of the source. */
import { describe, expect, test } from 'vitest';
import { formatValue } from '../../src/data/format.ts';
import { runProgram } from '../../src/program/index.ts';
import { createTestContext } from '../test-context.ts';

const pages = import.meta.glob<string>(['/README.md', '/docs/*.md'], {
  query: '?raw',
  import: 'default',
  eager: true,
});

for (const [path, page] of Object.entries(pages)) {
  const text = page.replaceAll('\r\n', '\n');
  const examples = [...text.matchAll(/^ *```ts\n(.*?)\n *```$/gms)].map(({ 1: source, index }) => ({
    source,
    line: text.slice(0, index).split('\n').length,
  }));
  if (examples.length === 0) continue;

  describe(path, () => {
    test.for(examples)('line $line', async ({ source }) => {
      const { value } = await runProgram(source, { sc: createTestContext() });
      const expectedValues = source.split('// => ').slice(1);
      expect(expectedValues, 'only the last value can be stated').toEqual(
        expectedValues.length > 0 ? [formatValue(value)] : [],
      );
    });
  });
}
