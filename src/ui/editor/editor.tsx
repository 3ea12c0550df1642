import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { EditorState, Transaction } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import type { Ref } from 'preact';
import { useImperativeHandle, useLayoutEffect, useRef } from 'preact/hooks';
import type { EditorSupport } from '../../languages/editor-registry.ts';
import { createBaseExtensions, replaceText } from './base-extensions.ts';
import { LineMark } from './line-mark.ts';

export interface EditorHandle {
  /** Replaces the text, as an edit that can be undone. */
  setSource(source: string): void;
  /** Applies a change that was made elsewhere. It can be undone, keeps the cursor, and does not call `onChange`. */
  syncSource(source: string): void;
  goToLine(line: number): void;
}

interface EditorProps {
  /** Read only at mount, as are `editorSupport` and `isReadOnly`. Change `key` to remount. */
  initialSource: string;
  editorSupport: EditorSupport;
  isReadOnly?: boolean;
  errorLine?: number;
  highlightedLine?: number;
  onChange: (source: string) => void;
  onRun: () => void;
  handle?: Ref<EditorHandle>;
}

const errorMark = new LineMark('k-error-line');
const highlightMark = new LineMark('k-highlighted-line');

const isLocalEdit = (transaction: Transaction): boolean =>
  transaction.docChanged && !transaction.annotation(Transaction.remote);

/** Replaces only the range between the common prefix and the common suffix of the document and `source`. */
function applyRemoteText(view: EditorView, source: string): void {
  const [before, after] = [view.state.sliceDoc(), view.state.toText(source).toString()];
  if (before === after) return;
  const maxLength = Math.min(before.length, after.length);
  let [from, suffixLength] = [0, 0];
  while (from < maxLength && before[from] === after[from]) from++;
  while (from + suffixLength < maxLength && before.at(-1 - suffixLength) === after.at(-1 - suffixLength))
    suffixLength++;
  view.dispatch({
    changes: {
      from,
      to: before.length - suffixLength,
      insert: after.slice(from, after.length - suffixLength),
    },
    annotations: Transaction.remote.of(true),
  });
}

export function Editor(props: EditorProps) {
  const { initialSource, editorSupport, isReadOnly = false, errorLine, highlightedLine } = props;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latestProps = useRef(props);
  latestProps.current = props;

  useLayoutEffect(() => {
    const run = (): boolean => (latestProps.current.onRun(), true);
    const view = (editor.current = new EditorView({
      doc: initialSource,
      parent: parent.current!,
      extensions: [
        keymap.of([{ key: 'Ctrl-Enter', run }, { key: 'Meta-Enter', run }, ...closeBracketsKeymap]),
        createBaseExtensions('Program'),
        editorSupport.extension,
        lineNumbers(),
        closeBrackets(),
        errorMark.extension,
        highlightMark.extension,
        EditorState.readOnly.of(isReadOnly),
        EditorView.updateListener.of(({ transactions, state }) => {
          if (transactions.some(isLocalEdit)) latestProps.current.onChange(state.sliceDoc());
        }),
      ],
    }));
    return () => view.destroy();
  }, []);
  useLayoutEffect(() => errorMark.markLine(editor.current!, errorLine), [errorLine]);
  useLayoutEffect(() => highlightMark.markLine(editor.current!, highlightedLine), [highlightedLine]);

  useImperativeHandle(props.handle ?? null, () => ({
    setSource: (source) => replaceText(editor.current!, source),
    syncSource: (source) => applyRemoteText(editor.current!, source),
    goToLine(line) {
      const view = editor.current!;
      const { doc } = view.state;
      view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).to }, scrollIntoView: true });
      view.focus();
    },
  }));

  return <div class="k-code k-editor" ref={parent} />;
}
