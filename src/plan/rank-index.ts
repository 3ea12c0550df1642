import { type Comparator, compareValues } from '../data/order.ts';
import { optimizations } from './optimizations.ts';

const GRID_CELLS_PER_BOUND = 128;
const MAX_GRID_CELLS = 2 ** 14;

/**
 * Finds how many of the sorted `bounds` are less than a key. For numeric bounds, a uniform grid stores the rank of
 * every cell that contains no bound. A binary search would mispredict a branch at each step.
 */
export class RankIndex {
  private readonly bounds: readonly unknown[];
  private readonly compareKeys: Comparator;
  private readonly minBound: number;
  private readonly scale: number;
  private readonly lastCell: number;
  private readonly cellRanks: Int32Array | undefined;

  constructor(bounds: readonly unknown[], compareKeys: Comparator = compareValues) {
    const isNumeric = compareKeys === compareValues && bounds.length > 0 && bounds.every(Number.isFinite);
    const numbers = isNumeric ? (bounds as number[]) : [];
    this.bounds = bounds;
    this.compareKeys = compareKeys;
    this.minBound = numbers[0] ?? 0;
    this.lastCell = Math.min(numbers.length * GRID_CELLS_PER_BOUND, MAX_GRID_CELLS);
    this.scale = (this.lastCell - 4) / (numbers.at(-1)! - this.minBound || 1);
    if (!(this.scale > 0 && this.scale < Infinity && optimizations.tryApply('rangeGrid'))) return;

    const cells = numbers.map((bound) => this.getCell(bound));
    const cellRanks = (this.cellRanks = new Int32Array(this.lastCell + 1));
    cells.forEach((cell, index) => cellRanks.fill(index + 1, cell, cells[index + 1]));
    for (const cell of cells) cellRanks[cell] = -1;
  }

  getRank(key: unknown): number {
    const rank = this.cellRanks && typeof key === 'number' ? this.cellRanks[this.getCell(key)] : -1;
    return rank < 0 ? this.searchRank(key) : rank;
  }

  /** The first and last cells contain no bound, and cover all keys outside the grid. `NaN` maps to the last. */
  private getCell(key: number): number {
    const position = (key - this.minBound) * this.scale + 2;
    return position < this.lastCell ? (position > 0 ? position | 0 : 0) : this.lastCell;
  }

  private searchRank(key: unknown): number {
    const { bounds, compareKeys } = this;
    let low = 0;
    let high = bounds.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (compareKeys(bounds[middle], key) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
