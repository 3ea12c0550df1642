import { acceptCompletion, autocompletion, moveCompletionSelection } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { classHighlighter, tagHighlighter, tags } from '@lezer/highlight';

const callHighlighter = tagHighlighter([{ tag: tags.function(tags.propertyName), class: 'tok-call' }]);

/** How long after Escape the Tab key moves the focus instead of indenting. Any other key ends that early. */
const TAB_FOCUS_TIMEOUT_MS = 5000;

/** Accepts the selected completion, or the first one if the list is open without a selection. */
function acceptSelectedOrFirstCompletion(view: EditorView): boolean {
  return acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));
}

/** The extensions that the editor and the shell prompt share. */
export function createBaseExtensions(label: string): Extension {
  return [
    history(),
    indentOnInput(),
    bracketMatching(),
    // Enter accepts the selected completion, so only the user may select one.
    autocompletion({ icons: false, selectOnOpen: false }),
    syntaxHighlighting(classHighlighter),
    syntaxHighlighting(callHighlighter),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({
      'aria-label': label,
      'aria-description': 'Tab indents. To move the focus, press Escape and then Tab.',
      tabindex: '0',
    }),
    // CodeMirror's own handler is skipped when Escape also closes the completion list or clears a selection.
    EditorView.domEventObservers({
      keydown({ key }, view) {
        if (key === 'Escape') view.setTabFocusMode(TAB_FOCUS_TIMEOUT_MS);
      },
    }),
    keymap.of([
      { key: 'Tab', run: acceptSelectedOrFirstCompletion },
      indentWithTab,
      ...defaultKeymap,
      ...historyKeymap,
    ]),
  ];
}

export function replaceText(view: EditorView, text: string): void {
  const insert = view.state.toText(text);
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert },
    selection: { anchor: insert.length },
  });
}
