import { useState } from 'preact/hooks';
import { Tabs } from '../../ui/controls/tabs.tsx';
import { FlowView } from '../../ui/flow/flow-view.tsx';
import { JobsView } from '../../ui/jobs/jobs-view.tsx';
import { OutputView } from '../../ui/output/output-view.tsx';
import '../view-styles.ts';
import { killSharedWorker } from './shared-workers.ts';
import type { SnippetRun } from './snippet-run.ts';

const TITLES = { flow: 'Data flow', jobs: 'Jobs' };

interface ResultsProps {
  run: SnippetRun;
  isOutdated: boolean;
  onGoToLine: ((line: number) => void) | undefined;
  onHighlightLine: (line: number | undefined) => void;
}

function FailedSnippetLink({ snippet, position, line }: NonNullable<SnippetRun['failedSnippet']>) {
  function revealSnippet(event: Event): void {
    event.preventDefault();
    snippet.host.scrollIntoView({ block: 'center' });
    snippet.host.shadowRoot?.querySelector('button')?.focus({ preventScroll: true });
    if (line && !snippet.host.hasAttribute('readonly')) void snippet.openEditor(line);
  }
  return (
    <p class="k-embed-notice">
      This snippet did not run.{' '}
      <a href={`#${snippet.host.id}`} onClick={revealSnippet}>
        Go to snippet {position}
      </a>
    </p>
  );
}

/** A run's output, followed by the views in the `views` attribute. */
export function Results({ run, isOutdated, onGoToLine, onHighlightLine }: ResultsProps) {
  const { state, views, failedSnippet } = run;
  const titles = views.map((view) => TITLES[view]);
  const [chosenTitle, setChosenTitle] = useState('');
  const selected = titles.includes(chosenTitle) ? chosenTitle : titles[0];
  const { activity } = state;

  return (
    <div class="k-embed-results" part="results" data-outdated={isOutdated || undefined}>
      {isOutdated && (
        <p class="k-embed-notice">The code has changed since this output. Run the snippet again.</p>
      )}
      <OutputView
        key={state}
        log={state.output}
        placeholder={state.isRunning ? 'No output yet.' : 'The program printed nothing.'}
        onGoToLine={onGoToLine}
      />
      {failedSnippet && <FailedSnippetLink {...failedSnippet} />}
      {selected && (
        <Tabs label="Views" names={titles} selected={selected} onSelect={setChosenTitle}>
          {selected === TITLES.flow ? (
            <FlowView key={activity} activity={activity} onHighlightLine={onHighlightLine} />
          ) : (
            <JobsView key={activity} activity={activity} onKillWorker={killSharedWorker} />
          )}
        </Tabs>
      )}
    </div>
  );
}
