import { createGroupBatch, type Pause, type Stream } from '../pipeline/stream.ts';
import { type BufferedInput, createGroupTooLargeError } from './buffered-input.ts';
import { buildGroups } from './groups.ts';

/**
 * Emits `[key, [values of each input]]` if `isNested`, and otherwise `[key, values]`. If an input does not fit a hash
 * table, all inputs are split by key and each split is grouped separately.
 */
export function* cogroup(inputs: BufferedInput[], isNested: boolean): Stream {
  if (yield* allFitInTable(inputs)) return yield* cogroupInMemory(inputs, isNested);
  if (!inputs[0].canSplit) throw createGroupTooLargeError(inputs[0].largestKey.key);
  const splitInputs: BufferedInput[][] = [];
  for (const input of inputs) splitInputs.push(yield* input.splitByKey({ rejectsOversizedKey: true }));
  for (const index of splitInputs[0].keys()) {
    const splits = splitInputs.map((inputSplits) => inputSplits[index]);
    yield* cogroup(splits, isNested);
  }
}

function* allFitInTable(inputs: BufferedInput[]): Generator<Pause, boolean> {
  for (const input of inputs) if (!(yield* input.fitsTable())) return false;
  return true;
}

function* cogroupInMemory(inputs: BufferedInput[], isNested: boolean): Stream {
  const [{ memory, errorContext }] = inputs;
  const arena = memory.arena.createChild();
  const blocks = inputs.map((input) => input.takeBufferedBlocks());
  const { table, groups } = buildGroups(blocks, arena, errorContext);
  yield createGroupBatch(table.toKeyColumn(), table.size, groups, isNested);
  arena.release();
}
