import { useCallback, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from '../../ui/controls/icon.tsx';
import { RunButton, StopButton } from '../../ui/controls/run-controls.tsx';
import { Tabs } from '../../ui/controls/tabs.tsx';
import { Editor, type EditorHandle } from '../../ui/editor/editor.tsx';
import { FilesView } from '../../ui/files/files-view.tsx';
import type { IncomingFile } from '../../ui/files/incoming-files.ts';
import { FlowView } from '../../ui/flow/flow-view.tsx';
import { JobsView } from '../../ui/jobs/jobs-view.tsx';
import { useChanges } from '../../ui/observable.ts';
import { RunStatus } from '../../ui/run-status.tsx';
import { OutputView } from '../../ui/output/output-view.tsx';
import { ShellView } from '../../ui/shell/shell-view.tsx';
import { DraftNotices } from './draft-notices.tsx';
import { Introduction } from './introduction.tsx';
import { SettingsBar } from './settings-bar.tsx';
import { Split } from './split.tsx';
import { StandaloneDownload } from './standalone-download.tsx';
import { useFileDrop } from './use-file-drop.ts';
import { Welcome } from './welcome.tsx';
import type { PlaygroundModel } from '../playground-model.ts';

const CONSOLES = ['Output', 'Shell'] as const;
const VIEWS = ['Data flow', 'Jobs', 'Files'] as const;
const FILE_NOTES = {
  draft: undefined,
  lesson: 'These belong to this lesson, and are kept apart from your own.',
  link: 'These belong to the shared program, and are kept apart from your own.',
};

export function Panes({ model }: { model: PlaygroundModel }) {
  const { workspace, program, shell, activeSession } = model;
  const [consoleTab, setConsoleTab] = useState<(typeof CONSOLES)[number]>('Output');
  const [view, setView] = useState<(typeof VIEWS)[number]>('Data flow');
  const [highlightedLine, setHighlightedLine] = useState<number | undefined>(undefined);
  const editor = useRef<EditorHandle>(null);
  const showsWelcome = workspace.kind === 'draft' && activeSession.status === 'idle';
  const hasOwnFiles = workspace.kind !== 'draft';
  useChanges(model);
  // Synchronous, so that no keystroke edits a text that another tab has already replaced.
  useLayoutEffect(() => model.draft.subscribe(() => editor.current?.syncSource(model.source)), [model]);

  function runProgram(): void {
    setConsoleTab('Output');
    void model.run();
  }

  function resetWorkspace(): void {
    model.draft.edit(workspace.source);
    model.updateSettings(workspace.settings);
    if (hasOwnFiles) model.restoreFiles();
  }

  useEffect(() => {
    function onKeyDown({ key, ctrlKey, metaKey, defaultPrevented }: KeyboardEvent): void {
      const isUnhandled = !defaultPrevented && !document.querySelector('dialog[open]');
      if (key === 'Enter' && (ctrlKey || metaKey) && isUnhandled) runProgram();
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [model]);

  const addFiles = (files: Promise<IncomingFile[]>): void => {
    setView('Files');
    void model.fileList.addFiles(files);
  };
  const isDropping = useFileDrop(useCallback(addFiles, [model]));

  const programPane = (
    <section class="k-panel k-program" aria-label="Editor">
      <Introduction workspace={workspace} />
      <div class="k-bar">
        <RunButton onRun={runProgram} />
        <StopButton isRunning={model.isRunning} onStop={() => model.stop()} />
        <RunStatus state={program} />
        <button
          type="button"
          class="k-button k-quiet k-bar-end"
          title={`Go back to the original ${hasOwnFiles ? 'program, settings and files' : 'program and settings'}. Undo in the editor brings your text back.`}
          disabled={!(model.isEdited || hasOwnFiles) || model.isRunning}
          onClick={resetWorkspace}
        >
          <Icon name="reset" />
          <span class="k-wide-only">Reset</span>
        </button>
        <StandaloneDownload source={model.source} workspace={workspace} />
      </div>
      <DraftNotices model={model} />
      <Editor
        handle={editor}
        initialSource={model.source}
        editorSupport={workspace.editorSupport}
        errorLine={program.errorLine}
        highlightedLine={activeSession === program ? highlightedLine : undefined}
        onChange={(source) => model.draft.edit(source)}
        onRun={runProgram}
      />
    </section>
  );

  const restartShell = consoleTab === 'Shell' && (
    <button type="button" class="k-button k-quiet k-bar-end" onClick={() => model.restartShell()}>
      <Icon name="reset" />
      Restart
    </button>
  );
  const consolePane = (
    <Tabs
      label="Console"
      names={CONSOLES}
      selected={consoleTab}
      onSelect={setConsoleTab}
      extra={restartShell}
    >
      {consoleTab === 'Shell' ? (
        <ShellView session={shell} input={model.shellInput} editorSupport={workspace.editorSupport} />
      ) : (
        <OutputView
          log={program.output}
          placeholder={
            program.status === 'succeeded'
              ? 'The program printed nothing.'
              : 'What the program prints appears here.'
          }
          onGoToLine={(line) => editor.current!.goToLine(line)}
        />
      )}
    </Tabs>
  );

  return (
    <main class="k-main" data-dropping={isDropping || undefined}>
      <Split direction="columns" percent={44} label="Width of the editor">
        <Split direction="rows" percent={workspace.lesson ? 70 : 56} label="Height of the editor">
          {programPane}
          {consolePane}
        </Split>
        <Tabs
          label="Views"
          names={VIEWS}
          selected={view}
          onSelect={setView}
          extra={<SettingsBar model={model} />}
        >
          {view === 'Data flow' && showsWelcome && <Welcome />}
          {view === 'Data flow' && !showsWelcome && (
            <FlowView
              key={activeSession}
              activity={activeSession.activity}
              onHighlightLine={setHighlightedLine}
            />
          )}
          {view === 'Jobs' && (
            <JobsView
              key={activeSession}
              activity={activeSession.activity}
              onKillWorker={(id) => void model.sc.killExecutor(id)}
            />
          )}
          {view === 'Files' && (
            <FilesView
              model={model.fileList}
              note={FILE_NOTES[workspace.kind]}
              onRestoreOriginals={model.workspaceFiles.isModified ? () => model.restoreFiles() : undefined}
            />
          )}
        </Tabs>
      </Split>
    </main>
  );
}
