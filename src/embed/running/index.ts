// The execution code, loaded lazily at the page's first run.
import { Semaphore } from '../../notebook/semaphore.ts';
import type { RunResult } from '../../program/runner/index.ts';
import { RunState } from '../../ui/run-state.ts';
import { getNotebook, getNotebookName, listLinkedSnippets, type SnippetNotebook } from './page-notebooks.ts';
import { stopSharedWorkers } from './shared-workers.ts';
import { pageSnippets, type SnippetCell } from './snippet-cell.ts';
import { reportResult, type SnippetRun } from './snippet-run.ts';

export { Results } from './results.tsx';

/** Each idle kernel holds a driver worker. */
const MAX_IDLE_KERNELS = 3;
/** Each running program has a driver worker. */
const programPermits = new Semaphore(3);

/** The names of the linked notebooks that have run, the least recently used first. */
const recentNotebooks = new Map<SnippetNotebook, string>();
/** The snippets that have run and are still in the page. */
const workerUsers = new Set<SnippetCell>();

function disposeUnusedKernels(): void {
  for (const [notebook, name] of recentNotebooks) {
    if (workerUsers.size > 0 && listLinkedSnippets(name).length > 0) continue;
    notebook.disposeKernel();
    recentNotebooks.delete(notebook);
  }
  const idleNotebooks = [...recentNotebooks.keys()].filter(({ hasIdleKernel }) => hasIdleKernel);
  for (const notebook of idleNotebooks.slice(0, -MAX_IDLE_KERNELS)) notebook.disposeKernel();
}

/** Throws if the declaration of `snippet` is invalid. */
export function startRun(snippet: SnippetCell, returnsResult: boolean): SnippetRun {
  const { views } = snippet.declaration;
  const notebook = getNotebook(snippet);
  const name = getNotebookName(snippet);
  const state = new RunState();
  const finished = Promise.withResolvers<RunResult>();
  const run: SnippetRun = { notebook, state, views, result: finished.promise };
  workerUsers.add(snippet);
  recentNotebooks.delete(notebook);
  if (name) recentNotebooks.set(notebook, name);

  async function waitForPermit(signal: AbortSignal): Promise<void> {
    if (programPermits.isExhausted)
      state.output.addEntries([
        { kind: 'note', text: 'Waiting for another example on this page to finish…' },
      ]);
    await programPermits.acquirePermit(finished.promise, signal);
    state.output.clear();
  }

  state.markStarted();
  void notebook.runCell(snippet, { state, returnsResult }, waitForPermit).then((result) => {
    if (!name && notebook.hasIdleKernel) notebook.disposeKernel();
    disposeUnusedKernels();
    finished.resolve(reportResult(run, result));
  });
  return run;
}

/** Flags each snippet whose output does not correspond to the current code. Call it when code or a run changes. */
export function updateOutdatedFlags(): void {
  const withOutput = [...pageSnippets].filter(({ latestRun }) => latestRun);
  const relinked = withOutput.filter((snippet) => snippet.latestRun!.notebook !== getNotebook(snippet));
  const notebooks = [...new Set(withOutput.map(getNotebook))];
  const outdatedSnippets = new Set([
    ...relinked,
    ...notebooks.flatMap((notebook) => notebook.findOutdatedCells()),
  ]);
  for (const snippet of pageSnippets)
    snippet.setOutdated(!snippet.isRunning && outdatedSnippets.has(snippet));
}

/** Frees the workers that were kept only for `snippet`, which has left the page. */
export function releaseSnippet(snippet: SnippetCell): void {
  const wasLastUser = workerUsers.delete(snippet) && workerUsers.size === 0;
  disposeUnusedKernels();
  if (wasLastUser) stopSharedWorkers();
}
