import { ClosureError } from '../errors.ts';

/** The error for a user function that captures an RDD, a context or the file store as `variable`. */
export function createDriverOnlyError(description: string, variable: string): ClosureError {
  return new ClosureError(
    'DRIVER_ONLY',
    `A user function uses '${variable}', which is ${description}, and only the driver can use that. To bring two RDDs ` +
      'together use join, or collect the small one and broadcast the result.',
  );
}
