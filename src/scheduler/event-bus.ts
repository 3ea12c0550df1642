import type { EventBody, SparkEvent } from '../plan/events.ts';

/** Delivers events in order, each in a microtask, so that a listener may call back into the scheduler. */
export class EventBus {
  readonly #listeners = new Set<{ listener: (event: SparkEvent) => void }>();

  subscribe(listener: (event: SparkEvent) => void): () => void {
    const subscription = { listener };
    this.#listeners.add(subscription);
    return () => void this.#listeners.delete(subscription);
  }

  readonly emit = (body: EventBody): void => {
    if (this.#listeners.size === 0) return;
    const event = { ...body, time: performance.timeOrigin + performance.now() };
    for (const subscription of this.#listeners) {
      queueMicrotask(() => this.#listeners.has(subscription) && subscription.listener(event));
    }
  };
}

export type EmitEvent = EventBus['emit'];
