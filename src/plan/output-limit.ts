/** Counts printed lines against a maximum line count and a maximum total length. */
export class OutputLimit {
  /** Includes rejected lines. */
  lineCount = 0;
  readonly #maxLineCount: number;
  #remainingCharacters: number;

  constructor(maxLineCount: number, maxCharacterCount: number) {
    this.#maxLineCount = maxLineCount;
    this.#remainingCharacters = maxCharacterCount;
  }

  /** Returns whether a line of `length` characters is within the limits. After one is rejected, all later ones are. */
  tryAddLine(length: number): boolean {
    return ++this.lineCount <= this.#maxLineCount && (this.#remainingCharacters -= length) >= 0;
  }
}
