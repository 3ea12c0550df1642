/** Binds each physical step to its operator and to the task's functions. */
import type { Bytes } from '../../src/data/block-format.ts';
import { decodeValue } from '../../src/data/codec.ts';
import { snapshotChangedParts, snapshotValue } from '../../src/data/snapshot.ts';
import { SHARES_OUTPUT } from '../../src/plan/function-summary.ts';
import type { PartitionedStep } from '../../src/plan/physical-plan.ts';
import { createComparator, type KeyOrder } from '../../src/plan/ordering.ts';
import type { Ordering, Fn } from '../../src/plan/steps.ts';
import { count, fold, glom, top } from '../operators/aggregates.ts';
import { BufferedInput } from '../operators/buffered-input.ts';
import { combine } from '../operators/combine.ts';
import { applyToIterators, take } from '../operators/iterate.ts';
import { sort } from '../operators/sort.ts';
import type { Callable } from '../pipeline/sink.ts';
import type { InlinableFunction, LoopStep } from '../pipeline/loop-step.ts';
import { createErrorContext, type ErrorContext, type Stream } from '../pipeline/stream.ts';
import type { StreamTracer } from '../trace/stream-tracer.ts';
import type { FusibleStep, WholePartitionStep } from './step-groups.ts';
import type { TaskScope } from './task-scope.ts';

export function toLoopStep(
  { step, partition }: PartitionedStep<FusibleStep>,
  scope: TaskScope,
  tracer: StreamTracer,
): LoopStep {
  if (step.op === 'tap') {
    return {
      op: 'trace',
      operator: step.rdd.operator,
      partition,
      operand: tracer.createCounter(step, partition),
    };
  }
  const errorContext = createErrorContext(step, partition);
  if (!('fn' in step)) return { ...errorContext, op: step.op };
  const effects = scope.getEffects(step.fn);
  const operand = scope.resolveFunction(step.fn, partition);
  return {
    ...errorContext,
    op: step.op,
    cacheKey: scope.getCode(step.fn),
    operand,
    inlinable: scope.getInlinable(step.fn, operand),
    // One call can emit an object twice, or mutate it between two yields.
    effects:
      step.op === 'flatMap' || step.op === 'flatMapValues' ? { ...effects, mayShareOutput: true } : effects,
  };
}

/** Applies a step that consumes the whole of `input`. */
export function openStep(
  step: WholePartitionStep,
  input: Stream,
  scope: TaskScope,
  errorContext: ErrorContext,
  tracer: StreamTracer,
): Stream {
  const { memory } = scope;
  const { partition } = errorContext;
  switch (step.op) {
    case 'mapPartitions': {
      const fn = scope.resolveFunction(step.fn, partition);
      const operand = ([iterator]: unknown[]): unknown =>
        step.withIndex ? fn(partition, iterator) : fn(iterator);
      const op = ({ records: 'flatMapPartition', record: 'map', nothing: 'foreach' } as const)[
        step.resultKind
      ];
      return applyToIterators([input], {
        ...errorContext,
        op,
        cacheKey: scope.getCode(step.fn),
        operand,
        effects: SHARES_OUTPUT,
      });
    }
    case 'combine': {
      const merge = resolveAggregator(step.merge, scope, partition);
      const zero = step.zero && createZeroFactory(step.zero);
      const create: Callable = zero
        ? (value) => merge(zero(), value)
        : resolveAggregator(
            step.create ?? { builtin: 'identity', argument: undefined },
            scope,
            partition,
            true,
          );
      const cacheKey = `${zero ? 'zero' : scope.getCode(step.create)}\0${scope.getCode(step.merge)}`;
      const pairs = tracer.markPairs(input);
      return combine(pairs, {
        errorContext,
        cacheKey,
        create,
        merge,
        inlinable: getInlinableAggregator(step.merge, merge, scope),
        memory,
        mayForwardInput: step.mayForwardInput,
        keyCounter: tracer.traceCombine(),
      });
    }
    case 'fold': {
      const [fn, cacheKey] = [resolveAggregator(step.fn, scope, partition), scope.getCode(step.fn)];
      return fold(input, {
        errorContext,
        cacheKey,
        fn,
        inlinable: getInlinableAggregator(step.fn, fn, scope),
        ownsInput: 'user' in step.fn,
        zero: step.zero && { value: decodeValue(step.zero) },
      });
    }
    case 'sort':
      return tracer.traceSort(input, (pairs) =>
        sort(new BufferedInput(pairs, memory, errorContext), resolveOrdering(step, scope, partition)),
      );
    case 'take':
      return take(input, step.count, errorContext);
    case 'top':
      return top(input, step.count, resolveOrdering(step, scope, partition), memory.arena, errorContext);
    case 'count':
      return count(input, errorContext);
    case 'glom':
      return glom(input, errorContext);
  }
}

/** Returns a function that creates a new copy of the zero value on each call. */
function createZeroFactory(encoded: Bytes): () => unknown {
  const zero = decodeValue(encoded);
  if (typeof zero !== 'object' || zero === null) return () => zero;
  return () => decodeValue(encoded);
}

/** A function whose result is retained. If it may return a captured object, each new result is copied. */
function resolveAggregator(fn: Fn, scope: TaskScope, partition: number, isUnary = false): Callable {
  const aggregate = scope.resolveFunction(fn, partition);
  if (!scope.getEffects(fn).mayShareOutput) return aggregate;
  if (isUnary) return (value) => snapshotValue(aggregate(value));
  return (total, value) => {
    const result = aggregate(total, value);
    return typeof result !== 'object' || result === value ? result : snapshotChangedParts(result, total);
  };
}

function getInlinableAggregator(fn: Fn, operand: Callable, scope: TaskScope): InlinableFunction | undefined {
  return scope.getEffects(fn).mayShareOutput ? undefined : scope.getInlinable(fn, operand);
}

function resolveOrdering(ordering: Ordering, scope: TaskScope, partition: number): KeyOrder {
  const compareKeys = createComparator(ordering, (fn) => scope.resolveKeyFunction(fn, partition));
  return { ascending: ordering.ascending, compareKeys };
}
