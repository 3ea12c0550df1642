import { afterAll, inject, onTestFinished } from 'vitest';
import { SparkContext, type SparkEvent, type SparkOptions } from '../src/index.ts';

function createContext(options: SparkOptions = {}) {
  return new SparkContext({
    workers: 2,
    defaultParallelism: 2,
    store: `test-${Math.random()}`,
    poisonsReleasedMemory: true,
    disabledOptimizations: inject('disabledOptimizations'),
    ...options,
  });
}

/** A context with an empty store of its own, which is stopped when the test ends. */
export function createTestContext(options: SparkOptions = {}) {
  const sc = createContext(options);
  onTestFinished(() => sc.stop());
  return sc;
}

/**
 * For a file of many small tests, where starting workers would take most of the time. Returns a function that gives a
 * test its own context and an empty store, on workers that the file's tests share.
 */
export function setUpSharedWorkers() {
  const parent = createContext();
  afterAll(() => parent.stop());
  return function forkContext() {
    const sc = parent.fork({});
    onTestFinished(async () => {
      await sc.stop();
      for (const { path } of await parent.fs.list()) await parent.fs.remove(path);
    });
    return sc;
  };
}

/** Records a context's events, and returns a function that lists those of one type. */
export function recordEvents(sc: SparkContext) {
  const events: SparkEvent[] = [];
  sc.subscribe((event) => events.push(event));
  const getEventsOfType = <Type extends SparkEvent['type']>(type: Type) =>
    events.filter((event) => event.type === type) as Extract<SparkEvent, { type: Type }>[];
  return Object.assign(getEventsOfType, { clear: () => void events.splice(0) });
}
