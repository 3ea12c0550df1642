import type { Handle } from '../../src/closure/handle.ts';
import { deserializeFunction } from '../../src/closure/deserialize.ts';
import { copyValue, decodeValue, encodeValue } from '../../src/data/codec.ts';
import { snapshotValue } from '../../src/data/snapshot.ts';
import { ClosureError } from '../../src/errors.ts';
import { createBroadcastDestroyedError } from '../../src/plan/lifecycle-errors.ts';
import { addDefault } from '../../src/plan/accumulate.ts';
import type { AccumulatorUpdate, SerializedBroadcast } from '../../src/plan/engine.ts';
import type { ResourceId } from '../../src/plan/nodes.ts';
import type { Task } from '../../src/plan/task.ts';
import type { Printer } from './printer.ts';

/** The broadcasts that this worker has been sent. Each is deserialized when it is first used. */
export const broadcasts = new Map<ResourceId, { serialized: SerializedBroadcast } | { value: unknown }>();

class TaskAccumulator {
  total: unknown = 0;
  isUsed = false;
  private readonly merge: (a: unknown, b: unknown) => unknown;

  constructor(merge: (a: never, b: never) => unknown) {
    this.merge = merge as typeof this.merge;
  }

  readonly add = (amount: unknown): void => {
    if (this.isUsed) this.total = this.merge(this.total, snapshotValue(amount));
    else this.total = copyValue(amount);
    this.isUsed = true;
  };

  get value(): never {
    throw new ClosureError(
      'DRIVER_ONLY',
      "An accumulator's value can only be read in the driver. In a task, call add.",
    );
  }
}

/** Resolves the handles of broadcasts, accumulators and `TaskContext` for one task's functions. */
export class SharedVariables {
  readonly #task: Task;
  readonly #printer: Printer;
  readonly #accumulators = new Map<string, TaskAccumulator>();

  constructor(task: Task, printer: Printer) {
    this.#task = task;
    this.#printer = printer;
  }

  readonly warn = (message: string): void => this.#printer.warn(message);

  readonly resolveHandle = (handle: Handle): unknown => {
    if (handle.kind === 'broadcast') return this.#getBroadcast(handle.id);
    if (handle.kind === 'TaskContext') return this.#createTaskContext();
    if (!this.#accumulators.has(handle.id))
      this.#accumulators.set(handle.id, new TaskAccumulator(handle.add ?? addDefault));
    return this.#accumulators.get(handle.id);
  };

  getAccumulatorUpdates(): AccumulatorUpdate[] {
    return [...this.#accumulators]
      .filter(([, { isUsed }]) => isUsed)
      .map(([id, { total }]) => [id, encodeValue(total)]);
  }

  #getBroadcast(id: ResourceId): { readonly value: unknown } {
    let entry = broadcasts.get(id);
    if (entry && 'serialized' in entry) {
      const { serialized } = entry;
      const value = 'root' in serialized ? deserializeFunction(serialized, this)() : decodeValue(serialized);
      broadcasts.set(id, (entry = { value }));
    }
    return entry ?? DESTROYED_BROADCAST;
  }

  #createTaskContext(): unknown {
    const { id, partition, stageId, attempt } = this.#task;
    const context = {
      partitionId: () => partition,
      stageId: () => stageId,
      attemptNumber: () => attempt,
      taskAttemptId: () => id,
    };
    return { get: () => context };
  }
}

const DESTROYED_BROADCAST = {
  get value(): never {
    throw createBroadcastDestroyedError();
  },
};
