import { getEmptyPipeline, type Stream } from '../pipeline/stream.ts';

const RANGE = getEmptyPipeline({ kind: 'range' });
const BATCH_LENGTH = 2 ** 15;

export function* range(
  { start, step, length }: { start: number; step: number; length: number },
  reportProgress: (position: number) => void,
): Stream {
  for (let offset = 0; offset < length; offset += BATCH_LENGTH) {
    reportProgress(offset);
    const count = Math.min(BATCH_LENGTH, length - offset) | 0;
    yield { batch: { kind: 'range', count, start: start + offset * step, step }, pipeline: RANGE };
  }
}
