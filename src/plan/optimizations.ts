/** The engine's optimizations. None changes a record, and tests disable each to compare it with the general path. */
export const OPTIMIZATIONS = [
  'identitySortKey',
  'functionInlining',
  'tupleCombiners',
  'shortKeyCache',
  'splitRewrite',
  'partialDistinct',
  'hashBuckets',
  'rangeBuckets',
  'rangeGrid',
  'recordSchemas',
  'numericColumns',
  'directIndex',
  'encodedKeys',
  'radixSort',
  'blockForwarding',
  'compiledObjectReaders',
  'textCache',
  'memoryReuse',
] as const;

export type Optimization = (typeof OPTIMIZATIONS)[number];

/** Which optimizations this thread may use, and which it has used. Query it per operator or block, not per record. */
class OptimizationSwitches {
  #disabled: ReadonlySet<Optimization> = new Set();
  readonly #applied = new Set<Optimization>();

  setDisabled(names: readonly Optimization[]): void {
    this.#disabled = new Set(names);
  }

  isEnabled(name: Optimization): boolean {
    return !this.#disabled.has(name);
  }

  /** Returns false if `name` is disabled. Otherwise records that it was applied. */
  tryApply(name: Optimization): boolean {
    if (this.#disabled.has(name)) return false;
    this.#applied.add(name);
    return true;
  }

  /** Returns those that were applied since the previous call. */
  takeApplied(): Optimization[] {
    const applied = [...this.#applied];
    this.#applied.clear();
    return applied;
  }
}

export const optimizations = new OptimizationSwitches();
