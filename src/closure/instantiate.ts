import { BoundedCache } from '../data/bounded-cache.ts';
import { getSourceLine } from './source-location.ts';
import { type FunctionDescriptor, PARENT_CLASS } from './serialized-function.ts';
import { compileScript, findFrame } from './stack.ts';

/**
 * Yields the function, and then takes the values of its variables. The two steps let functions refer to each other
 * while each variable stays a plain binding.
 */
type Factory = (parent: unknown, shared: object | undefined) => Generator<Function, void, unknown[]>;

interface CompiledFunction {
  factory: Factory;
  script: string;
  source: string;
  /** The source location in the latest task that used it, and that task. */
  sourceLocation?: string;
  task?: WeakRef<object>;
  /** A function that can hold no state is reused by every task. Firefox stops inlining a call whose target changes. */
  stateless?: Function;
}

const SCRIPT_PREFIX = 'kindling-function-';
/** Each copy of a generator function gives its generators another prototype, which deoptimizes their consumer. */
const ANONYMOUS_GENERATOR = /^function\s*\*\s*\(/;
const compiledBodies = new BoundedCache<CompiledFunction>();
let scriptCount = 0;

/**
 * Creates a function; `binder` takes its variables. `shared` holds accessors for those that are listed in
 * `descriptor.sharedVariables`. Nothing but the engine refers to a function that `isRoot`, and it has no properties.
 */
export function instantiateFunction(
  descriptor: FunctionDescriptor,
  task: object,
  parent: unknown,
  shared: object | undefined,
  isRoot: boolean,
  source = descriptor.source,
): { fn: Function; binder?: ReturnType<Factory> } {
  const body = generateFactoryBody({ ...descriptor, source });
  const compile = (): CompiledFunction => {
    const script = `${SCRIPT_PREFIX}${++scriptCount}.js`;
    const factory = compileScript(script, [], body)() as Factory;
    return { factory, script, source: descriptor.source };
  };
  // A function that has only moved keeps its optimized code. Equal sources in one task need a script each, or a
  // stack trace could not distinguish their lines.
  let compiled = compiledBodies.getOrCreate(body, compile);
  if (compiled.sourceLocation !== descriptor.sourceLocation && compiled.task?.deref() === task) {
    compiled = compiledBodies.getOrCreate(body + descriptor.sourceLocation, compile);
  }
  compiled.sourceLocation = descriptor.sourceLocation;
  compiled.task = new WeakRef(task);
  const isSelfContained = isRoot && descriptor.variables.length === 0;
  if (isSelfContained && compiled.stateless) return { fn: compiled.stateless };
  const binder = compiled.factory(parent, shared);
  const fn = binder.next().value!;
  // Only an arrow function lacks a prototype. Like an anonymous generator, it cannot reach itself and keep state there.
  if (isSelfContained && (!fn.prototype || ANONYMOUS_GENERATOR.test(descriptor.source)))
    compiled.stateless = fn;
  return { fn, binder };
}

/**
 * The source starts on the first line, so that frames need no further offset. The bindings are `var`: a `const` that
 * follows the function is checked at every read, which makes a tight loop several times slower in V8.
 */
function generateFactoryBody({ source, variables, sharedVariables }: FunctionDescriptor): string {
  const bindings = variables.map((name, index) =>
    sharedVariables.some(([variable]) => variable === name)
      ? ''
      : `var ${name} = __kindling_values[${index}];`,
  );
  return (
    `return function (${PARENT_CLASS}, __kindling_shared) { ` +
    `${sharedVariables.length > 0 ? 'with (__kindling_shared) ' : ''}return (function* () { 'use strict'; ` +
    `const __kindling_values = yield (${source}); ${bindings.join(' ')} })(); };`
  );
}

/** Where in a user function an error was thrown: the text of the line, and its number if a transform noted it. */
export function locateError(error: unknown): { line?: number; code?: string } {
  const frame = findFrame(error, SCRIPT_PREFIX);
  const compiled = compiledBodies.values().find(({ script }) => script === frame?.script);
  if (!frame || !compiled) return {};
  const line = getSourceLine(compiled.sourceLocation, frame.line - 1);
  const code = compiled.source.split('\n')[frame.line - 1]?.trim();
  return line === undefined ? { code } : { line, code };
}
