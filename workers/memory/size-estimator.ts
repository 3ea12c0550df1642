import { LimitError } from '../../src/errors.ts';
import { LIMITS, formatMebibytes } from '../../src/plan/limits.ts';

const SLOT_BYTES = 4;
const OBJECT_BYTES = 16;
const GROWTH_FACTOR = 1.2;
/** A shared object of this size is measured once. Tracking smaller ones would take more memory than they do. */
const MIN_DEDUPLICATED_BYTES = 256;

/** An object's fields cannot be sampled without listing them all. A frequent caller must rate-limit itself by this count. */
export const estimatorStats = { listedFieldCount: 0 };

/** Estimates the heap size of `value` in bytes. A large collection is extrapolated from `sampleCount` elements. */
export function estimateSize(value: unknown, sampleCount = 32): number {
  if (typeof value === 'string') return OBJECT_BYTES + value.length;
  if (typeof value === 'number') return (value | 0) === value ? 0 : 8;
  if (typeof value !== 'object' || value === null) return 0;
  if (ArrayBuffer.isView(value)) return value.byteLength + 8 * OBJECT_BYTES;
  if (sampleCount < 1) return 4 * OBJECT_BYTES;

  if (value instanceof Map || value instanceof Set) {
    const first: unknown[] = [];
    for (const member of value) if (first.push(member) >= sampleCount) break;
    return 8 * OBJECT_BYTES + value.size * OBJECT_BYTES + estimateTotal(first, value.size, sampleCount);
  }
  const parts = Array.isArray(value) ? value : Object.values(value);
  if (parts !== value) estimatorStats.listedFieldCount += parts.length;
  return 2 * OBJECT_BYTES + parts.length * SLOT_BYTES + estimateTotal(parts, parts.length, sampleCount);
}

/** Extrapolates from a sample of `parts` to `partCount` parts. The largest sample may be an outlier, and counts once. */
function estimateTotal(parts: readonly unknown[], partCount: number, sampleCount: number): number {
  const sampledCount = Math.min(parts.length, Math.max(Math.floor(sampleCount), 8));
  let [total, largest] = [0, 0];
  for (let i = 0; i < sampledCount; i++) {
    const bytes = estimateSize(
      parts[parts.length - 1 - Math.floor((i * parts.length) / sampledCount)],
      sampleCount / 2,
    );
    total += bytes;
    largest = Math.max(largest, bytes);
  }
  return sampledCount < 2
    ? total * partCount
    : largest + ((total - largest) / (sampledCount - 1)) * (partCount - 1);
}

/** Adds up every part of `root`, without sampling, and stops once the sum is over `maxBytes`. */
function measureSize(root: unknown, maxBytes: number): number {
  const visited = new Set<object>();
  const pending = [root];
  let total = 0;
  const addPart = (part: unknown): void => {
    if (typeof part === 'object' && part !== null) pending.push(part);
    else total += estimateSize(part);
  };
  while (pending.length > 0 && total <= maxBytes) {
    const value = pending.pop() as object;
    if (visited.has(value)) continue;
    const totalBefore = total;
    if (typeof value !== 'object' || ArrayBuffer.isView(value)) {
      total += estimateSize(value);
    } else if (value instanceof Map || value instanceof Set) {
      total += 8 * OBJECT_BYTES + value.size * OBJECT_BYTES;
      value.forEach(addPart);
      if (value instanceof Map) for (const key of value.keys()) addPart(key);
    } else {
      const parts: unknown[] = Array.isArray(value) ? value : Object.values(value);
      total += 2 * OBJECT_BYTES + parts.length * SLOT_BYTES;
      parts.forEach(addPart);
    }
    if (total - totalBefore > MIN_DEDUPLICATED_BYTES) visited.add(value);
  }
  return total;
}

/** Checks a growing value against `LIMITS.groupBytes`. An estimate only decides when the value is measured in full. */
export class SizeLimit {
  #nextEstimate: number = LIMITS.groupBytes;
  #nextRecordCount = 0;

  /** After a value is found to fit, `estimatedBytes` or `recordCount` must grow by a factor before it is measured again. */
  isExceededBy(value: unknown, estimatedBytes: number, recordCount: number): boolean {
    if (estimatedBytes <= LIMITS.groupBytes) return false;
    if (estimatedBytes < this.#nextEstimate && recordCount < this.#nextRecordCount) return false;
    const bytes = measureSize(value, LIMITS.groupBytes);
    this.#nextEstimate = estimatedBytes * Math.max(LIMITS.groupBytes / bytes, GROWTH_FACTOR);
    this.#nextRecordCount = recordCount * GROWTH_FACTOR;
    return bytes > LIMITS.groupBytes;
  }
}

/** `subject` is the subject of "… needs more than", and `advice` is the fix. */
export function createMemoryLimitError(subject: string, advice: string): LimitError {
  return new LimitError(
    'LIMIT_EXCEEDED',
    `${subject} needs more than ${formatMebibytes(LIMITS.groupBytes)} of memory. ${advice}`,
  );
}

/** A list that must fit in memory. It checks its size as it grows, and throws if that exceeds `LIMITS.groupBytes`. */
export class BoundedList<T> {
  items: T[] = [];
  private nextCheckLength = 16;
  private readonly sizeLimit = new SizeLimit();
  private readonly createLimitError: () => LimitError;

  constructor(subject: string, advice: string) {
    this.createLimitError = () => createMemoryLimitError(subject, advice);
  }

  push(item: T): void {
    if (this.items.push(item) < this.nextCheckLength) return;
    if (this.sizeLimit.isExceededBy(this.items, estimateSize(this.items), this.items.length))
      throw this.createLimitError();
    this.nextCheckLength = Math.ceil(this.items.length * GROWTH_FACTOR);
  }
}
