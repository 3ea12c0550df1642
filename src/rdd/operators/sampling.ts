import { encodeValue } from '../../data/codec.ts';
import { generateSeed } from '../../data/random.ts';
import { createMapByValue } from '../../data/value-map.ts';
import { builtin } from '../../plan/steps.ts';
import { createArgumentError, requireBoolean, requireNumberInRange } from '../core/arguments.ts';
import type { Lineage } from '../core/lineage.ts';
import { createNarrowRdd } from './narrow.ts';

export function resolveSeed(operator: string, seed: number | undefined): number {
  if (seed === undefined || seed === null) return generateSeed();
  if (!Number.isFinite(seed)) throw createArgumentError(operator, 'seed', 'a number', seed);
  return seed;
}

function requireFraction(operator: string, withReplacement: boolean, fraction: unknown): number {
  requireBoolean(operator, 'withReplacement', withReplacement);
  return requireNumberInRange(operator, 'fraction', fraction, 0, withReplacement ? Infinity : 1);
}

function createBernoulliSampledRdd(
  parent: Lineage,
  operator: string,
  seed: number,
  from: number,
  to: number,
): Lineage {
  return createNarrowRdd(
    parent,
    { operator, recordMapping: 'filter' },
    [{ op: 'filter', fn: builtin('drawBetween', { seed, from, to }) }],
    true,
  );
}

export function sample(
  parent: Lineage,
  withReplacement: boolean,
  fraction: number,
  optionalSeed?: number,
): Lineage {
  const operator = 'sample';
  const rate = requireFraction(operator, withReplacement, fraction);
  const seed = resolveSeed(operator, optionalSeed);
  if (!withReplacement) return createBernoulliSampledRdd(parent, operator, seed, 0, rate);
  return createNarrowRdd(
    parent,
    { operator, recordMapping: 'flatMap' },
    [{ op: 'flatMap', fn: builtin('drawCopies', { seed, withReplacement, rate }) }],
    true,
  );
}

export function sampleByKey(
  parent: Lineage,
  withReplacement: boolean,
  fractions: ReadonlyMap<unknown, number>,
  optionalSeed?: number,
): Lineage {
  const operator = 'sampleByKey';
  if (!(fractions instanceof Map)) {
    throw createArgumentError(
      operator,
      'fractions',
      'a Map',
      fractions,
      'From an object, use new Map(Object.entries(fractions)).',
    );
  }
  for (const fraction of fractions.values()) requireFraction(operator, withReplacement, fraction);
  const draw = {
    seed: resolveSeed(operator, optionalSeed),
    withReplacement,
    rate: encodeValue(createMapByValue([...fractions])),
  };
  return createNarrowRdd(
    parent,
    { operator, recordMapping: withReplacement ? 'flatMap' : 'filter' },
    [{ op: 'pairs' }, { op: 'flatMap', fn: builtin('drawCopies', draw) }],
    true,
  );
}

/** All splits draw the same random number for a record. Each selects the record if the number is in its interval. */
export function randomSplit(parent: Lineage, weights: readonly number[], optionalSeed?: number): Lineage[] {
  const operator = 'randomSplit';
  const edges = [0];
  if (Array.isArray(weights))
    for (const weight of weights)
      edges.push(edges.at(-1)! + requireNumberInRange(operator, 'each weight', weight, 0));
  const total = edges.at(-1)!;
  if (total === 0)
    throw createArgumentError(operator, 'weights', 'an array of numbers with a sum above 0', weights);
  const seed = resolveSeed(operator, optionalSeed);
  return weights.map((_, i) =>
    createBernoulliSampledRdd(parent, operator, seed, edges[i] / total, edges[i + 1] / total),
  );
}
