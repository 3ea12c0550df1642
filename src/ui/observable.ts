import { useLayoutEffect, useReducer } from 'preact/hooks';

/** Base class for state that views subscribe to. */
export class Observable {
  readonly #listeners = new Set<() => void>();

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  protected notifyListeners(): void {
    for (const listener of this.#listeners) listener();
  }
}

/** Renders the component again whenever `source` changes. */
export function useChanges(source: Pick<Observable, 'subscribe'>): void {
  const [, rerender] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => source.subscribe(rerender), [source]);
}
