import { inspectSource, type SourceInfo } from './inspect-source.ts';
import { AMBIGUOUS_GLOBALS, getBuiltinPath, STANDARD_GLOBALS } from './builtins.ts';
import { getCapture } from './capture.ts';
import * as problems from './problems.ts';
import { PARENT_CLASS } from './serialized-function.ts';
import { readEnclosingScope } from './enclosing-scope.ts';

const NATIVE_BODY = /\{\s*\[native code\]\s*\}$/;

export const getFunctionText = (fn: Function): string => Function.prototype.toString.call(fn);

export function isAsync(fn: Function): boolean {
  const tag: unknown = Reflect.get(fn, Symbol.toStringTag);
  return tag === 'AsyncFunction' || tag === 'AsyncGeneratorFunction';
}

/** Inspects a function that is not a built-in. Throws a `SerializationProblem` if it cannot run in a worker. */
export function inspectFunction(fn: Function): SourceInfo {
  if (isAsync(fn)) throw problems.isAsync(fn);
  const text = getFunctionText(fn);
  let sourceInfo: SourceInfo;
  try {
    sourceInfo = inspectSource(text);
  } catch (error) {
    throw NATIVE_BODY.test(text) ? problems.hasNoSource(fn) : problems.isNotStrict(error, text);
  }
  if (sourceInfo.unsupportedSyntax)
    throw problems.hasUnsupportedSyntax(sourceInfo.unsupportedSyntax, sourceInfo.source);
  if (sourceInfo.isClass) assertClassChain(fn, sourceInfo.source.includes(PARENT_CLASS));
  else assertFunctionChain(fn);
  return sourceInfo;
}

/** The class that the class `fn` extends, or `null`. */
export function getParentClass(fn: Function): Function | null {
  const parent = Object.getPrototypeOf(fn);
  return parent === Function.prototype ? null : parent;
}

/** A worker evaluates the class's source, which gives the prototype chain that the definition gave. */
function assertClassChain(fn: Function, hasExtendsClause: boolean): void {
  const parent = getParentClass(fn);
  const expected = hasExtendsClause ? (parent?.prototype ?? null) : Object.prototype;
  const isUnchanged =
    (hasExtendsClause || !parent) &&
    Object.getPrototypeOf(fn.prototype) === expected &&
    fn.prototype.constructor === fn;
  if (!isUnchanged) throw problems.hasReplacedPrototype();
}

function assertFunctionChain(fn: Function): void {
  const parent = Object.getPrototypeOf(fn);
  const type = parent && Object.hasOwn(parent, 'constructor') && parent.constructor.name;
  if (type !== 'Function' && type !== 'GeneratorFunction') throw problems.hasReplacedPrototype();
  if (!fn.prototype) return;
  if (Reflect.ownKeys(fn.prototype).some((key) => key !== 'constructor')) throw problems.hasPrototype(fn);
  const base = Object.getPrototypeOf(fn.prototype);
  if (type === 'Function' && (!base || Object.getPrototypeOf(base))) throw problems.hasReplacedPrototype();
}

/** The class whose `prototype` is `object`, if there is one. */
export function getPrototypeOwner(object: object): Function | undefined {
  const owner: unknown = Object.getOwnPropertyDescriptor(object, 'constructor')?.value;
  const isOwner =
    typeof owner === 'function' && owner.prototype === object && /^class\b/.test(getFunctionText(owner));
  return isOwner ? owner : undefined;
}

/** The current values of the variables that `fn` captures. Throws a `SerializationProblem` if one cannot be read. */
export function readCapturedVariables(
  fn: Function,
  { freeVariables: free, source }: SourceInfo,
): [name: string, value: unknown][] {
  if (free.length === 0) return [];
  const capture = getCapture(fn);
  let enclosingScope: Record<string, unknown> | undefined;
  try {
    enclosingScope = capture && readEnclosingScope(capture);
  } catch (error) {
    throw problems.hasUninitializedVariable(error, free);
  }

  const variables: [string, unknown][] = [];
  for (const name of free) {
    if (enclosingScope && name in enclosingScope) {
      const value = enclosingScope[name];
      const isWorkerGlobal = name === 'console' && getBuiltinPath(value as object) === name;
      if (!isWorkerGlobal) variables.push([name, value]);
    } else if (!STANDARD_GLOBALS.has(name) && !(capture && AMBIGUOUS_GLOBALS.has(name))) {
      throw problems.hasUncapturedVariable(name, source, capture !== undefined);
    }
  }
  return variables;
}

/** The class of an object whose whole state is in its own properties. Throws a `SerializationProblem` for any other. */
export function getPlainClass(instance: object): Function {
  const prototype = Object.getPrototypeOf(instance);
  for (let level = prototype; level !== Object.prototype; level = Object.getPrototypeOf(level)) {
    const owner = level && getPrototypeOwner(level);
    if (!owner || inspectSource(getFunctionText(owner)).hasPrivateMembers) throw problems.isNotData(instance);
  }
  return prototype.constructor;
}
