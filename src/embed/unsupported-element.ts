import { WorkerError } from '../errors.ts';
import type { KindlingPlaygroundElement } from './api.ts';
import { TAG } from './settings.ts';

/** Defines the element for a browser that is too old: it shows the author's code as it is, with `message` below. */
export function defineUnsupportedElement(message: string): void {
  if (customElements.get(TAG)) return;

  class UnsupportedPlayground extends HTMLElement implements KindlingPlaygroundElement {
    constructor() {
      super();
      const notice = document.createElement('p');
      notice.setAttribute('role', 'note');
      notice.textContent = message;
      this.attachShadow({ mode: 'open' }).append(document.createElement('slot'), notice);
    }

    run(): Promise<never> {
      return Promise.reject(Object.assign(new WorkerError('BROWSER_UNSUPPORTED', message), { output: [] }));
    }

    stop(): void {}

    reset(): void {}
  }

  customElements.define(TAG, UnsupportedPlayground);
}
