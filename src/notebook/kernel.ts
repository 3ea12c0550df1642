export interface KernelResult {
  status: 'succeeded' | 'failed' | 'stopped';
  error?: Error & { line?: number };
}

export interface ExecuteOptions<Context> {
  /** The value that was passed to `Notebook.runCell`, such as the destination of the output. */
  context: Context;
  /** True for a cell that precedes the requested cell, and is executed only for its effects. */
  isPrerequisite: boolean;
  signal: AbortSignal;
}

/** Holds all state that cells share, such as variables, files and caches. It executes one input at a time. */
export interface Kernel<Input, Context> {
  /** True if the state was lost between executions, for example because a worker exited. */
  readonly hasLostState: boolean;
  /** A rejection counts as a failure. Must settle promptly after `dispose`. */
  executeInput(input: Input, options: ExecuteOptions<Context>): Promise<KernelResult>;
  /** Interrupts the current execution and frees the state. */
  dispose(): void;
}
