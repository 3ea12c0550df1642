import { expect, test } from 'vitest';
import { MAX_NAMED_FUNCTIONS } from '../../src/plan/function-transport.ts';
import { createTestContext } from '../test-context.ts';

// oxlint-disable-next-line no-implied-eval
const createAppender = (term) => new Function(`return (x) => x + ' ${term}'`)();

test('a worker runs the correct function after its function cache reaches capacity', async () => {
  const sc = createTestContext({ workers: 1 });
  const count = MAX_NAMED_FUNCTIONS + 100;
  for (const direction of [1, -1]) {
    const terms = Array.from({ length: count }, (_, i) => (direction > 0 ? i : count - 1 - i));
    for (let start = 0; start < count; start += 100) {
      const batchTerms = terms.slice(start, start + 100);
      const rdd = batchTerms.reduce((rdd, term) => rdd.map(createAppender(term)), sc.parallelize([''], 1));
      expect(await rdd.first()).toBe(` ${batchTerms.join(' ')}`);
    }
  }
});
