import { describeType } from '../data/kinds.ts';
import { ArgumentError } from '../errors.ts';

interface ClosureDefinition {
  variables: object;
  factory: Function;
  /** The result of `factory` in the driver. */
  driverFunction: Function;
}

type Leaf = {} | null | undefined | void;
/** Any value. Written so, it makes `[key, 1]` infer as a pair and not as an array. */
type Inferred = readonly [Leaf, Leaf] | Leaf;

const definitions = new WeakMap<Function, ClosureDefinition>();

/**
 * Sends outside variables along with a function, where neither `runProgram` nor the Vite plugin does it for you.
 * `factory` runs once in the driver, and once in each task with that task's own copy of `variables`.
 *
 * @example
 * const factor = 3;
 * rdd.map(closure({ factor }, ({ factor }) => (x) => x * factor));
 */
export function closure<Variables extends object, Args extends unknown[], Result extends Inferred>(
  variables: Variables,
  factory: (variables: Variables) => (...args: Args) => Result,
): (...args: Args) => Result {
  const createUsageError = (problem: string): ArgumentError =>
    new ArgumentError(
      'BAD_ARGUMENT',
      `${problem}. Write closure({ factor }, ({ factor }) => (x) => x * factor).`,
    );
  if (typeof variables !== 'object' || variables === null) {
    throw createUsageError(`closure needs an object of variables first, but got ${describeType(variables)}`);
  }
  if (typeof factory !== 'function')
    throw createUsageError(`closure needs a factory, but got ${describeType(factory)}`);
  const driverFunction = factory(variables);
  if (typeof driverFunction !== 'function') {
    throw createUsageError(
      `The factory of a closure must return a function, but returned ${describeType(driverFunction)}`,
    );
  }
  // A function of its own, since a factory may return one that is also used elsewhere.
  const result = (...args: Args): Result => driverFunction(...args);
  definitions.set(result, { variables, factory, driverFunction });
  return result;
}

/** The arguments of the `closure` call that returned `fn`. */
export const getClosureDefinition = (fn: Function): ClosureDefinition | undefined => definitions.get(fn);
