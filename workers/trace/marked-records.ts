import { getBlockBucket, getRecordCount } from '../../src/data/block-format.ts';
import { isEqual } from '../../src/data/equality.ts';
import type { RecordSources } from '../../src/plan/events.ts';
import type { InputSource, RecordMark } from '../../src/plan/task.ts';
import { getKeyBucket } from '../keys/buckets.ts';
import { readSegmentBlocks } from '../memory/blob-reader.ts';
import { PipelineDriver } from '../pipeline/pipeline-driver.ts';
import { streamBlocks } from '../pipeline/stream.ts';
import type { KeyCounter } from './key-counter.ts';

type ShuffleRead = InputSource & { op: 'blocks' };

/** For the loops and steps that tracing adds, which do not throw. */
export const TRACE_CONTEXT = { operator: 'trace', partition: 0 };

export const mergeSources = (sources: RecordSources[], hasMoreSources?: boolean): RecordSources => ({
  from: sources.flatMap(({ from }) => from),
  hasMoreSources: hasMoreSources || sources.some((source) => source.hasMoreSources) || undefined,
});

export const selectByKey = <Item extends { key: unknown }>(items: Item[], key: unknown): Item[] =>
  items.filter((item) => isEqual(item.key, key));

/**
 * The input of an operator by key, in which the records that derive from previewed ones have `marks`. A record is
 * identified by its key and its ordinal among the records of that key, whose order every operator preserves. Previewed
 * records come first in their partition, so a map output's marked records precede its other records of the same key.
 */
export class MarkedRecords {
  readonly marks: RecordMark[];
  /** Set if the records are combined, which leaves one for each key. */
  keyCounter: KeyCounter | undefined;
  /** If the records are sorted, the first keys. Their blocks may then be in range buckets, instead of hash buckets. */
  sortKeys: unknown[] | undefined;
  readonly #shuffle: ShuffleRead | undefined;

  constructor(marks: RecordMark[], shuffle?: ShuffleRead) {
    this.marks = marks;
    this.#shuffle = shuffle;
  }

  /** The sources of all the records of `key` together. Only a combine may omit their number, `recordCount`. */
  getMergedSources(key: unknown, recordCount?: number): RecordSources {
    const marks = selectByKey(this.marks, key);
    const { length } = marks;
    if (length > 0)
      recordCount ??=
        this.keyCounter!.counts.get(key) ?? (this.#shuffle && this.#countRecords(key, 0, Infinity, length));
    return mergeSources(marks, (recordCount ?? Infinity) > length);
  }

  /** The sources of the record with `ordinal` among those of `key`. */
  getSources(key: unknown, ordinal: number): RecordSources {
    if (this.keyCounter) return this.getMergedSources(key);
    let mapStart = 0;
    let mapStartOrdinal = 0;
    let markOrdinal = 0;
    for (const mark of selectByKey(this.marks, key)) {
      const { segmentIndex = 0 } = mark;
      if (segmentIndex > mapStart)
        markOrdinal = mapStartOrdinal += this.#countRecords(
          key,
          mapStart,
          segmentIndex,
          ordinal - mapStartOrdinal,
        );
      mapStart = segmentIndex;
      if (markOrdinal++ === ordinal) return mark;
      if (markOrdinal > ordinal) break;
    }
    return mergeSources([], true);
  }

  /** Counts the records of `key` in a range of the shuffle's segments, and stops once there are over `maxCount`. */
  #countRecords(key: unknown, start: number, end: number, maxCount: number): number {
    const shuffle = this.#shuffle!;
    let count = 0;
    const addPair = (otherKey: unknown): boolean => isEqual(otherKey, key) && ++count > maxCount;
    for (const block of readSegmentBlocks(shuffle.segments.slice(start, end))) {
      const bucket = getBlockBucket(block);
      if (!shuffle.keyed) count += getRecordCount(block);
      else if (this.sortKeys || bucket < 0 || bucket === getKeyBucket(key, 0)) {
        const sink = { op: 'addPair', cacheKey: 'trace', errorContext: TRACE_CONTEXT, addPair } as const;
        new PipelineDriver(streamBlocks([block], true), sink).advance();
      }
      if (count > maxCount) break;
    }
    return count;
  }
}
