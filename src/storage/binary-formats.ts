/** Identifies files that are not text by their first bytes. */
import type { Bytes } from '../data/block-format.ts';
import { FileError } from '../errors.ts';

/** The number of leading bytes that are inspected. */
export const HEADER_BYTES = 512;

const EXTRACT = 'Extract it and add the files that it contains';
const DECOMPRESS = 'Decompress it, or recompress it with gzip';
const EXPORT = 'Export it as CSV or JSON Lines';

/** Each signature is matched against the header as Latin-1, and is one that text does not start with. */
/* oxlint-disable no-control-regex */
const FORMATS: [signature: RegExp, description: string, advice: string][] = [
  [
    /^PK\x03\x04.*(\[Content_Types]\.xml|_rels\/|docProps\/|xl\/|opendocument)/s,
    'a spreadsheet or document in a zip archive, such as xlsx',
    EXPORT,
  ],
  [/^PK(\x03\x04|\x05\x06|\x07\x08)/, 'a zip archive', EXTRACT],
  [/^.{257}ustar {0,2}\0/s, 'a tar archive', EXTRACT],
  [/^7z\xbc\xaf\x27\x1c/, 'a 7z archive', EXTRACT],
  [/^Rar!\x1a\x07/, 'a RAR archive', EXTRACT],
  [
    /^\x1f\x8b/,
    'compressed with gzip',
    "textFile and wholeTextFiles decompress a file once if its name ends in '.gz'. Rename or decompress it",
  ],
  [/^BZh[1-9](1AY&SY|\x17rE8P)/, 'compressed with bzip2 (bz2)', DECOMPRESS],
  [/^\xfd7zXZ\0/, 'compressed with xz', DECOMPRESS],
  [/^\x28\xb5\x2f\xfd/, 'compressed with Zstandard (zstd)', DECOMPRESS],
  [/^\x04\x22\x4d\x18/, 'compressed with LZ4', DECOMPRESS],
  [/^\xff\x06\0\0sNaPpY/, 'compressed with Snappy', DECOMPRESS],
  [/^PAR1[\0\x15]/, 'a Parquet file', EXPORT],
  [/^Obj\x01/, 'an Avro file', EXPORT],
  [/^ARROW1\0/, 'an Arrow file', EXPORT],
  [/^SEQ\x06/, 'a Hadoop SequenceFile', EXPORT],
  [/^SQLite format 3\0/, 'an SQLite database', EXPORT],
  [/^\xd0\xcf\x11\xe0\xa1\xb1/, 'an Excel or Word file (xls, doc)', EXPORT],
  [/^%PDF-\d\.\d\s+%.?[\x80-\xff]/, 'a PDF document', 'Export its text'],
  [/^(\x89PNG\r\n|\xff\xd8\xff)/, 'a PNG or JPEG image', 'Exclude it with a glob'],
];
const OBJECT_FILE_SIGNATURE = /^KNDLOBJ[\x01-\x08]/;
/* oxlint-enable no-control-regex */

export function createNotTextError(
  path: string,
  description: string,
  advice: string,
  reason?: 'objectFileReadAsText',
): FileError {
  return new FileError(
    'BAD_FORMAT',
    `'${path}' is ${description}, not text. ${advice}, or read its bytes with binaryFiles.`,
    reason && { reason, path },
  );
}

/** Throws if `header` has the signature of an archive, a compression format or another binary format. */
export function assertNoBinarySignature(header: Bytes, path: string): void {
  const latin1 = String.fromCharCode(...header);
  const format = FORMATS.find(([signature]) => signature.test(latin1));
  if (format) throw createNotTextError(path, format[1], format[2]);
  if (OBJECT_FILE_SIGNATURE.test(latin1))
    throw createNotTextError(path, 'an object file', 'Read it with objectFile', 'objectFileReadAsText');
}
