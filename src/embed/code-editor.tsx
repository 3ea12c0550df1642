import type { RefObject } from 'preact';
import { useEffect } from 'preact/hooks';
import type { EditorSupport } from '../languages/editor-registry.ts';
import { Editor, type EditorHandle } from '../ui/editor/editor.tsx';
import { readSource } from './declaration.ts';
import type { Snippet } from './snippet.ts';
import './view-styles.ts';

export { loadEditorSupport } from '../languages/editor-registry.ts';

interface CodeEditorProps {
  snippet: Snippet;
  editorSupport: EditorSupport;
  handle: RefObject<EditorHandle | null>;
  highlightedLine: number | undefined;
}

/** The shadow root hides the focused editor from the page, whose search shortcuts would capture "/" or "s". */
const stopPropagation = (event: Event): void => event.stopPropagation();

export function CodeEditor({ snippet, editorSupport, handle, highlightedLine }: CodeEditorProps) {
  const { host } = snippet;

  useEffect(() => {
    if (snippet.lineRequest) handle.current?.goToLine(snippet.lineRequest.line);
  }, [snippet.lineRequest]);

  useEffect(() => {
    // A framework may reuse the element across routes and replace only its code.
    const original = readSource(host);
    const observer = new MutationObserver(() => readSource(host) === original || snippet.reset());
    observer.observe(host, { childList: true, characterData: true, subtree: true });
    return () => observer.disconnect();
  }, []);

  return (
    <div onKeyDown={stopPropagation} onKeyPress={stopPropagation} onKeyUp={stopPropagation}>
      <Editor
        handle={handle}
        initialSource={snippet.source}
        editorSupport={editorSupport}
        errorLine={snippet.latestRun?.state.errorLine}
        highlightedLine={highlightedLine}
        onChange={(source) => snippet.edit(source)}
        onRun={() => void snippet.run()}
      />
    </div>
  );
}
