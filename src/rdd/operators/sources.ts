import { encodeRecords } from '../../data/codec.ts';
import { getSliceBounds, type Source } from '../../plan/nodes.ts';
import { createArgumentError, requirePartitionCount, requireInteger } from '../core/arguments.ts';
import type { Driver } from '../core/driver.ts';
import { Lineage } from '../core/lineage.ts';
import { planSource } from '../../planner/index.ts';

/** The records are encoded immediately, so later changes to `data` do not affect the RDD. */
export function parallelize(driver: Driver, data: Iterable<unknown>, numSlices: number): Lineage {
  const operator = 'parallelize';
  const partitions = requirePartitionCount(operator, numSlices, 'numSlices');
  if (typeof data?.[Symbol.iterator] !== 'function') {
    throw createArgumentError(
      operator,
      'data',
      'an array or another iterable',
      data,
      'For an object, use Object.entries.',
    );
  }
  const records = Array.isArray(data) ? data : [...data];
  const slices = Array.from({ length: partitions }, (_, i) =>
    encodeRecords(records, ...getSliceBounds(records.length, partitions, i)),
  );
  return createSourceRdd(driver, operator, driver.putSlices(slices), partitions);
}

export function range(
  driver: Driver,
  from: number,
  to: number | undefined,
  step: number,
  numSlices: number,
): Lineage {
  const operator = 'range';
  const start = to === undefined || to === null ? 0 : requireInteger(operator, 'start', from);
  const end = requireInteger(operator, 'end', to ?? from);
  if (requireInteger(operator, 'step', step) === 0)
    throw createArgumentError(operator, 'step', 'other than 0', step);
  const length = Math.max(Math.ceil((end - start) / step), 0);
  return createSourceRdd(
    driver,
    operator,
    { from: 'range', start, step, length },
    requirePartitionCount(operator, numSlices, 'numSlices'),
  );
}

export function emptyRDD(driver: Driver): Lineage {
  return createSourceRdd(driver, 'emptyRDD', { from: 'range', start: 0, step: 1, length: 0 }, 0);
}

/** A separate function, so that the closure of `build` cannot retain the user's data. */
function createSourceRdd(driver: Driver, operator: string, source: Source, partitions: number): Lineage {
  return new Lineage(driver, [], {
    operator,
    build: (_, { callSite }) => planSource(source, { callSite, partitions }),
  });
}
