/** Count, mean, sum of squared deviations (`m2`), minimum and maximum, with the rounding of Spark's `StatCounter`. */
export interface StatCounter {
  count: number;
  mean: number;
  m2: number;
  min: number;
  max: number;
}

export const EMPTY_STAT_COUNTER: StatCounter = { count: 0, mean: 0, m2: 0, min: Infinity, max: -Infinity };

/** Welford's update, in place. */
export function addToStatCounter(counter: StatCounter, value: number): StatCounter {
  const delta = value - counter.mean;
  counter.mean += delta / ++counter.count;
  counter.m2 += delta * (value - counter.mean);
  counter.min = Math.min(counter.min, value);
  counter.max = Math.max(counter.max, value);
  return counter;
}

export function mergeStatCounters(a: StatCounter, b: StatCounter): StatCounter {
  if (a.count === 0 || b.count === 0) return a.count === 0 ? b : a;
  const count = a.count + b.count;
  const delta = b.mean - a.mean;
  // Adjusting the mean of a much larger side loses less precision than a weighted average.
  let mean = (a.mean * a.count + b.mean * b.count) / count;
  if (b.count * 10 < a.count) mean = a.mean + (delta * b.count) / count;
  if (a.count * 10 < b.count) mean = b.mean - (delta * a.count) / count;
  const m2 = a.m2 + (b.m2 + (delta * delta * a.count * b.count) / count);
  return { count, mean, m2, min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) };
}
