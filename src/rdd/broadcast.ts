import { closure } from '../closure/closure.ts';
import { tryEncodeDataTree } from '../closure/data-tree.ts';
import { serializeFunction } from '../closure/serialize.ts';
import { type Handle, TO_HANDLE } from '../closure/handle.ts';
import { formatExcerpt } from '../data/format.ts';
import { ClosureError } from '../errors.ts';
import { createBroadcastDestroyedError } from '../plan/lifecycle-errors.ts';
import type { ResourceId } from '../plan/nodes.ts';
import { createResourceId } from '../planner/index.ts';
import { createArgumentError } from './core/arguments.ts';
import type { Driver } from './core/driver.ts';

/** A read-only value that is sent to each worker once, rather than with every task. Create one with `sc.broadcast`. */
export class Broadcast<T> {
  readonly #driver: Driver;
  readonly #resource = { id: createResourceId() };
  /** The broadcasts that the value itself refers to. */
  readonly #nestedBroadcasts: Broadcast<unknown>[] = [];
  #content: { value: T } | undefined;

  /** @internal */
  constructor(driver: Driver, value: T) {
    if (value instanceof Promise) throw createArgumentError('broadcast', 'value', 'data', value);
    const getter = closure({ value }, (variables) => () => variables.value);
    const serialized =
      tryEncodeDataTree(value) ??
      serializeFunction(getter, 'broadcast', (variable, { kind }) => {
        if (kind === 'broadcast') return void this.#nestedBroadcasts.push(variable as Broadcast<unknown>);
        throw new ClosureError(
          'CANNOT_TRAVEL',
          `A broadcast value cannot contain ${kind === 'accumulator' ? 'an accumulator' : kind}. Use it directly in the function.`,
        );
      });
    this.#driver = driver;
    this.#content = { value };
    driver.engine.putBroadcast(this.#resource.id, serialized);
    driver.releaseWhenUnreachable(this.#resource);
  }

  /**
   * The value, in the driver or in a task.
   *
   * @example
   * const prices = sc.broadcast({ tea: 3 });
   * await sc.parallelize([1, 2]).map((cups) => cups * prices.value.tea).collect(); // => [3, 6]
   */
  get value(): T {
    if (!this.#content) throw createBroadcastDestroyedError();
    return this.#content.value;
  }

  /**
   * Frees the workers' copies. They are sent again if a task needs them.
   *
   * @example
   * await sc.broadcast([1, 2]).unpersist();
   */
  async unpersist(): Promise<void> {
    this.#driver.engine.evictBroadcast(this.#resource.id);
  }

  /**
   * Frees the value everywhere. Reading it afterwards is an error.
   *
   * @example
   * await sc.broadcast([1, 2]).destroy();
   */
  async destroy(): Promise<void> {
    this.#content = undefined;
    this.#driver.engine.releaseResource(this.#resource.id);
  }

  /** @internal */
  get resourceIds(): ResourceId[] {
    return [...this.#nestedBroadcasts.flatMap((inner) => inner.resourceIds), this.#resource.id];
  }

  /** @internal */
  toString(): string {
    return `Broadcast(${this.#content ? formatExcerpt(this.#content.value) : 'destroyed'})`;
  }

  /** @internal */
  [TO_HANDLE](): Handle {
    return { kind: 'broadcast', id: this.#resource.id };
  }
}
