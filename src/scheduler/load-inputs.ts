import { toByteRange } from '../plan/partitioned-data.ts';
import { TimeSlicer } from '../plan/time-slicer.ts';
import type { TaskPlan } from './task-plan.ts';
import type { WorkerHandle } from './worker-handle.ts';

const COPY_CHUNK_BYTES = 4 * 2 ** 20;
/** Up to this length, a loop copies faster than `subarray` and `set`. */
const SHORT_RANGE_BYTES = 48;

/**
 * Copies the blocks that `plans` read into one transferable buffer, including cached partitions fetched from workers
 * other than `worker`. Resolves to that buffer.
 */
export async function loadInputs(plans: TaskPlan[], worker: WorkerHandle): Promise<ArrayBuffer> {
  const reads = plans.flatMap((plan) => plan.reads);
  for (const { input, block } of plans.flatMap((plan) => plan.cacheReads)) {
    if (block.worker === worker) continue;
    const blocks = (await worker.raceWithExit(block.worker!.readCached(block.key))) ?? [];
    input.source = { op: 'blocks', operator: input.source.operator, segments: [], keyed: false };
    reads.push({ source: input.source, ranges: blocks.map(toByteRange) });
  }

  let totalBytes = 0;
  for (const { ranges } of reads)
    for (const { data, start, end } of ranges) if (data instanceof Uint8Array) totalBytes += end - start;
  const timeSlicer = totalBytes > COPY_CHUNK_BYTES ? new TimeSlicer() : undefined;
  const buffer = new Uint8Array(worker.getInputBuffer(totalBytes));
  let runStart = 0;
  let writeOffset = 0;
  for (const { source, ranges, partition } of reads) {
    const closeRun = (): void => {
      if (writeOffset > runStart) source.segments.push(buffer.subarray(runStart, (runStart = writeOffset)));
    };
    let previousMarks;
    for (const { data, start, end, marks } of ranges) {
      // The outputs of one map task share their marks. If one is for this partition, they start a new segment.
      if (marks !== previousMarks) {
        for (const mark of marks ?? []) {
          if ((mark.partition ?? partition) !== partition) continue;
          closeRun();
          source.marks!.push({ ...mark, segmentIndex: source.segments.length });
        }
      }
      previousMarks = marks;
      if (!(data instanceof Uint8Array)) {
        closeRun();
        source.segments.push({ blob: data, start, end });
        continue;
      }
      const shift = writeOffset - start;
      writeOffset += end - start;
      if (end - start <= SHORT_RANGE_BYTES) {
        for (let offset = start; offset < end; offset++) buffer[offset + shift] = data[offset];
        continue;
      }
      for (let offset = start; offset < end; offset += COPY_CHUNK_BYTES) {
        buffer.set(data.subarray(offset, Math.min(offset + COPY_CHUNK_BYTES, end)), offset + shift);
        if (timeSlicer?.shouldYield) await timeSlicer.yieldToEventLoop();
      }
    }
    closeRun();
  }
  return buffer.buffer;
}
