import type { Bytes } from '../data/block-format.ts';
import type { PartitionedData, Segment } from './task.ts';

/** A range of a buffer or a Blob. It is cheaper to create than a view, and a wide shuffle has millions. */
export interface ByteRange extends Pick<PartitionedData, 'data' | 'marks'> {
  start: number;
  end: number;
}

const getRange = ({ data, marks, offsets }: PartitionedData, index: number): ByteRange => ({
  data,
  marks,
  start: offsets[index],
  end: offsets[index + 1],
});

/** The ranges of `partition` in `outputs`, in order. To look up many partitions, use a `PartitionIndex`. */
export function getPartitionRanges(outputs: readonly PartitionedData[], partition: number): ByteRange[] {
  return outputs.flatMap((output) => {
    const index = output.partitions.indexOf(partition);
    return index < 0 ? [] : getRange(output, index);
  });
}

/** Finds a partition's ranges without scanning the outputs that have none, which in a wide shuffle are most. */
export class PartitionIndex {
  readonly #outputs: readonly PartitionedData[];
  /** The entries of partition `i` are those from `starts[i]` to `starts[i + 1]`. */
  readonly #starts: Uint32Array;
  /** For each entry, an index into `outputs` and an index into that output's `partitions`. */
  readonly #entries: Uint32Array;

  /** A counting sort by partition. */
  constructor(outputs: readonly PartitionedData[], partitionCount: number) {
    this.#outputs = outputs;
    const starts = (this.#starts = new Uint32Array(partitionCount + 1));
    for (const { partitions } of outputs) for (let i = 0; i < partitions.length; i++) starts[partitions[i]]++;
    for (let partition = 0; partition < partitionCount; partition++)
      starts[partition + 1] += starts[partition];
    const entries = (this.#entries = new Uint32Array(2 * starts[partitionCount]));
    for (let outputIndex = outputs.length - 1; outputIndex >= 0; outputIndex--) {
      const { partitions } = outputs[outputIndex];
      for (let i = 0; i < partitions.length; i++) {
        const entry = --starts[partitions[i]];
        entries[2 * entry] = outputIndex;
        entries[2 * entry + 1] = i;
      }
    }
  }

  getRanges(partition: number): ByteRange[] {
    const ranges: ByteRange[] = [];
    for (let entry = this.#starts[partition]; entry < this.#starts[partition + 1]; entry++)
      ranges.push(getRange(this.#outputs[this.#entries[2 * entry]], this.#entries[2 * entry + 1]));
    return ranges;
  }
}

export function getPartitionSegments(outputs: readonly PartitionedData[], partition: number): Segment[] {
  return getPartitionRanges(outputs, partition).map(({ data, start, end }) =>
    data instanceof Blob ? { blob: data, start, end } : data.subarray(start, end),
  );
}

export const toByteRange = (data: Bytes): ByteRange => ({ data, start: 0, end: data.length });

export function getDataBytes({ offsets }: PartitionedData): number {
  return offsets[offsets.length - 1];
}

export function getSegmentBytes(segment: Segment): number {
  return 'blob' in segment ? segment.end - segment.start : segment.length;
}
