import { setErrorLine } from '../../plan/serialized-error.ts';

/** The errors of `createSyntaxError`. In WebKit every other `SyntaxError` has a `line` too, but in another source. */
export const programSyntaxErrors = new WeakSet<Error>();

export function createSyntaxError(line: number, message: string, cause?: unknown): SyntaxError {
  const error = setErrorLine(new SyntaxError(`${message} (line ${line})`, { cause }), line);
  programSyntaxErrors.add(error);
  return error;
}
