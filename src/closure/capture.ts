/** What the transform records about a function: how to read the variables of its enclosing scope. */
export interface Capture {
  owner: Function;
  /** Of the form `() => [a, imported.b, (value) => a = value]`. Its text gives the names, mangled or not. */
  read: () => unknown[];
  sourceLocation: string | undefined;
  /** Variables that are in scope for the whole source, such as a program's `sc`. */
  globals: Record<string, unknown> | undefined;
}

/**
 * The function that transformed code calls. `target` is one of:
 * - a function or class, which it returns;
 * - `{ name: function }`, which keeps an inferred name, and for which it returns the function;
 * - `[{ method() {} }]`, for which it returns the object, to be spread at the method's position;
 * - `[{ get a() {} }, 0]`, a whole object literal with accessors, which it returns.
 *
 * The Vite plugin serves this function's text as a module, so it must refer to nothing outside itself.
 */
export function capture(
  target: object,
  read: Capture['read'],
  sourceLocation: string,
  globals?: Capture['globals'],
): object {
  const key = Symbol.for('kindling.capture');
  const literal: object = Array.isArray(target) ? target[0] : target;
  const register = (owner: Function, location?: string): boolean =>
    Reflect.defineProperty(owner, key, {
      value: { owner, read, sourceLocation: location, globals },
      configurable: true,
    });
  const registerMembers = (object: object, owner?: Function): void => {
    for (const name of Reflect.ownKeys(object)) {
      const { value, get, set, enumerable } = Object.getOwnPropertyDescriptor(object, name) as Record<
        string,
        unknown
      >;
      for (const member of enumerable ? [get, set] : [get, set, value]) {
        if (typeof member === 'function' && member !== owner) register(member);
      }
    }
  };
  if (Array.isArray(target) && target.length > 1) {
    registerMembers(literal);
    return literal;
  }

  const owner: Function =
    typeof target === 'function' ? target : Reflect.get(literal, Reflect.ownKeys(literal)[0]);
  register(owner, sourceLocation);
  const isClass =
    Object.hasOwn(owner, 'prototype') && !Object.getOwnPropertyDescriptor(owner, 'prototype')!.writable;
  for (const object of isClass ? [owner, owner.prototype] : []) registerMembers(object, owner);
  return literal === target ? owner : literal;
}

export const CAPTURE = Symbol.for('kindling.capture');

/** A subclass inherits the record and a wrapper may copy it, so only its owner may use it. */
export function getCapture(fn: Function): Capture | undefined {
  const record = (fn as { [CAPTURE]?: Capture })[CAPTURE];
  return record?.owner === fn ? record : undefined;
}
