import { expect, test } from 'vitest';
import { createTestContext, recordEvents } from '../test-context.ts';

test('overlapping calls of next resolve in order, across partitions', async () => {
  const iterator = createTestContext().range(0, 8, 1, 2).toLocalIterator();
  const calls = [iterator.next(), iterator.next(), iterator.next()];
  await calls[0];
  calls.push(...Array.from({ length: 6 }, () => iterator.next()));
  expect((await Promise.all(calls)).map(({ value }) => value)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, undefined]);
});

test('break closes the iterator, and no later partition is computed', async () => {
  const sc = createTestContext();
  const events = recordEvents(sc);
  const iterator = sc.range(0, 8, 1, 2).toLocalIterator();
  for await (const x of iterator) if (x === 1) break;
  expect(await iterator.next()).toEqual({ done: true, value: undefined });
  expect(events('jobStart')).toHaveLength(1);
});
