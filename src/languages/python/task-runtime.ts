import type { PyodideAPI } from 'pyodide';
import type { RecordSources } from '../../plan/events.ts';
import type { ForeignRuntime, ForeignStep, ForeignTrace } from '../../plan/foreign.ts';
import type { Accumulator, TaskContext } from '../../rdd/frontend.ts';

/** One Python step, as tasks receive it. `lib/kindling/wire.py` is the counterpart of each record format. */
export interface SerializedStep {
  inputFormat: 'records' | 'paired' | 'fragments' | 'groups' | 'unmatchedRuns' | 'rows' | 'unencodableKeys';
  outputFormat: 'pickles' | 'values' | 'labeled' | 'keyed';
  snapshot?: Snapshot;
  /** The step's position in the snapshot. */
  index?: number;
}

/** The pickled functions of the steps of one pipeline. */
export interface Snapshot {
  id: number;
  chunks: Uint8Array[];
  broadcasts: [id: string, broadcast: unknown][];
}

type Chunk = [kind: 'batch' | 'lines' | 'file' | 'paired', ...parts: unknown[]];
/** The pickles of a key and its value. */
type Pair = [key: string, value: string];
/** The engine compares `encodedKey`, which is `false` for a key that only Python can compare. */
type KeyedPair = [encodedKey: unknown, pair: Pair];
/** A key's pairs in each input. */
type Group = [keyId: unknown, inputs: Pair[][]];
type Row = [keyId: unknown, inputs: (Pair | null)[]];
/** `Sources` in `lib/kindling/sources.py`. */
type Sources = [indexes: number[], hasMore: boolean];
type TraceResult = [traceIndex: number, count: number, preview: [text: string, sources: Sources][]];

interface PipelineOutput {
  format: SerializedStep['outputFormat'];
  partition: number;
  /** The user's records in the column chunks so far. */
  recordCount: number;
}

/** `Task` in `lib/kindling/task.py`. */
interface PythonTask {
  open_pipeline(steps: object[], readChunk: () => Chunk | undefined): number;
  next_chunk(pipelineIndex: number): [chunk: unknown, failure?: [summary: string, frames: string]];
  finish(): Uint8Array | undefined;
  get_traces(): string;
  close(): void;
  destroy(): void;
}

/**
 * Runs the Python steps of one task. To the engine a Python record is part of a pickled batch, or, where the engine
 * shuffles, groups or sorts it, a pickle of its own in a string. If such a record derives from previewed ones, its
 * pickle starts with a _mark_ that lists them. Marks are written without tracing too, so that tracing changes no size.
 *
 * Task workers receive this function as source text, so it must have no free variables.
 */
export function createTaskRuntime(
  pyodide: PyodideAPI,
  context: TaskContext,
  updates: Accumulator<Uint8Array[]>,
): ForeignRuntime {
  const CHUNK_LENGTH = 2 ** 15;
  const PREVIEW_RECORD_COUNT = 8;
  const print = (line: string): void => console.log(line);
  const taskModule = pyodide.pyimport('kindling.task');
  const task: PythonTask = taskModule.Task(context, print);
  taskModule.destroy();

  // Pickles are concatenated with pickle opcodes: `(` opens a list or a tuple, `l` or `t` closes it, `\x86` makes a
  // tuple of the last two, `N` is `None`, and `.` is STOP.
  const createBatchChunk = (items: string[]): Chunk => {
    const text = `(${items.join('')}l.`;
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return ['batch', bytes];
  };
  // Python has copied a chunk before it reads the next, and allocating a buffer for each would cost more than the copy.
  let buffer: Uint8Array<ArrayBuffer> | undefined;
  const createLinesChunk = (lines: string[]): Chunk => {
    const [text, encoder] = [lines.join('\n'), new TextEncoder()];
    const { read, written } = encoder.encodeInto(text, (buffer ??= new Uint8Array(2 * CHUNK_LENGTH)));
    return ['lines', read === text.length ? buffer.subarray(0, written) : encoder.encode(text)];
  };

  /** By input format: converts an output record of an engine operator to a pickle fragment. */
  const PICKLERS: Partial<Record<SerializedStep['inputFormat'], (record: never) => string>> = {
    fragments: (record: string) => record,
    unmatchedRuns: ([key, run]: Pair) => `${key}${run}\x86`,
    rows: ([, [left, right]]: Row) => `${(left ?? right)![0]}${left?.[1] ?? 'N'}${right?.[1] ?? 'N'}\x86\x86`,
    groups([, sides]: Group) {
      let text = `${sides.find((pairs) => pairs.length > 0)![0][0]}(`;
      for (const pairs of sides) text += `(${pairs.map((pair) => pair[1]).join('')}l`;
      return `${text}t\x86`;
    },
  };

  /** Yields the runs of the first input, for each key that the second input lacks. */
  function* selectUnmatchedRuns(groups: Iterable<Group>): Generator<Pair> {
    for (const [, [left, right]] of groups)
      if (right.length === 0) for (const [, run] of left) yield [left[0][0], run];
  }

  // A mark pushes a line of text (`V`) and pops it (`0`). Python's own pickles never have that opcode.
  const createMark = (partition: number, sources: Sources): string =>
    `V${JSON.stringify([partition, sources])}\n0`;
  const hasMark = (pickle: string): boolean => pickle[0] === 'V';
  const parseMark = (pickle: string): [partition: number, sources: Sources] =>
    JSON.parse(pickle.slice(1, pickle.indexOf('\n')));

  /** By input format: the pickles that a record of an engine operator has from each of the operator's inputs. */
  const PICKLE_GETTERS: Partial<Record<SerializedStep['inputFormat'], (record: never) => string[][]>> = {
    fragments: (record: string) => [[record]],
    unmatchedRuns: ([, run]: Pair) => [[run]],
    rows: ([, pairs]: Row) => pairs.map((pair) => (pair ? [pair[1]] : [])),
    groups: ([, sides]: Group) => sides.map((pairs) => pairs.map((pair) => pair[1])),
  };

  /** `markedSources` is set if its input comes from an engine operator, and has that input's sources by index. */
  const traces: (ForeignTrace & { markedSources?: Map<number, RecordSources> })[] = [];

  /** Returns a function that must receive each record of the engine operator in front of `trace`. */
  function createMarkReader(
    trace: (typeof traces)[number] | undefined,
    inputFormat: SerializedStep['inputFormat'],
  ): ((record: unknown) => void) | undefined {
    const getPickles = PICKLE_GETTERS[inputFormat];
    if (!trace || !getPickles) return undefined;
    const markedSources = (trace.markedSources = new Map());
    let recordIndex = -1;
    return (record) => {
      // A join repeats a marked value any number of times, and Python neither drops nor reorders its rows.
      if (++recordIndex >= PREVIEW_RECORD_COUNT && inputFormat === 'rows') return;
      if (typeof record === 'string' && !hasMark(record)) return;
      const inputs = getPickles(record as never);
      if (!inputs.some((pickles) => pickles.some(hasMark))) return;
      let hasMoreSources = inputs.some((pickles) => !pickles.every(hasMark));
      const from = inputs.flatMap((pickles, inputIndex) =>
        pickles.filter(hasMark).flatMap((pickle) => {
          const [partition, [indexes, hasMore]] = parseMark(pickle);
          hasMoreSources ||= hasMore;
          return indexes.map((index) => ({ rddId: trace.step.rdd.parents[inputIndex], partition, index }));
        }),
      );
      markedSources.set(recordIndex, { from, ...(hasMoreSources && { hasMoreSources }) });
    };
  }

  /** Converts indexes in the input of a trace to references. Requires the final counts of its parents. */
  function resolveSources(
    { step, parents, markedSources }: (typeof traces)[number],
    [indexes, hasMoreSources]: Sources,
  ): RecordSources {
    if (markedSources) return markedSources.get(indexes[0]) ?? { from: [], hasMoreSources: true };
    if (parents.length === 0) return { from: [] };
    const hasIndexPerParent = step.rdd.link === 'zipped' || step.rdd.link === 'cartesian';
    const from = indexes.map((index, position) => {
      let parent = hasIndexPerParent ? position : 0;
      // Otherwise the input is the concatenation of the parents.
      while (!hasIndexPerParent && parent < parents.length - 1 && index >= parents[parent].count)
        index -= parents[parent++].count;
      return { rddId: parents[parent].rddId, partition: parents[parent].partition, index };
    });
    return { from, ...(hasMoreSources && { hasMoreSources }) };
  }

  function completeTraces(): void {
    const results: TraceResult[] = JSON.parse(task.get_traces());
    for (const [traceIndex, count] of results) traces[traceIndex].output.count = count;
    for (const [traceIndex, , preview] of results) {
      const trace = traces[traceIndex];
      trace.output.preview = preview.map(([text, sources]) => ({ text, ...resolveSources(trace, sources) }));
    }
  }

  /** Batches adjacent strings into one chunk. Any other record is a chunk already. */
  function* generateChunks(
    records: Iterable<unknown>,
    inputFormat: SerializedStep['inputFormat'],
    readMarks: ((record: unknown) => void) | undefined,
  ): Generator<Chunk> {
    const pickle = PICKLERS[inputFormat];
    const createChunk = pickle ? createBatchChunk : createLinesChunk;
    let [texts, length]: [string[], number] = [[], 0];
    for (const input of inputFormat === 'unmatchedRuns'
      ? selectUnmatchedRuns(records as Iterable<Group>)
      : records) {
      readMarks?.(input);
      const record = pickle ? pickle(input as never) : input;
      const isText = typeof record === 'string';
      if (isText) {
        texts.push(record);
        length += record.length + 1;
      }
      if (isText && length < CHUNK_LENGTH) continue;
      if (length > 0) yield createChunk(texts);
      [texts, length] = [[], 0];
      if (Array.isArray(record)) yield [inputFormat === 'paired' ? inputFormat : 'file', ...record];
      else if (!isText) yield ['batch', record];
    }
    if (length > 0) yield createChunk(texts);
  }

  const parseJson = (json: Uint8Array): unknown[] => JSON.parse(new TextDecoder().decode(json));

  function decodeChunk(chunk: unknown, output: PipelineOutput): unknown[] {
    const outputFormat = output.format;
    if (outputFormat === 'pickles') return [chunk];
    if (outputFormat === 'values') return parseJson(chunk as Uint8Array);
    const [json, bytes, lengths] = chunk as [Uint8Array, Uint8Array, Int32Array];
    const [keyColumns, recordCount, sources] = parseJson(json) as [unknown[], number, Sources[]];
    output.recordCount += recordCount;
    const text = new TextDecoder('utf-16le').decode(new Uint16Array(bytes));
    const pickles: string[] = [];
    for (let i = 0, offset = 0; i < lengths.length; i++)
      pickles.push(text.slice(offset, (offset += lengths[i])));
    // The values are the last column. The chunks of a sort's sample have none.
    const firstValueIndex = outputFormat === 'keyed' ? pickles.length / 2 : 0;
    for (const [i, recordSources] of sources.slice(0, pickles.length).entries())
      pickles[firstValueIndex + i] =
        createMark(output.partition, recordSources) + pickles[firstValueIndex + i];
    if (outputFormat === 'labeled') return keyColumns.map((label, i) => [label, pickles[i]]);
    const [partitions, encodedKeys] = keyColumns as unknown[][];
    return partitions.map((partition, i) => [
      partition,
      [encodedKeys[i], [pickles[i], pickles[partitions.length + i]]],
    ]);
  }

  /** Appends a trace step to `traces`. */
  function toPythonStep({ partition, payload, trace }: ForeignStep): object {
    if (!trace) return { partition, traceIndex: undefined, ...(payload as SerializedStep) };
    const { isCountOnly, rdd } = trace.step;
    const traceIndex = traces.push(trace) - 1;
    return { partition, traceIndex, isPreviewing: !isCountOnly, isConsuming: rdd.link === 'consumed' };
  }

  /** Opens the steps in Python. The result returns their next records, or `undefined` at the end. */
  function openPipeline(steps: ForeignStep[], output: PipelineOutput, read: () => Chunk | undefined) {
    let upstreamFailure: { error: unknown } | undefined;
    const pipelineIndex = task.open_pipeline(steps.map(toPythonStep), () => {
      try {
        return read();
      } catch (error) {
        upstreamFailure = { error };
        return undefined;
      }
    });
    return (): unknown[] | undefined => {
      const [chunk, failure] = task.next_chunk(pipelineIndex);
      if (upstreamFailure) throw upstreamFailure.error;
      if (failure) throw Object.assign(new Error(failure[0]), { frames: failure[1] });
      return chunk === undefined ? undefined : decodeChunk(chunk, output);
    };
  }

  /** Yields `records` in order, with ids from Python for the unencodable keys. Only those keys are sent to Python. */
  function* assignKeyIds(steps: ForeignStep[], records: Iterable<KeyedPair>): Generator<KeyedPair> {
    const pendingRecords: KeyedPair[] = [];
    let [unencodable, length]: [KeyedPair[], number] = [[], 0];
    const next = openPipeline(steps, { format: 'values', partition: 0, recordCount: 0 }, () =>
      createBatchChunk([`(${unencodable.map(([, [key]]) => key).join('')}l`]),
    );
    const flushPending = (): KeyedPair[] => {
      const [keyIds] = next() as [number[]];
      for (const [i, record] of unencodable.entries()) record[0] = [false, keyIds[i]];
      [unencodable, length] = [[], 0];
      return pendingRecords.splice(0);
    };
    for (const record of records) {
      if (record[0] === false) unencodable.push(record);
      if (unencodable.length === 0) {
        yield record;
        continue;
      }
      pendingRecords.push(record);
      length += record[1][0].length + record[1][1].length;
      if (length >= CHUNK_LENGTH) yield* flushPending();
    }
    if (unencodable.length > 0) yield* flushPending();
  }

  return {
    *run(steps, records) {
      const pythonSteps = steps.flatMap(({ payload }) => (payload ? [payload as SerializedStep] : []));
      const [{ inputFormat }, { outputFormat }] = [pythonSteps[0], pythonSteps.at(-1)!];
      if (inputFormat === 'unencodableKeys')
        return yield* assignKeyIds(steps, records as Iterable<KeyedPair>);
      const output = { format: outputFormat, partition: steps.at(-1)!.partition, recordCount: 0 };
      const firstTraceIndex = traces.length;
      const next = openPipeline(steps, output, () => chunks.next().value);
      const chunks = generateChunks(
        records,
        inputFormat,
        createMarkReader(traces[firstTraceIndex], inputFormat),
      );
      for (let batch = next(); batch; batch = next()) yield* batch;
      // The pipeline that ends last is the one that produces the task's output.
      this.outputRecordCount = output.recordCount;
    },

    finish() {
      const totals = task.finish();
      if (totals) updates.add([totals]);
      if (traces.length > 0) completeTraces();
    },

    dispose() {
      try {
        task.close();
        task.destroy();
      } catch {
        // Every call into a crashed interpreter throws. The task's own error reports the crash.
      }
    },
  };
}
