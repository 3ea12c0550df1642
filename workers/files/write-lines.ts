import type { Bytes } from '../../src/data/block-format.ts';
import { formatExcerpt } from '../../src/data/format.ts';
import { assertData, describeType, getObjectKind, CYCLE_CHECK_DEPTH } from '../../src/data/kinds.ts';
import { RecordError } from '../../src/errors.ts';
import { PipelineDriver } from '../pipeline/pipeline-driver.ts';
import type { RecordSink } from '../pipeline/sink.ts';
import { PAUSE, type Pause, type ErrorContext, type Stream } from '../pipeline/stream.ts';

const CHUNK_LENGTH = 2 ** 17;
const encoder = new TextEncoder();

function createNotJsonError(description: string, record: unknown, reason?: 'loneSurrogate'): RecordError {
  const excerpt = formatExcerpt(record);
  return new RecordError(
    'NOT_JSON',
    `A line of text cannot hold ${description}, found in the record ${excerpt}. ` +
      'Map each record to a string first, or use saveAsObjectFile.',
    reason && { reason, record: excerpt },
  );
}

/** Describes the first part of a value that JSON would drop or change. A date keeps its time as ISO text. */
function findNonJsonPart(value: unknown, depth: number): string | undefined {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return undefined;
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : `${value} as JSON`;
  const kind = typeof value === 'object' ? getObjectKind(value) : undefined;
  if (kind === 'date') return Number.isNaN((value as Date).getTime()) ? 'an invalid Date' : undefined;
  if (kind !== 'array' && kind !== 'object') return `${describeType(value)} as JSON`;
  if (depth === CYCLE_CHECK_DEPTH) assertData(value, depth);
  let nonJsonPart: string | undefined;
  // `Object.values` would allocate an array for each object, which is as slow as serializing it.
  if (kind === 'array')
    for (const part of value as unknown[]) nonJsonPart ??= findNonJsonPart(part, depth + 1);
  else
    for (const key in value as object)
      nonJsonPart ??= findNonJsonPart((value as Record<string, unknown>)[key], depth + 1);
  return nonJsonPart;
}

function formatLine(record: unknown): string {
  if (typeof record === 'number' || typeof record === 'bigint') return String(record);
  if (typeof record === 'string') {
    if (!record.isWellFormed()) throw createNotJsonError('half of a surrogate pair', record, 'loneSurrogate');
    return record;
  }
  const nonJsonPart = findNonJsonPart(record, 0);
  if (nonJsonPart) throw createNotJsonError(nonJsonPart, record);
  return JSON.stringify(record);
}

class LineSink implements RecordSink {
  readonly op = 'add';
  readonly cacheKey = 'lines';
  readonly errorContext: ErrorContext;
  text = '';

  constructor(errorContext: ErrorContext) {
    this.errorContext = errorContext;
  }

  add(record: unknown): boolean {
    this.text += `${formatLine(record)}\n`;
    return this.text.length >= CHUNK_LENGTH;
  }

  takeBytes(): Bytes {
    const bytes = encoder.encode(this.text);
    this.text = '';
    return bytes;
  }
}

/** Encodes `stream` as UTF-8 text, one record per line. */
export function* encodeLines(stream: Stream, errorContext: ErrorContext): Generator<Bytes | Pause, void> {
  const sink = new LineSink(errorContext);
  const driver = new PipelineDriver(stream, sink);
  while (driver.advance()) yield sink.text.length >= CHUNK_LENGTH ? sink.takeBytes() : PAUSE;
  yield sink.takeBytes();
}
