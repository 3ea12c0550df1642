import type { Bytes } from '../../src/data/block-format.ts';
import { SHARES_OUTPUT } from '../../src/plan/function-summary.ts';
import type { JoinType } from '../../src/plan/steps.ts';
import type { Arena } from '../memory/arena.ts';
import type { HashedRelation } from '../pipeline/loop-step.ts';
import { appendSteps, createPairBatch, type ErrorContext, type Stream } from '../pipeline/stream.ts';
import type { JoinPhase } from '../trace/stream-tracer.ts';
import { type BufferedInput, createGroupTooLargeError } from './buffered-input.ts';
import { buildGroups } from './groups.ts';

const UNMATCHED_BATCH_LENGTH = 4096;

export interface JoinOptions {
  errorContext: ErrorContext;
  joinType: JoinType;
  onPhase(phase: JoinPhase): void;
}

/**
 * A hash join. It builds a table from a side that fits in memory, and the fused loop of the other side probes it. If
 * neither side fits, both are split by key and each split is joined separately.
 */
export function* join(left: BufferedInput, right: BufferedInput, options: JoinOptions): Stream {
  const { errorContext, joinType } = options;
  const keepLeft = joinType === 'leftOuter' || joinType === 'fullOuter';
  const keepRight = joinType === 'rightOuter' || joinType === 'fullOuter';
  const buildsRight = yield* right.fitsTable();
  if (buildsRight || (yield* left.fitsTable())) {
    const [buildSide, probeSide] = buildsRight ? [right, left] : [left, right];
    const [keepBuild, keepProbe] = buildsRight ? [keepRight, keepLeft] : [keepLeft, keepRight];
    const arena = buildSide.memory.arena.createChild();
    const relation = buildRelation(buildSide.takeBufferedBlocks(), keepProbe, arena, errorContext);
    options.onPhase([relation, buildsRight, true]);
    yield* appendSteps(probeSide.streamRemaining(), [
      {
        ...errorContext,
        op: buildsRight ? 'join' : 'joinSwapped',
        operand: relation,
        effects: SHARES_OUTPUT,
      },
    ]);
    options.onPhase([relation, buildsRight, false]);
    if (keepBuild) yield* streamUnmatched(relation, !buildsRight);
    return arena.release();
  }
  if (!right.canSplit || (left.hasOversizedKey && right.hasOversizedKey))
    throw createGroupTooLargeError(right.largestKey.key);
  const leftSplits = yield* left.splitByKey();
  const rightSplits = yield* right.splitByKey();
  for (const index of leftSplits.keys()) yield* join(leftSplits[index], rightSplits[index], options);
}

function buildRelation(
  blocks: Bytes[],
  keepsUnmatchedProbes: boolean,
  arena: Arena,
  errorContext: ErrorContext,
): HashedRelation {
  const {
    table,
    groups: [groups],
  } = buildGroups([blocks], arena, errorContext);
  const isUnique = groups.column.length === table.size;
  // In an outer join, a probe key that is not in the table matches an extra group that holds `null`.
  const noMatchGroup = keepsUnmatchedProbes ? groups.addExtraGroup(null) : -1;
  const { values, starts, order } = groups;
  const matched = arena.allocateBytes(table.size + 1).fill(0);
  return { table, values, starts, order, matched, noMatchGroup, isUnique };
}

function* streamUnmatched(
  { table, values, starts, order, matched }: HashedRelation,
  isLeft: boolean,
): Stream {
  const keys: unknown[] = [];
  const rows: unknown[] = [];
  for (let group = 0; group < table.size; group++) {
    if (matched[group]) continue;
    for (let position = starts[group]; position < starts[group + 1]; position++) {
      keys.push(table.getKey(group));
      const value = values[order[position]];
      rows.push(isLeft ? [value, null] : [null, value]);
      if (rows.length === UNMATCHED_BATCH_LENGTH) yield createPairBatch(keys.splice(0), rows.splice(0));
    }
  }
  yield createPairBatch(keys, rows);
}
