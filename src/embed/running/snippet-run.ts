import type { CellResult } from '../../notebook/notebook.ts';
import { getErrorLine, type RunResult } from '../../program/runner/index.ts';
import type { RunState } from '../../ui/run-state.ts';
import type { View } from '../declaration.ts';
import type { SnippetNotebook } from './page-notebooks.ts';
import type { SnippetCell } from './snippet-cell.ts';
import { describeFailure, type SnippetInput } from './snippet-kernel.ts';

const MAX_EXCERPT_LENGTH = 40;

export interface SnippetRun {
  notebook: SnippetNotebook;
  state: RunState;
  views: View[];
  result: Promise<RunResult>;
  /** The earlier snippet whose failure prevented this run. `position` counts the linked snippets from 1. */
  failedSnippet?: { snippet: SnippetCell; position: number; line: number | undefined };
}

function getExcerpt(source: string): string {
  const [firstLine] = source.trim().split('\n');
  return firstLine.length > MAX_EXCERPT_LENGTH ? `${firstLine.slice(0, MAX_EXCERPT_LENGTH)}…` : firstLine;
}

/** Updates `run` with its final status and message. Returns the result for the element's `run()`. */
export function reportResult(
  run: SnippetRun,
  { failedPrerequisite, ...cellResult }: CellResult<SnippetCell, SnippetInput>,
): RunResult {
  const { output } = run.state;
  let result: RunResult = cellResult;
  // A worker that cannot start is not a fault of the cell that happened to be first.
  if (failedPrerequisite && result.error && result.error.name !== 'WorkerError') {
    const { cell, index, input } = failedPrerequisite;
    const message = describeFailure(
      `Earlier snippet ${index + 1} (${getExcerpt(input.source)})`,
      result.error,
    );
    run.failedSnippet = { snippet: cell, position: index + 1, line: getErrorLine(result.error) };
    result = { status: 'failed', error: new Error(message, { cause: result.error }) };
  }

  // The runner has already logged an error of the snippet's own code.
  const isErrorLogged = output.entries.some(({ entry }) => entry.kind === 'error');
  if (result.error && !isErrorLogged) output.addEntries([{ kind: 'error', text: result.error.message }]);
  if (result.status === 'stopped') output.addEntries([{ kind: 'note', text: 'Stopped.' }]);
  run.state.markFinished(result);
  return result;
}
