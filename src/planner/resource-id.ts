import { generateUniqueId } from '../data/random.ts';
import type { ResourceId } from '../plan/nodes.ts';

const prefix = generateUniqueId();
let nextIndex = 0;

/** Returns an id that is unique among all drivers. */
export const createResourceId = (): ResourceId => `${prefix}.${nextIndex++}`;
