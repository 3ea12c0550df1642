import { useChanges } from './observable.ts';
import type { RunState } from './run-state.ts';

export function RunStatus({ state }: { state: RunState }) {
  useChanges(state);
  const { status, durationSeconds, errorLine, download } = state;
  const text = {
    idle: '',
    running: download ? `Loading ${download.language.displayName}…` : 'Running…',
    succeeded: `Finished in ${durationSeconds.toFixed(durationSeconds < 10 ? 2 : 1)} s`,
    failed: errorLine ? `Failed at line ${errorLine}` : 'Failed',
    stopped: 'Stopped',
  }[status];
  return (
    <span class="k-run-status" role="status" data-status={status}>
      {text}
      {download && (
        <progress aria-label={`${download.language.displayName}'s download`} value={download.fraction} />
      )}
    </span>
  );
}
