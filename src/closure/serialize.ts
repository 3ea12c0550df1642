import { describeType } from '../data/kinds.ts';
import { ArgumentError } from '../errors.ts';
import { getCapture } from './capture.ts';
import { getClosureDefinition } from './closure.ts';
import { getClosureParts } from './graph-traversal.ts';
import { createEmptyGraph, GraphWriter, type HandleListener } from './graph-writer.ts';
import { inspectFunction, isAsync } from './inspect.ts';
import { getSourceLine } from './source-location.ts';
import * as problems from './problems.ts';
import type { ObjectGraph, SerializedFunction } from './serialized-function.ts';

/** Validates `fn` when an operator is called. Captured variables are read and validated by the action. */
export function assertUserFunction(fn: unknown, operator: string): void {
  if (typeof fn !== 'function') {
    throw new ArgumentError('BAD_ARGUMENT', `${operator} needs a function, but got ${describeType(fn)}.`);
  }
  const target = getClosureDefinition(fn)?.driverFunction ?? fn;
  if (isAsync(target)) throw createClosureError(target, operator, problems.isAsync(target));
}

/** Takes snapshots of user functions and their captured variables, which the functions share in a task. */
export class FunctionSerializer {
  readonly #writer: GraphWriter;

  /** `onHandle` is called for each broadcast and accumulator that a function reaches. */
  constructor(onHandle: HandleListener) {
    this.#writer = new GraphWriter(onHandle);
  }

  /** Throws a `ClosureError` that names what cannot be serialized. The result is usable after `finish`. */
  add(fn: Function, operator: string): SerializedFunction {
    const { graph } = this.#writer;
    const root = this.#writer.addRoot(fn, operator);
    const descriptor = graph.descriptors[graph.nodes[root]];
    const serialized: SerializedFunction = {
      runtime: 'js',
      code: getCode(graph, root),
      payload: graph,
      root,
    };
    if (descriptor.kind !== 'function') return serialized;

    const { isClass, needsReceiver, source } = inspectFunction(fn);
    if (isClass) throw createClosureError(fn, operator, problems.isUncallableClass(fn));
    if (needsReceiver) throw createClosureError(fn, operator, problems.needsReceiver(source));
    if (descriptor.variables.length > 0 || graph.propertyStarts.has(root)) return serialized;

    this.#writer.detachRoot(fn);
    const payload = {
      ...createEmptyGraph(),
      nodes: [0],
      descriptors: [descriptor],
      starts: [0, 0],
      linkStarts: [0, 0],
    };
    return { ...serialized, payload, root: 0, name: `${descriptor.sourceLocation} ${source}` };
  }

  finish(): void {
    this.#writer.finish();
  }
}

/** Serializes one function by itself. */
export function serializeFunction(
  fn: Function,
  operator: string,
  onHandle: HandleListener,
): SerializedFunction {
  const serializer = new FunctionSerializer(onHandle);
  const serialized = serializer.add(fn, operator);
  serializer.finish();
  return serialized;
}

function createClosureError(fn: Function, operator: string, problem: problems.SerializationProblem): Error {
  return problem.toError(operator, '', getSourceLine(getCapture(fn)?.sourceLocation, 0));
}

function getCode(graph: ObjectGraph, node: number): string {
  const descriptor = graph.descriptors[graph.nodes[node]];
  if (descriptor.kind === 'closure') return `closure(${getCode(graph, getClosureParts(graph, node)[0])})`;
  if (descriptor.kind === 'builtin') return descriptor.path;
  return descriptor.kind === 'function' ? descriptor.source : descriptor.kind;
}
