import { acceptCompletion, closeCompletion, completionStatus } from '@codemirror/autocomplete';
import { Prec } from '@codemirror/state';
import { EditorView, keymap, placeholder } from '@codemirror/view';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { EditorSupport } from '../../languages/editor-registry.ts';
import { createBaseExtensions, replaceText } from '../editor/base-extensions.ts';
import { useChanges } from '../observable.ts';
import { OutputView } from '../output/output-view.tsx';
import { RunStatus } from '../run-status.tsx';
import type { Session } from '../session.ts';
import type { ShellInput } from './shell-input.ts';

const getPlaceholder = ({ exampleInput }: EditorSupport): string =>
  `Try a line at a time${exampleInput ? `, such as \`${exampleInput}\`` : ''}. ` +
  'Variables and cached RDDs last from line to line. Up and Down recall earlier lines, and Shift+Enter starts a new one.';

interface ShellViewProps {
  /** Must have a persistent scope. */
  session: Session;
  input: ShellInput;
  /** Read once for each `input`. */
  editorSupport: EditorSupport;
}

export function ShellView({ session, input, editorSupport }: ShellViewProps) {
  const parent = useRef<HTMLDivElement>(null);
  useChanges(session);
  useChanges(input);

  useLayoutEffect(() => {
    function submitInput(view: EditorView): boolean {
      const source = input.text.trim();
      if (!source) return true;
      replaceText(view, '');
      input.submit(source);
      return true;
    }

    /** Returns false for incomplete input, so that the default binding inserts a line break. */
    function handleEnter(view: EditorView): boolean {
      if (acceptCompletion(view)) return true;
      closeCompletion(view);
      return !editorSupport.isIncompleteInput(input.text) && submitInput(view);
    }

    function recallEntry(view: EditorView, step: 1 | -1): boolean {
      const { doc, selection } = view.state;
      const isAtEdge = doc.lineAt(selection.main.head).number === (step === 1 ? 1 : doc.lines);
      if (completionStatus(view.state) === 'active' || !isAtEdge) return false;
      const text = input.recallEntry(step);
      if (text !== undefined) replaceText(view, text);
      return text !== undefined;
    }

    const keys = keymap.of([
      { key: 'Enter', run: handleEnter },
      { key: 'Mod-Enter', run: submitInput },
      { key: 'ArrowUp', run: (view) => recallEntry(view, 1) },
      { key: 'ArrowDown', run: (view) => recallEntry(view, -1) },
    ]);
    const view = new EditorView({
      parent: parent.current!,
      doc: input.text,
      selection: { anchor: input.text.length },
      extensions: [
        Prec.highest(keys),
        createBaseExtensions('Shell prompt'),
        editorSupport.extension,
        placeholder('Type a line and press Enter'),
        EditorView.updateListener.of(({ state }) => void (input.text = state.sliceDoc())),
      ],
    });
    return () => view.destroy();
  }, [input]);

  return (
    <div class="k-shell">
      <OutputView log={session.output} label="Shell output" placeholder={getPlaceholder(editorSupport)} />
      {session.download && <RunStatus state={session} />}
      {input.queue.length > 0 && (
        <ol class="k-shell-queue" aria-label="Queued lines" tabIndex={0}>
          {input.queue.map((source, index) => (
            <li key={index}>{source}</li>
          ))}
        </ol>
      )}
      <div class="k-code k-shell-prompt" ref={parent} data-busy={session.isRunning || undefined} />
    </div>
  );
}
