interface LineRange {
  script: string;
  /** The number of lines before the script's body. */
  offset: number;
  lineCount: number;
}

/**
 * JavaScriptCore ignores `//# sourceURL`, so its errors do not identify a compiled script. Each script is therefore
 * padded with blank lines into a range of line numbers that no other script has. Ranges are never reused.
 */
export class LineRanges {
  readonly #ranges: LineRange[] = [];
  readonly #maxOffset: number;
  #nextOffset: number;

  /** Lines up to `minOffset` belong to unpadded code. `maxOffset` bounds the size of the padding. */
  constructor(minOffset: number, maxOffset: number) {
    this.#nextOffset = minOffset;
    this.#maxOffset = maxOffset;
  }

  /** Returns `body` padded into a new range, or unchanged once the ranges are exhausted. */
  padBody(script: string, body: string): string {
    const offset = this.#nextOffset;
    if (offset > this.#maxOffset) return body;
    const lineCount = body.split(/\r\n|[\n\r\u2028\u2029]/).length;
    this.#ranges.push({ script, offset, lineCount });
    this.#nextOffset += lineCount;
    return '\n'.repeat(offset) + body;
  }

  /** Converts a line of a padded body to its script and the line in the original body. */
  resolveLine(paddedLine: number): { script: string; line: number } | undefined {
    const range = this.#ranges.findLast(({ offset }) => offset < paddedLine);
    if (!range || paddedLine > range.offset + range.lineCount) return undefined;
    return { script: range.script, line: paddedLine - range.offset };
  }
}
