import { ValueMap } from '../../src/data/value-map.ts';
import { PREVIEW_RECORD_COUNT } from '../../src/plan/task.ts';
import type { KeyTable } from '../keys/key-table.ts';

/** Counts the pairs of the first `PREVIEW_RECORD_COUNT` keys in each table of a combine. */
export class KeyCounter {
  /** The count of a marked key is exact, or else exceeds the number of its marks. */
  readonly counts = new ValueMap<unknown, number>();
  /** By index in the current table. They stop at 0, which keeps the branch predictable. */
  readonly countdowns = new Int32Array(PREVIEW_RECORD_COUNT);
  readonly #markCount: number;
  readonly #limit: number;

  /** `markCount` is that of a shuffle's marks. If it is 0, only the keys of the first pairs are of interest. */
  constructor(markCount: number) {
    this.#markCount = markCount;
    this.#limit = markCount + PREVIEW_RECORD_COUNT + 1;
    this.countdowns.fill(this.#limit);
  }

  /** If false, `addPair` may be skipped until the current table, which has `keyCount` keys, is replaced. */
  isCounting(keyCount: number): boolean {
    return this.countdowns.some(
      (countdown, index) => countdown && (!index || index < keyCount || this.#markCount),
    );
  }

  /** `index` is that of the pair's key in the current table, or -1. */
  addPair(index: number): void {
    if (this.countdowns[index] > 0) this.countdowns[index]--;
  }

  /** Call it when `table` gets no more pairs. Its first `restoredCount` keys were evicted from an earlier table. */
  addTable(table: KeyTable, restoredCount: number): void {
    for (let index = 0; index < Math.min(table.size, PREVIEW_RECORD_COUNT); index++) {
      const key = table.getKey(index);
      const earlierCount = index < restoredCount ? this.counts.get(key) : 0;
      if (earlierCount !== undefined)
        this.counts.set(key, earlierCount + this.#limit - this.countdowns[index]);
      this.countdowns[index] = this.#limit;
    }
  }
}
