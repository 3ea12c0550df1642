import { hashValue, mixHash } from './hash.ts';

/** A HyperLogLog sketch of the number of distinct values: a power of two of registers. */
export type HyperLogLog = Uint8Array;

export function createSketch(relativeSD: number): HyperLogLog {
  const bits = Math.ceil(2 * Math.log2(1.054 / relativeSD));
  return new Uint8Array(2 ** Math.min(Math.max(bits, 4), 22));
}

export function addToSketch(sketch: HyperLogLog, value: unknown): HyperLogLog {
  const hash = hashValue(value);
  const register = hash & (sketch.length - 1);
  sketch[register] = Math.max(sketch[register], Math.clz32(mixHash(hash + 0x3c6ef372)) + 1);
  return sketch;
}

export function mergeSketches(a: HyperLogLog, b: HyperLogLog): HyperLogLog {
  return a.map((rank, i) => Math.max(rank, b[i]));
}

export function estimateDistinct(sketch: HyperLogLog): number {
  const size = sketch.length;
  const harmonic = sketch.reduce((sum, rank) => sum + 2 ** -rank, 0);
  const estimate = ((0.7213 / (1 + 1.079 / size)) * size * size) / harmonic;
  const zeroRegisterCount = sketch.reduce((count, rank) => count + Number(rank === 0), 0);
  // While registers are still unused, counting them is the more accurate estimate.
  return Math.round(
    estimate <= 2.5 * size && zeroRegisterCount > 0 ? size * Math.log(size / zeroRegisterCount) : estimate,
  );
}
