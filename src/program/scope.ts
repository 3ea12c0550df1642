import { ArgumentError } from '../errors.ts';
import type { SparkContext } from '../index.ts';
import { Environment } from './environment.ts';

/**
 * Retains top-level variables, functions and classes from one `runProgram` to the next, as in a shell or a
 * notebook. Any of them may be assigned or declared again. Run one program at a time in a scope.
 *
 * @example
 * const scope = new ProgramScope();
 * await runProgram('const factor = 3', { sc, scope });
 * await runProgram('await sc.range(0, 3).map((x) => x * factor).collect()', { sc, scope });
 */
export class ProgramScope {
  #environment: Environment | undefined;

  /** @internal */
  getEnvironment(host: SparkContext): Environment {
    this.#environment ??= new Environment(host, { isPersistent: true, signal: undefined });
    if (this.#environment.host === host) return this.#environment;
    throw new ArgumentError(
      'BAD_ARGUMENT',
      'This ProgramScope was first used with another `sc`, to which its RDDs belong. Create a new ProgramScope.',
    );
  }
}
