/** Yielded by a generator that has no output yet, so that the task can write pending spills to IndexedDB. */
export const PAUSE = undefined;
export type Pause = typeof PAUSE;
