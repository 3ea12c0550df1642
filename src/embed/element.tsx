import { render } from 'preact';
import type { KindlingPlaygroundElement, SnippetResult } from './api.ts';
import { TAG } from './settings.ts';
import { SnippetView } from './snippet-view.tsx';
import { Snippet } from './snippet.ts';
import { getStyleSheet } from './styles.ts';

/** The class is declared in this function because `HTMLElement` is undefined on a server. */
export function defineElement(): void {
  if (customElements.get(TAG)) return;

  class KindlingPlayground extends HTMLElement implements KindlingPlaygroundElement {
    static observedAttributes = ['readonly', 'autorun'];
    readonly #snippet = new Snippet(this);
    readonly #root = this.attachShadow({ mode: 'open' });
    #autorunObserver: IntersectionObserver | undefined;
    #hasAutorun = false;

    constructor() {
      super();
      // A script or a framework may change the code, the files or the attributes after a run.
      new MutationObserver(() => {
        this.#snippet.updateEditorLanguage();
        Snippet.updateOutdatedFlags();
      }).observe(this, {
        attributeFilter: ['notebook', 'language', 'partitions', 'data-file', 'href'],
        characterData: true,
        childList: true,
        subtree: true,
      });
    }

    connectedCallback(): void {
      if (this.#root.adoptedStyleSheets.length === 0) this.#root.adoptedStyleSheets = [getStyleSheet()];
      this.#snippet.connect();
      this.#renderView();
    }

    disconnectedCallback(): void {
      // A DOM move disconnects and reconnects synchronously, and must not stop a run.
      setTimeout(() => {
        if (this.isConnected) return;
        this.#autorunObserver?.disconnect();
        this.#snippet.disconnect();
        render(null, this.#root);
      });
    }

    attributeChangedCallback(): void {
      if (this.isConnected) this.#renderView();
    }

    async run(): Promise<SnippetResult> {
      const { error, value, output = [] } = await this.#snippet.run({ returnsResult: true });
      if (error) throw Object.assign(error, { output });
      return { value, output };
    }

    stop(): void {
      this.#snippet.stop();
    }

    reset(): void {
      this.#snippet.reset();
    }

    #renderView(): void {
      render(<SnippetView snippet={this.#snippet} />, this.#root);
      this.#autorunObserver?.disconnect();
      if (this.#hasAutorun || !this.hasAttribute('autorun')) return;
      this.#autorunObserver = new IntersectionObserver((entries, observer) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        this.#hasAutorun = true;
        void this.#snippet.run();
      });
      this.#autorunObserver.observe(this);
    }
  }

  customElements.define(TAG, KindlingPlayground);
}
