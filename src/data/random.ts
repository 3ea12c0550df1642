import { hashValue, mixHash } from './hash.ts';

/** A seeded generator (sfc32). Each `stream` of one seed, such as a partition, is an independent sequence. */
export class Random {
  #a: number;
  #b: number;
  #c: number;
  #counter = 1;

  constructor(seed: number, stream = 0) {
    this.#a = hashValue(seed);
    this.#b = mixHash(stream + 0x632be5ab);
    this.#c = mixHash(this.#a ^ 0x1f123bb5) ^ this.#b;
    for (let i = 0; i < 12; i++) this.next();
  }

  /** Uniform in `[0, 1)`. */
  next(): number {
    const result = (this.#a + this.#b + this.#counter) | 0;
    this.#counter = (this.#counter + 1) | 0;
    this.#a = this.#b ^ (this.#b >>> 9);
    this.#b = (this.#c + (this.#c << 3)) | 0;
    this.#c = (((this.#c << 21) | (this.#c >>> 11)) + result) | 0;
    return (result >>> 0) / 2 ** 32;
  }

  /** A uniform integer in `[0, bound)`. */
  nextInt(bound: number): number {
    return Math.floor(this.next() * bound);
  }

  /** A count from the Poisson distribution: the arrivals of a unit-rate process within `mean`. */
  nextPoisson(mean: number): number {
    let count = -1;
    for (let time = 0; time < mean; count++) time -= Math.log(1 - this.next());
    return Math.max(count, 0);
  }
}

export function generateSeed(): number {
  return crypto.getRandomValues(new Uint32Array(1))[0];
}

/** A random id that is unique across tabs and contexts. `crypto.randomUUID` is missing on plain http. */
export function generateUniqueId(): string {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join('');
}
