import { compileScript } from '../../src/closure/stack.ts';
import { KindlingError } from '../../src/errors.ts';
import type { ForeignRuntime, ForeignStep, RuntimeDefinition } from '../../src/plan/foreign.ts';
import type { UserFn } from '../../src/plan/steps.ts';
import type { PartitionedStep, PhysicalInput } from '../../src/plan/physical-plan.ts';
import { applyToIterators } from '../operators/iterate.ts';
import type { Stream } from '../pipeline/stream.ts';
import type { StreamTracer } from '../trace/stream-tracer.ts';
import type { TaskScope } from './task-scope.ts';

/** One entry for each language that this worker has run. A factory may hold state, such as an interpreter. */
const factoriesBySource = new Map<string, (...args: unknown[]) => Promise<ForeignRuntime>>();

function findRuntime({ steps, inputs }: PhysicalInput): UserFn | undefined {
  for (const { step } of steps) if (step.op === 'foreign') return step.runtime;
  return inputs.map(findRuntime).find(Boolean);
}

/** Starts the runtime of a task's foreign steps, if it has any. */
export function startRuntime(input: PhysicalInput, scope: TaskScope): Promise<ForeignRuntime> | undefined {
  const fn = findRuntime(input);
  if (!fn) return undefined;
  const { source, args } = scope.resolveFunction(fn, 0)() as RuntimeDefinition;
  if (!factoriesBySource.has(source))
    factoriesBySource.set(source, compileScript('kindling-runtime.js', [], `return ${source}`)());
  const runtime = factoriesBySource.get(source)!(...args);
  // The runtime's source has no access to the error classes, so it reports its own errors by `code`.
  return runtime.catch((error: Error & { code?: unknown }) => {
    throw typeof error.code === 'string' ? new KindlingError(error.code, error.message) : error;
  });
}

export function openForeign(
  run: PartitionedStep[],
  input: Stream,
  scope: TaskScope,
  tracer: StreamTracer,
): Stream {
  const steps = run.map(({ step, partition }): ForeignStep =>
    step.op === 'tap'
      ? { partition, trace: tracer.openTrace(step, partition) }
      : { partition, payload: 'fn' in step && scope.resolveFunction(step.fn, partition)() },
  );
  const { step, partition } = run.at(-1)!;
  return applyToIterators([input], {
    op: 'flatMapPartition',
    cacheKey: 'foreign',
    operator: step.op === 'tap' ? step.rdd.operator : step.operator,
    partition,
    operand: ([records]: Iterable<unknown>[]) => scope.runtime!.run(steps, records),
  });
}
