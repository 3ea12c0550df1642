type Leaf = {} | null | undefined | void;

/**
 * Any value. As the bound of a type parameter it makes an array literal infer as a tuple, so that `[word, 1]` is a
 * `[string, number]`, and `[key, [name, 1]]` keeps its inner pair too.
 */
export type Inferred = readonly [Leaf | readonly [Leaf, Leaf], Leaf | readonly [Leaf, Leaf]] | Leaf;

export type Pair = readonly [key: unknown, value: unknown];

/** What a merging function returns. The second member only makes an array literal infer as a tuple. */
export type Merged<T> = T | readonly [never];

/** The records of one partition. It works in `for…of`, in spread, with `next()` and with iterator helpers. */
export type PartitionIterator<T> = IteratorObject<T, undefined>;

/** Returns a key's partition as any integer, which is taken modulo the number of partitions. */
export type PartitionFunc<K> = (key: K) => number;

/** Describes an RDD's partitioner. Before the first action, `numPartitions` is unknown after a file, and an upper bound after a sort. */
export interface PartitionerInfo {
  kind: 'hash' | 'range' | 'custom';
  numPartitions: number | undefined;
}

/** A combiner that starts as `[value]` is a list that grows, not a tuple of one. */
export type Growable<C> = [C] extends [[infer Element]] ? Element[] : C;
