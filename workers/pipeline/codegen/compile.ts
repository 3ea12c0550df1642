import { BoundedCache } from '../../../src/data/bounded-cache.ts';
import { createShapeReader, type ShapeReader } from '../../../src/data/block-reader.ts';
import { optimizations } from '../../../src/plan/optimizations.ts';
import { getArrayType } from '../../memory/column.ts';
import type { Sink } from '../sink.ts';
import { type InlinableFunction, type LoopStep, withoutInlining } from '../loop-step.ts';
import type { Pipeline } from '../stream.ts';
import { emitSink } from './emit-sink.ts';
import { emitSource } from './emit-source.ts';
import { emitStep } from './emit-step.ts';
import { type CompiledCode, FusedLoop, type Loop, type LoopCode } from './fused-loop.ts';
import { getInlineCacheKey } from './inline/emit-call.ts';
import { LoopWriter } from './loop-writer.ts';
import * as runtime from './runtime.ts';
import { MAX_FUSED_STEPS, SegmentedLoop } from './segmented-loop.ts';
import { getSpecialization } from './specialization.ts';
import { NOT_INLINABLE } from './values.ts';

/** For a block with fewer records, compiling a reader costs more than it saves. */
const MIN_RECORDS_FOR_COMPILED_READER = 64;
const MAX_COMPILED_FIELDS = 32;

const loops = new BoundedCache<CompiledCode>();
const shapeReaders = new BoundedCache<ShapeReader>();
let compiledCount = 0;

/** The serial number keeps V8 from sharing type feedback between loops whose text is the same. */
function compileFunction<F>(parameters: string, body: string): F {
  // oxlint-disable-next-line no-implied-eval
  return new Function(parameters, `${body}\n// ${compiledCount++}`) as F;
}

export function canCompile(): boolean {
  try {
    return compileFunction<() => boolean>('', 'return true')();
  } catch {
    return false;
  }
}

/** Compiles `pipeline` and `sink` into one loop, which resumes from the position of `previous`. */
export function compileLoop(pipeline: Pipeline, sink: Sink, previous?: Loop): Loop {
  if (previous instanceof SegmentedLoop) return previous.respecialize(sink, compileLoop);
  const { format, isShared, steps } = pipeline;
  if (steps.length > MAX_FUSED_STEPS) return new SegmentedLoop(pipeline, sink, compileLoop);
  const inlinable = 'inlinable' in sink ? sink.inlinable : undefined;
  const typeKey = JSON.stringify([format, isShared, getSpecialization(sink), sink.ownsInput]);
  const cacheKey = [typeKey, sink.cacheKey, getInlineCacheKey(inlinable), ...steps.map(getStepCacheKey)].join(
    '\0',
  );
  const compiled = loops.getOrCreate(cacheKey, () => generateCode(pipeline, sink, inlinable));
  return new FusedLoop(compiled, steps, sink, (previous as FusedLoop | undefined)?.state);
}

/** If a function turns out not to be inlinable, it starts again with a call of that function. */
function generateCode(
  pipeline: Pipeline,
  sink: Sink,
  inlinable: InlinableFunction | undefined,
): CompiledCode {
  const { format, isShared, steps } = pipeline;
  const mayStopEarly = sink.op === 'add' || steps.some(({ op }) => op === 'limit');
  const isPreviewing = steps.some((step) => step.op === 'trace' && step.operand.isPreviewing);
  const loop = new LoopWriter();
  try {
    loop.current = emitSource(loop, format);
    loop.isShared = !!isShared;
    for (const step of steps) {
      loop.stepIndex++;
      emitStep(loop, step, { mayStopEarly, isPreviewing });
      loop.assertNoDeferredCalls();
    }
    loop.stepIndex = -1;
    emitSink(loop, getSpecialization(sink), { ownsInput: sink.ownsInput, inlinable });
    loop.assertNoDeferredCalls();
  } catch (error) {
    if (error !== NOT_INLINABLE) throw error;
    const { stepIndex } = loop;
    return stepIndex < 0
      ? generateCode(pipeline, sink, undefined)
      : generateCode(
          { ...pipeline, steps: steps.with(stepIndex, withoutInlining(steps[stepIndex])) },
          sink,
          inlinable,
        );
  }
  const create = compileFunction<(...args: unknown[]) => LoopCode>(
    'runtime, literals',
    loop.generateSource(Object.keys(runtime)),
  );
  return { code: create(runtime, loop.literals), levelCount: loop.levelCount, callCount: 0 };
}

/** Differs between steps for which a loop has different source, or different type feedback. */
function getStepCacheKey(step: LoopStep): string {
  const prefix = `${step.op} ${step.effects?.mayMutateInput} ${step.effects?.mayShareOutput}`;
  switch (step.op) {
    case 'keys':
    case 'values':
    case 'pairs':
    case 'limit':
      return prefix;
    case 'trace':
      return `${prefix} ${step.operand.isPreviewing}`;
    case 'join':
    case 'joinSwapped': {
      const { table, values, isUnique } = step.operand;
      return `${prefix} ${table.lookup} ${getArrayType(values)} ${isUnique}`;
    }
    default:
      return `${prefix} ${getInlineCacheKey(step.inlinable)} ${step.cacheKey}`;
  }
}

/** Reads objects through a literal, which is several times as fast as adding fields one by one. */
export function compileShapeReader(fields: readonly string[], recordCount: number): ShapeReader {
  if (
    recordCount < MIN_RECORDS_FOR_COMPILED_READER ||
    fields.length > MAX_COMPILED_FIELDS ||
    fields.includes('__proto__') ||
    !optimizations.tryApply('compiledObjectReaders')
  ) {
    return createShapeReader(fields);
  }
  const literal = fields.map((field) => `${JSON.stringify(field)}: reader.readValue()`).join();
  return shapeReaders.getOrCreate(literal, () => compileFunction('reader', `return { ${literal} };`));
}
