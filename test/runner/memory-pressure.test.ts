import { expect, onTestFinished, test } from 'vitest';
import { Runner } from '../../src/program/runner/index.ts';
import { createTestContext, recordEvents } from '../test-context.ts';

test('a driver worker frees unreachable checkpoints without a forced garbage collection', async () => {
  const sc = createTestContext({ workers: 1 });
  const getEvents = recordEvents(sc);
  const runner = new Runner(sc);
  onTestFinished(() => runner.dispose());
  const source = `
    let rdd = sc.range(0, 1, 1, 1).map(() => new Uint8Array(5 * 2 ** 20));
    for (let round = 0; round < 60; round++) {
      rdd = rdd.map((bytes) => bytes).checkpoint();
      await rdd.count();
    }`;
  expect(await runner.run(source)).toEqual({ status: 'succeeded' });
  const peakBytes = Math.max(...getEvents('memory').map(({ memoryBytes }) => memoryBytes));
  expect(peakBytes).toBeGreaterThan(5 * 2 ** 20);
  expect(peakBytes).toBeLessThan(200 * 2 ** 20);
});
