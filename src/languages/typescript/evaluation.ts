import { findFrame } from '../../closure/stack.ts';
import type { RunState } from './compile.ts';
import { programSyntaxErrors } from './syntax-error.ts';

let evaluationCount = 0;

/** One evaluation of a source. It maps errors and call sites to the lines of that source. */
export class Evaluation {
  readonly scriptName = `kindling-program-${++evaluationCount}.js`;
  readonly state: RunState;

  constructor(exports: RunState['exports']) {
    this.state = { exports };
  }

  getSourceLine(error: Error & { line?: number }): number | undefined {
    if (programSyntaxErrors.has(error)) return error.line;
    return findFrame(error, this.scriptName)?.line ?? this.state.line;
  }

  /** Returns a function that computes the caller's line, since parsing a stack is slow. */
  captureCallSite(): () => number | undefined {
    const errorClass = Error as { stackTraceLimit?: number };
    const limit = errorClass.stackTraceLimit;
    errorClass.stackTraceLimit = 64;
    const callSite = new Error();
    errorClass.stackTraceLimit = limit;
    return () => this.getSourceLine(callSite);
  }
}
