import { assertUserFunction } from '../../closure/serialize.ts';
import type { UserFn } from '../../plan/steps.ts';

interface UserFunctionEntry {
  fn: (...args: never[]) => unknown;
  operator: string;
}

const ids = new WeakMap<object, number>();
const entries = new WeakMap<UserFn, UserFunctionEntry>();
let nextId = 0;

/** Validates `fn` and returns the reference that represents it in a plan. The same function always gets the same id. */
export function registerUserFunction(fn: unknown, operator: string): UserFn {
  assertUserFunction(fn, operator);
  const checked = fn as UserFunctionEntry['fn'];
  if (!ids.has(checked)) ids.set(checked, nextId++);
  const reference = { user: ids.get(checked)! };
  entries.set(reference, { fn: checked, operator });
  return reference;
}

export function resolveUserFunction(reference: UserFn): UserFunctionEntry {
  return entries.get(reference)!;
}
