import { afterAll, describe, expect, inject, test } from 'vitest';
import { SparkContext } from '../../src/index.ts';
import { runProgram } from '../../src/program/index.ts';
import { recordEvents } from '../test-context.ts';
import { TINY_WORKING_SIZES } from './arbitraries.ts';
import { assertExactProvenance } from './provenance-model.ts';

describe.for([
  ['default working sizes', {}],
  ['buckets, evictions and spills', { workingSizes: TINY_WORKING_SIZES, memoryBytes: 4000 }],
] as const)('with %s', ([, options]) => {
  const [traced, untraced] = [true, false].map(
    (trace) =>
      new SparkContext({
        ...options,
        trace,
        workers: 1,
        disabledOptimizations: inject('disabledOptimizations'),
      }),
  );
  const getEvents = recordEvents(traced);
  afterAll(() => Promise.all([traced.stop(), untraced.stop()]));

  test('sources are exact, and tracing changes no record or order', async () => {
    const run = async (source: string) => {
      const [on, off] = await Promise.all([traced, untraced].map((sc) => runProgram(source, { sc })));
      expect(on.value, source).toBe(off.value);
      return on.value;
    };
    await assertExactProvenance('typescript', run, getEvents);
  });
});
