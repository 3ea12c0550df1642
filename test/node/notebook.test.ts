// The notebook model on an in-memory kernel. embed-linked.test.ts runs it on real workers.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Notebook } from '../../src/notebook/notebook.ts';

/** The kernel's state is the list of the sources that it has started. The source `'fail'` fails after its effect. */
function createNotebook(cells) {
  const kernels = [];
  const notebook = new Notebook({
    listCells: () => cells,
    getInput: (cell) => cell.source,
    createKernel() {
      const kernel = {
        sources: [],
        hasLostState: false,
        isDisposed: false,
        async executeInput(source) {
          if (kernel.isDisposed) throw new Error('The kernel is disposed.');
          kernel.sources.push(source);
          await Promise.resolve();
          if (source === 'fail') throw new Error('The cell failed.');
          return { status: 'succeeded', value: [...kernel.sources] };
        },
        dispose: () => (kernel.isDisposed = true),
      };
      kernels.push(kernel);
      return kernel;
    },
  });
  return { notebook, kernels };
}

test('cells that run in order execute once each, in one kernel', async () => {
  const cells = ['a', 'b', 'c'].map((source) => ({ source }));
  const { notebook, kernels } = createNotebook(cells);
  await notebook.runCell(cells[0]);
  cells[1].source = 'edited';
  await Promise.all([notebook.runCell(cells[1]), notebook.runCell(cells[2])]);
  expect(kernels.map(({ sources }) => sources)).toEqual([['a', 'edited', 'c']]);
});

const sourceArbitrary = fc.constantFrom('a', 'a', 'b', 'c', 'fail');
const commandArbitrary = fc.record({
  action: fc.constantFrom('run', 'run', 'run', 'edit', 'stop', 'reset', 'insert', 'remove', 'loseState'),
  index: fc.nat(),
  source: sourceArbitrary,
  /** How many microtasks pass before the next command, so that commands land in every phase of a run. */
  tickCount: fc.nat(25),
});

test('any interleaving of commands gives the results and the outdated cells of a top-to-bottom run', async () => {
  const property = fc.asyncProperty(
    fc.array(sourceArbitrary, { minLength: 1, maxLength: 5 }),
    fc.array(commandArbitrary, { maxLength: 30, size: 'max' }),
    async (sources, commands) => {
      const cells = sources.map((source) => ({ source }));
      const { notebook, kernels } = createNotebook(cells);
      const getSourcesThrough = (cell) => cells.slice(0, cells.indexOf(cell) + 1).map(({ source }) => source);
      const runs = [];

      function startRun(cell) {
        const run = (cell.run = { result: undefined, sources: undefined, isStopped: false });
        // The notebook reads the cells in the microtask after this promise resolves.
        const waitUntilReady = () => {
          const ready = Promise.resolve();
          void ready.then(() => (run.sources = run.isStopped ? undefined : getSourcesThrough(cell)));
          return ready;
        };
        run.result = notebook.runCell(cell, undefined, waitUntilReady);
        runs.push(run);
      }

      for (const { action, index, source, tickCount } of commands) {
        const cell = cells[index % cells.length];
        if (cell.run && ['run', 'stop', 'reset', 'remove'].includes(action)) cell.run.isStopped = true;
        if (action === 'run') startRun(cell);
        if (action === 'edit') cell.source = source;
        if (action === 'stop') notebook.stopCell(cell);
        if (action === 'insert') cells.splice(index % (cells.length + 1), 0, { source });
        if (action === 'reset' || action === 'remove') {
          notebook.clearCell(cell);
          cell.run = undefined;
          if (action === 'remove' && cells.length > 1) cells.splice(cells.indexOf(cell), 1);
        }
        if (action === 'loseState' && notebook.hasIdleKernel)
          Object.assign(kernels.at(-1), { hasLostState: true, sources: [] });
        for (let tick = 0; tick < tickCount; tick++) await Promise.resolve();
      }

      for (const run of runs) {
        const { status, value, failedPrerequisite } = await run.result;
        if (run.isStopped && status === 'stopped') continue;
        const failedIndex = run.sources.indexOf('fail');
        expect({ status, value, failedIndex: failedPrerequisite?.index }).toEqual({
          status: failedIndex < 0 ? 'succeeded' : 'failed',
          value: failedIndex < 0 ? run.sources : undefined,
          failedIndex: failedIndex >= 0 && failedIndex < run.sources.length - 1 ? failedIndex : undefined,
        });
      }
      expect(notebook.findOutdatedCells()).toEqual(
        cells.filter(
          (cell) => cell.run?.sources && String(cell.run.sources) !== String(getSourcesThrough(cell)),
        ),
      );
      expect(kernels.filter(({ isDisposed }) => !isDisposed).length).toBeLessThanOrEqual(1);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});
