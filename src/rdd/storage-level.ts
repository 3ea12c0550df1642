/** Where `persist` stores an RDD's partitions. Disk is IndexedDB. */
export const StorageLevel = Object.freeze({
  /** Not persisted. */
  NONE: 'NONE',
  /** A partition that does not fit the budget is recomputed when it is needed. */
  MEMORY_ONLY: 'MEMORY_ONLY',
  /** A partition that does not fit the budget is spilled to disk. This is what `cache()` uses. */
  MEMORY_AND_DISK: 'MEMORY_AND_DISK',
  DISK_ONLY: 'DISK_ONLY',
});

export type StorageLevel = keyof typeof StorageLevel;
