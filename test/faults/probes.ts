import { createStore, keys } from 'idb-keyval';
import { expect, onTestFinished } from 'vitest';
import { closure, type SparkContext, type SparkEvent, TaskContext } from '../../src/index.ts';
import type { recordEvents } from '../test-context.ts';

/** Options under which a few thousand records reach every spill path. */
export const SPILLING = {
  memoryBytes: 1,
  workingSizes: {
    tableKeys: 256,
    tableBytes: 2 ** 16,
    sortBytes: 2 ** 16,
    blockBytes: 2 ** 12,
    spillBytes: 2 ** 16,
  },
};

export const pollValue = <T>(read: () => T) => expect.poll(read, { timeout: 20_000, interval: 20 });

/** The error that a promise rejects with. */
export const getRejection = (promise: Promise<unknown>): Promise<any> =>
  promise.then(
    () => expect.unreachable('It should have failed.'),
    (error) => error,
  );

export function waitForEvent(sc: SparkContext, matches: (event: SparkEvent) => boolean): Promise<any> {
  return new Promise((resolve) => {
    const unsubscribe = sc.subscribe((event) => {
      if (!matches(event)) return;
      unsubscribe();
      resolve(event);
    });
  });
}

/** The partitions of the tasks that have started since the last call, stage by stage. */
export function takeStartedTasks(events: ReturnType<typeof recordEvents>): number[][] {
  const stages = Map.groupBy(events('taskStart'), ({ stageId }) => stageId);
  events.clear();
  return [...stages.values()].map((tasks) => tasks.map(({ partition }) => partition).sort((a, b) => a - b));
}

/** An identity function that loops forever at `targetRecord` in a task's first attempt. */
export function createHangingMapper(targetRecord: unknown) {
  const name = `trap-${Math.random()}`;
  const channel = new BroadcastChannel(name);
  onTestFinished(() => channel.close());
  const started = new Promise((resolve) => (channel.onmessage = resolve));
  const fn = closure(
    { name, stop: targetRecord, TaskContext },
    ({ name, stop: targetRecord, TaskContext }) =>
      (record: any) => {
        if (record !== targetRecord || TaskContext.get()!.attemptNumber() > 0) return record;
        new globalThis.BroadcastChannel(name).postMessage(null);
        while (true);
      },
  );
  return { fn, started };
}

/** An identity function that blocks at `targetRecord` until `open` is called. */
export function createBlockingMapper(targetRecord: unknown) {
  const name = `gate-${Math.random()}`;
  const channel = new BroadcastChannel(name);
  // A task cannot await, but a synchronous request detects that this URL has been revoked.
  const url = URL.createObjectURL(new Blob(['shut']));
  onTestFinished(() => channel.close());
  const reached = new Promise((resolve) => (channel.onmessage = resolve));
  const fn = closure(
    { name, stop: targetRecord, url },
    ({ name, stop: targetRecord, url }) =>
      (record: any) => {
        if (record !== targetRecord) return record;
        new globalThis.BroadcastChannel(name).postMessage(null);
        try {
          while (true) {
            const request = new globalThis.XMLHttpRequest();
            request.open('GET', url, false);
            request.send();
          }
        } catch {
          return record;
        }
      },
  );
  return { fn, reached, open: () => URL.revokeObjectURL(url) };
}

const spillStore = createStore('kindling/spill', 'entries');

/** Creates a context, and a function that lists its keys in the spill database. */
export function trackSpillKeys(createContext: () => SparkContext) {
  const locks = navigator.locks;
  let prefix = '';
  // Test files share the database, and only a context's lock name reveals its key prefix.
  locks.request = ((name: string, ...rest: [any]) => {
    prefix = name.replace('kindling/spill/', '');
    return LockManager.prototype.request.call(locks, name, ...(rest as unknown as [any, any]));
  }) as typeof locks.request;
  const sc = createContext();
  delete (locks as Partial<LockManager>).request;
  return {
    sc,
    spillKeys: async () => (await keys<string>(spillStore)).filter((key) => key.startsWith(prefix)),
  };
}
