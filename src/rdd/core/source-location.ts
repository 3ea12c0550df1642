/** Where a program created an RDD. The line is computed on demand, because reading a stack trace is slow. */
export class SourceLocation {
  #findLine: (() => number | undefined) | undefined;
  #line: number | undefined;

  constructor(findLine: (() => number | undefined) | undefined) {
    this.#findLine = findLine;
  }

  /** Undefined outside a program. */
  get line(): number | undefined {
    return (this.#line ??= this.#findLine?.());
  }

  /** Drops the unread stack trace, which retains the receiver of each of its frames. */
  releaseStack(): void {
    this.#line = this.line;
    this.#findLine = undefined;
  }
}
