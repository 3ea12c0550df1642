import type { Kernel, KernelResult } from './kernel.ts';
import { Semaphore } from './semaphore.ts';

export interface NotebookOptions<Cell, Input, Context> {
  /** Returns the current cells, from top to bottom. */
  listCells(): Cell[];
  /** Returns everything in `cell` that affects its execution, as JSON-serializable data. Must not throw. */
  getInput(cell: Cell): Input;
  /** Returns a kernel with empty state. `firstInput` is the input of the top cell. */
  createKernel(firstInput: Input): Kernel<Input, Context>;
}

export interface CellResult<Cell, Input> extends KernelResult {
  /** Set if a preceding cell failed, so that the requested cell was not executed. `error` is that cell's. */
  failedPrerequisite?: { cell: Cell; index: number; input: Input };
}

const isPrefix = (prefix: string[], list: string[]): boolean =>
  prefix.every((item, index) => item === list[index]);

/**
 * Runs cells so that each result equals that of executing the current cells from the top in a new kernel.
 *
 * The kernel is reused only if it has executed exactly a prefix of the cells above the requested cell, with their
 * current inputs. Otherwise it is replaced, because the effects of an execution cannot be rolled back.
 */
export class Notebook<Cell extends object, Input, Context> {
  readonly #options: NotebookOptions<Cell, Input, Context>;
  readonly #kernelLock = new Semaphore(1);
  /** The queued and active runs. */
  readonly #pendingRuns = new Map<Cell, AbortController>();
  /** For each cell's latest run, the serialized inputs from the top cell through that cell. */
  readonly #runInputs = new WeakMap<Cell, string[]>();
  #kernel: Kernel<Input, Context> | undefined;
  /** The serialized inputs that `#kernel` has executed, all successfully. */
  #kernelInputs: string[] = [];

  constructor(options: NotebookOptions<Cell, Input, Context>) {
    this.#options = options;
  }

  get hasIdleKernel(): boolean {
    return this.#kernel !== undefined && this.#pendingRuns.size === 0;
  }

  /**
   * Queues a run of `cell`, and stops its previous run. The cells and their inputs are read when the run leaves the
   * queue and `waitUntilReady` has resolved. Never rejects.
   */
  async runCell(
    cell: Cell,
    context: Context,
    waitUntilReady?: (signal: AbortSignal) => Promise<void>,
  ): Promise<CellResult<Cell, Input>> {
    this.clearCell(cell);
    const controller = new AbortController();
    const { signal } = controller;
    const finished = Promise.withResolvers<void>();
    this.#pendingRuns.set(cell, controller);
    try {
      await this.#kernelLock.acquirePermit(finished.promise, signal);
      await waitUntilReady?.(signal);
      signal.throwIfAborted();
      return await this.#executeThroughCell(cell, context, signal);
    } catch (error) {
      return signal.aborted ? { status: 'stopped' } : { status: 'failed', error: error as Error };
    } finally {
      if (this.#pendingRuns.get(cell) === controller) this.#pendingRuns.delete(cell);
      finished.resolve();
    }
  }

  /** Stops the queued or active run of `cell`. The runs of other cells continue. */
  stopCell(cell: Cell): void {
    this.#pendingRuns.get(cell)?.abort();
  }

  /** Stops the run of `cell` and discards the record of its latest run. Call it when the output is cleared. */
  clearCell(cell: Cell): void {
    this.stopCell(cell);
    this.#runInputs.delete(cell);
  }

  /** Returns the cells whose latest run used inputs, at or above the cell, that differ from the current ones. */
  findOutdatedCells(): Cell[] {
    const cells = this.#options.listCells();
    const lastRunIndex = cells.findLastIndex((cell) => this.#runInputs.has(cell));
    const currentInputs = cells
      .slice(0, lastRunIndex + 1)
      .map((cell) => JSON.stringify(this.#options.getInput(cell)));
    return cells.filter((cell, index) => {
      const runInputs = this.#runInputs.get(cell);
      return runInputs && !(runInputs.length === index + 1 && isPrefix(runInputs, currentInputs));
    });
  }

  /** Frees the kernel. The next run restores its state by executing the preceding cells. */
  disposeKernel(): void {
    this.#kernel?.dispose();
    this.#kernel = undefined;
    this.#kernelInputs = [];
  }

  async #executeThroughCell(
    cell: Cell,
    context: Context,
    signal: AbortSignal,
  ): Promise<CellResult<Cell, Input>> {
    const cells = this.#options.listCells();
    const cellIndex = cells.indexOf(cell);
    if (cellIndex < 0) return { status: 'stopped' };
    const inputs = cells.slice(0, cellIndex + 1).map((each) => this.#options.getInput(each));
    const serializedInputs = inputs.map((input) => JSON.stringify(input));
    this.#runInputs.set(cell, serializedInputs);

    if (this.#kernel?.hasLostState || !isPrefix(this.#kernelInputs, serializedInputs.slice(0, -1)))
      this.disposeKernel();
    const kernel = (this.#kernel ??= this.#options.createKernel(inputs[0]));
    const interruptKernel = (): void => this.disposeKernel();
    signal.addEventListener('abort', interruptKernel);
    try {
      for (let index = this.#kernelInputs.length; ; index++) {
        const input = inputs[index];
        const isPrerequisite = index < cellIndex;
        const result = await kernel
          .executeInput(input, { context, isPrerequisite, signal })
          .catch((error: Error): KernelResult => ({ status: 'failed', error }));
        if (kernel !== this.#kernel) return { status: 'stopped' };

        // An incomplete execution leaves partial effects in the kernel.
        if (result.status === 'succeeded') this.#kernelInputs.push(serializedInputs[index]);
        else this.disposeKernel();
        if (!isPrerequisite || result.status === 'stopped') return result;
        if (result.status === 'failed')
          return { ...result, failedPrerequisite: { cell: cells[index], index, input } };
      }
    } finally {
      signal.removeEventListener('abort', interruptKernel);
    }
  }
}
