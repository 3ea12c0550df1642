import { KindlingError, TaskError } from '../../errors.ts';
import type { UserFn } from '../../plan/steps.ts';
import { resolveUserFunction } from '../core/user-functions.ts';

/** Wraps a user function for merging partition results in the driver. It receives exactly two arguments. */
export function createDriverMerger<T>(reference: UserFn): (a: T, b: T) => T {
  const { fn, operator } = resolveUserFunction(reference);
  return (a, b) => {
    try {
      return fn(a as never, b as never) as T;
    } catch (cause) {
      if (cause instanceof KindlingError) throw cause;
      const message = `${operator} failed while the driver merged the partitions' results: ${cause instanceof Error ? cause.message : String(cause)}`;
      throw Object.assign(new TaskError('USER_FUNCTION_FAILED', message, { cause }), { operator });
    }
  };
}
