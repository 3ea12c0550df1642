import { annotateShuffle, type Rule } from '../rule.ts';

/** A shuffle whose reader inserts every key into a hash table carries the keys in that table's encoding. */
export const encodedKeys: Rule = {
  name: 'encodedKeys',
  isAdaptive: true,
  apply: (plan) =>
    annotateShuffle(plan, (_spec, consumer) =>
      consumer === 'combine' || consumer === 'group' || consumer === 'cogroup' || consumer === 'join'
        ? { encodesKeys: true }
        : undefined,
    ),
};
