/**
 * An object with this method is not copied to a worker. The method returns a `Handle`, from which the worker
 * creates the task-side object, or throws if the object must stay in the driver.
 */
export const TO_HANDLE = Symbol.for('kindling.toHandle');

export type Handle =
  | { kind: 'broadcast'; id: string }
  | { kind: 'accumulator'; id: string; add: ((a: never, b: never) => unknown) | undefined }
  | { kind: 'TaskContext' };

export interface HandleProvider {
  /** `variable` is the name by which a user function refers to this object. */
  [TO_HANDLE](variable: string): Handle;
}
