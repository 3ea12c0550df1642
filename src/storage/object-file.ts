import type { Bytes } from '../data/block-format.ts';
import { FileError } from '../errors.ts';

const MAGIC = new TextEncoder().encode('KNDLOBJ');
const FORMAT_VERSION = 1;

/** An object file is this header, which ends in the format's version, and then joined blocks. */
export const OBJECT_FILE_HEADER: Bytes = Uint8Array.of(...MAGIC, FORMAT_VERSION);

export function checkObjectFileHeader(path: string, header: Bytes): void {
  if (header.length < OBJECT_FILE_HEADER.length || MAGIC.some((byte, i) => header[i] !== byte)) {
    throw new FileError(
      'BAD_FORMAT',
      `'${path}' was not written by Kindling's saveAsObjectFile. Read it with textFile or binaryFiles.`,
      { reason: 'notObjectFile', path },
    );
  }
  if (header[MAGIC.length] > FORMAT_VERSION) {
    throw new FileError(
      'BAD_FORMAT',
      `'${path}' was written by a newer release of Kindling. Update to read it.`,
      { reason: 'newerObjectFile', path },
    );
  }
}
