import { assertUserFunction } from '../closure/serialize.ts';
import { type Handle, TO_HANDLE } from '../closure/handle.ts';
import { copyValue } from '../data/codec.ts';
import { formatValue } from '../data/format.ts';
import { addDefault, isAddable } from '../plan/accumulate.ts';
import { createResourceId } from '../planner/index.ts';
import { createArgumentError } from './core/arguments.ts';

/** A total that tasks add to and the driver reads. Create one with `sc.accumulator`. */
export class Accumulator<T> {
  readonly #id = createResourceId();
  readonly #merge: ((a: T, b: T) => T) | undefined;
  #value: T;

  /** @internal */
  constructor(initial: T, merge: ((a: T, b: T) => T) | undefined) {
    if (merge !== undefined) assertUserFunction(merge, 'accumulator');
    else if (!isAddable(initial)) {
      const advice = 'For other types pass an add function: sc.accumulator([], (a, b) => a.concat(b)).';
      throw createArgumentError('accumulator', 'initial', 'a number, bigint or string', initial, advice);
    }
    this.#value = copyValue(initial);
    this.#merge = merge;
  }

  /**
   * The current total. Only the driver can read it.
   *
   * @example
   * sc.accumulator(5).value; // => 5
   */
  get value(): T {
    return this.#value;
  }

  set value(value: T) {
    this.#value = value;
  }

  /**
   * Adds to the total, in a task or in the driver. A task's additions are applied when its job ends.
   *
   * @example
   * const total = sc.accumulator(0);
   * await sc.range(4).foreach((x) => total.add(x));
   * total.value; // => 6
   */
  add(amount: T): void {
    this.#value = (this.#merge ?? addDefault)(this.#value, amount) as T;
  }

  /** @internal */
  toString(): string {
    return `Accumulator(${formatValue(this.#value)})`;
  }

  /** @internal */
  [TO_HANDLE](): Handle {
    return { kind: 'accumulator', id: this.#id, add: this.#merge };
  }
}
