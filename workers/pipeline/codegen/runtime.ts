/** What generated loops call, by these names. */
export { snapshotValue } from '../../../src/data/snapshot.ts';
export {
  appendKeyPart,
  appendKeyRange,
  decodeKey,
  encodeTextRange,
  finishTupleKey,
  readKey,
  startTupleKey,
  tryEncodeKey,
  writeKey,
} from '../../keys/encoded-key.ts';
export { TextBuffer } from '../../text/text-buffer.ts';
export { addErrorContext, getIterator, throwNotPairError } from '../task-errors.ts';

/**
 * V8 picks an array's storage by what its literal has held before. Once that has been an object, it can do without a
 * pair that holds a fraction, and an integer beside the fraction stays an integer.
 */
export const createPair = (key: unknown, value: unknown): unknown[] => [key, value];
for (let i = 0; i < 256; i++) createPair(null, null).reverse();
