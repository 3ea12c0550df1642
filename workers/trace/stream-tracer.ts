import { formatValue } from '../../src/data/format.ts';
import { snapshotValue } from '../../src/data/snapshot.ts';
import type { RecordSources } from '../../src/plan/events.ts';
import type { ForeignTrace } from '../../src/plan/foreign.ts';
import {
  type InputSource,
  PREVIEW_RECORD_COUNT,
  type RecordMark,
  type ShuffledKey,
  type TracedPartition,
  type TraceStep,
} from '../../src/plan/task.ts';
import type { HashedRelation, TraceCounter } from '../pipeline/loop-step.ts';
import { appendSteps, type Stream } from '../pipeline/stream.ts';
import { KeyCounter } from './key-counter.ts';
import { MarkedRecords, mergeSources, selectByKey, TRACE_CONTEXT } from './marked-records.ts';
import { createPositionalFinder, createSources } from './positional-sources.ts';
import type { Tracer } from './tracer.ts';

const PREVIEW_LENGTH = 120;

/** The rows that a join is emitting: those of the probe side, or else the unmatched ones of the build side. */
export type JoinPhase = [relation: HashedRelation, buildsRight: boolean, isProbing: boolean];

/** Is called as `record` is output, and returns the function that finds its sources when the task has ended. */
type KeyedFinder = (key: unknown, ordinal: number, record: unknown) => () => RecordSources[];

/** Runs no user code and never throws, so that tracing cannot change a result. */
function formatPreview(value: unknown): string {
  try {
    return formatValue(value, PREVIEW_LENGTH, false);
  } catch {
    return '[Object]';
  }
}

/** Calls `preview` with the first records, and adds all to `total.count`. */
function createCounter(
  preview: (record: unknown, index: number) => void,
  total = { count: 0 },
  isPreviewing = true,
): TraceCounter {
  const counter = {
    isPreviewing,
    observe(record: unknown): void {
      preview(record, total.count++);
      counter.isPreviewing = total.count < PREVIEW_RECORD_COUNT;
    },
    addCount(count: number): void {
      total.count += count;
    },
  };
  return counter;
}

/** A record that is not a pair is about to fail the task. */
const copyKey = (pair: unknown): unknown => snapshotValue((pair as unknown[] | undefined)?.[0]);

/** Calls `addKey` with the keys of the first pairs of `stream`. */
const observeKeys = (stream: Stream, addKey: (key: unknown, index: number) => void): Stream =>
  appendSteps(stream, [
    {
      ...TRACE_CONTEXT,
      op: 'trace',
      operand: createCounter((pair, index) => addKey(copyKey(pair), index)),
    },
  ]);

/**
 * Follows one input of a task through its operators, each of which reports itself as it is opened. At a trace step it
 * therefore knows how the records derive from those at the previous trace steps. Without tracing, it does nothing.
 */
export class StreamTracer {
  /** The nearest traces upstream, one for each parent partition. Empty without tracing, and after a shuffle. */
  parents: TracedPartition[];
  readonly #tracer: Tracer;
  readonly #inputs: StreamTracer[];
  /** These two describe the operators since the last trace step. */
  #marked: MarkedRecords | undefined;
  #findByKey: KeyedFinder | undefined;

  constructor(tracer: Tracer, inputs: StreamTracer[]) {
    this.#tracer = tracer;
    this.#inputs = inputs;
    this.parents = inputs.flatMap((input) => input.parents);
  }

  traceShuffleRead(source: InputSource & { op: 'blocks' }): void {
    if (source.marks) this.#setMarked(new MarkedRecords(source.marks, source));
  }

  /** Marks the previewed pairs of `stream` for an operator by key, unless a shuffle has. */
  markPairs(stream: Stream): Stream {
    const [parent] = this.parents;
    if (this.#marked || !parent) return stream;
    const marks: RecordMark[] = [];
    this.#setMarked(new MarkedRecords(marks));
    return observeKeys(stream, (key, index) => marks.push({ key, ...createSources(parent, index) }));
  }

  /** Requires `markPairs`. */
  traceCombine(): KeyCounter | undefined {
    const marked = this.#marked;
    return marked && (marked.keyCounter = new KeyCounter(marked.marks.length));
  }

  /** The sort keys are read from its output, because the RDD's records may not contain them. */
  traceSort(input: Stream, sort: (input: Stream) => Stream): Stream {
    const output = sort(this.markPairs(input));
    if (!this.#marked) return output;
    const keys: unknown[] = (this.#marked.sortKeys = []);
    return observeKeys(output, (key) => keys.push(key));
  }

  /** Requires `markPairs` of each input. */
  traceGroups(isNested: boolean): void {
    this.#findByKey = (key, _ordinal, record) => {
      const [, values] = record as [unknown, unknown[][]];
      const sizes = (isNested ? values : [values]).map(({ length }) => length);
      return () => this.#inputs.map((input, i) => input.#marked!.getMergedSources(key, sizes[i]));
    };
  }

  /** Requires `markPairs` of both inputs. The join must call the result at the start of each phase. */
  traceJoin(): (phase: JoinPhase) => void {
    let currentPhase: JoinPhase;
    this.#findByKey = (key, ordinal) => {
      const [{ table, starts }, buildsRight, isProbing] = currentPhase;
      const group = table.indexOf(key);
      const size = starts[group + 1] - starts[group];
      // Each pair of the probe side is joined with the `size` pairs of its group in turn.
      const [probe, build] =
        group < 0
          ? [ordinal]
          : isProbing
            ? [Math.floor(ordinal / size), ordinal % size]
            : [undefined, ordinal];
      const ordinals = buildsRight ? [probe, build] : [build, probe];
      return () =>
        this.#inputs.flatMap((input, i) =>
          ordinals[i] === undefined ? [] : input.#marked!.getSources(key, ordinals[i]),
        );
    };
    return (phase) => (currentPhase = phase);
  }

  /** Returns the marks of a map output, given the key and the reduce partition of its first records. */
  getShuffleMarks(firstRecords: ShuffledKey[]): RecordMark[] {
    const marked = this.#marked;
    if (!marked)
      return firstRecords.map((record, i) => ({ ...record, ...createSources(this.parents[0], i) }));
    // After a combine there is one mark for each key. If it evicted its table, that key may not be among the first.
    return marked.marks
      .filter((mark) => mark === selectByKey(marked.marks, mark.key)[0])
      .map(({ key }) => ({ ...selectByKey(firstRecords, key)[0], key, ...marked.getMergedSources(key) }));
  }

  /** Starts the trace of `step`, which the caller fills in. */
  openTrace(step: TraceStep, partition: number): ForeignTrace {
    const { parents } = this;
    const output: TracedPartition = {
      rddId: step.rdd.id,
      partition,
      numPartitions: step.numPartitions,
      count: 0,
      preview: [],
    };
    if (!step.isCountOnly) this.#tracer.traces.push(output);
    this.parents = [output];
    this.#marked = this.#findByKey = undefined;
    return { step, parents, output };
  }

  createCounter(step: TraceStep, partition: number): TraceCounter {
    const { link } = step.rdd;
    const findByKey = this.#findByKey;
    // The marks of a shuffle have its keys, which a sort within partitions may not order by.
    const sortKeys = link === 'sameKey' && !this.parents[0] ? undefined : this.#marked?.sortKeys;
    const { parents, output } = this.openTrace(step, partition);
    const findByPosition = createPositionalFinder(link, parents);
    const previewKeys: { key: unknown }[] = [];
    const addPreview = (record: unknown, index: number): void => {
      const preview = { text: formatPreview(record), ...findByPosition(index) };
      output.preview.push(preview);
      if (!findByKey) return;
      const key = sortKeys
        ? sortKeys[index]
        : copyKey(link === 'sameKey' ? record : link === 'sameRecord' ? [record] : []);
      const getSources = findByKey(key, selectByKey(previewKeys, key).length, record);
      previewKeys.push({ key });
      this.#tracer.finalizers.push(() => Object.assign(preview, mergeSources(getSources())));
    };
    return createCounter(addPreview, output, !step.isCountOnly);
  }

  #setMarked(marked: MarkedRecords): void {
    this.#marked = marked;
    this.#findByKey = (key, ordinal) => () => [marked.getSources(key, ordinal)];
  }
}
