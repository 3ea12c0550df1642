import { useRef, useState } from 'preact/hooks';
import { Icon } from '../ui/controls/icon.tsx';
import { RunButton, StopButton } from '../ui/controls/run-controls.tsx';
import type { EditorHandle } from '../ui/editor/editor.tsx';
import { useChanges } from '../ui/observable.ts';
import { RunStatus } from '../ui/run-status.tsx';
import { findCodeBlock } from './declaration.ts';
import type { Snippet } from './snippet.ts';

type Scheme = 'light' | 'dark';

/** Infers the color scheme from the inherited text color, which is independent of the site's theme mechanism. */
function SchemeProbe({ onScheme }: { onScheme: (scheme: Scheme) => void }) {
  function detectScheme({ target }: Event): void {
    const lightness = parseFloat(getComputedStyle(target as Element).color.slice('oklab('.length));
    onScheme(lightness > 0.6 ? 'dark' : 'light');
  }
  return <span class="k-embed-probe" onAnimationStart={detectScheme} onTransitionEnd={detectScheme} />;
}

/** The page's original code block. A click opens the editor, unless it targets a control or ends a text selection. */
function OriginalBlock({ snippet }: { snippet: Snippet }) {
  function onClick({ target, clientY }: MouseEvent): void {
    const isHandledElsewhere =
      (target as Element).closest('a, button') || getSelection()?.isCollapsed === false;
    if (isHandledElsewhere || snippet.host.hasAttribute('readonly')) return;
    const text = new Range();
    text.selectNodeContents(findCodeBlock(snippet.host));
    const { top, height } = text.getBoundingClientRect();
    void snippet.openEditor(
      Math.max(1, Math.ceil(((clientY - top) / height) * snippet.source.split('\n').length)),
    );
  }
  return (
    <div onClick={onClick}>
      <slot />
    </div>
  );
}

export function SnippetView({ snippet }: { snippet: Snippet }) {
  useChanges(snippet);
  const [scheme, setScheme] = useState<Scheme | undefined>(undefined);
  const [highlightedLine, setHighlightedLine] = useState<number | undefined>(undefined);
  const editor = useRef<EditorHandle>(null);
  const { host, runModule, latestRun, errorMessage, isOutdated } = snippet;
  const isReadOnly = host.hasAttribute('readonly');
  const loadedEditor = isReadOnly ? undefined : snippet.editor;

  return (
    <>
      <SchemeProbe onScheme={setScheme} />
      <div class="k-embed" data-scheme={scheme}>
        <div class="k-app k-panel" part="frame" role="group" aria-label="Runnable example">
          {loadedEditor ? (
            <loadedEditor.CodeEditor
              key={`${snippet.editorKey} ${loadedEditor.language.name}`}
              editorSupport={loadedEditor.editorSupport}
              snippet={snippet}
              handle={editor}
              highlightedLine={highlightedLine}
            />
          ) : (
            <OriginalBlock snippet={snippet} />
          )}
          <div class="k-bar k-embed-actions" part="actions">
            <RunButton onRun={() => void snippet.run()} />
            <StopButton isRunning={snippet.isRunning} onStop={() => snippet.stop()} />
            {snippet.isLoading || isOutdated ? (
              <span class="k-run-status" role="status" data-status={isOutdated ? 'outdated' : 'running'}>
                {isOutdated ? 'Outdated' : 'Loading…'}
              </span>
            ) : (
              latestRun && <RunStatus state={latestRun.state} />
            )}
            <span class="k-bar-end" />
            {!loadedEditor && !isReadOnly && (
              <button type="button" class="k-button k-quiet" onClick={() => void snippet.openEditor(1)}>
                Edit
              </button>
            )}
            <button
              type="button"
              class="k-button k-quiet k-embed-reset"
              disabled={!snippet.canReset}
              onClick={() => snippet.reset()}
            >
              <Icon name="reset" />
              Reset
            </button>
          </div>
          {errorMessage && (
            <p class="k-embed-problem" role="alert">
              {errorMessage}
            </p>
          )}
          {runModule && latestRun && (
            <runModule.Results
              run={latestRun}
              isOutdated={isOutdated}
              onGoToLine={loadedEditor && ((line) => editor.current?.goToLine(line))}
              onHighlightLine={setHighlightedLine}
            />
          )}
        </div>
      </div>
    </>
  );
}
