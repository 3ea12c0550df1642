import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';

/** Applies a CSS class to at most one line, and maps its position through edits. */
export class LineMark {
  readonly extension: StateField<DecorationSet>;
  readonly #setLineEffect = StateEffect.define<number | undefined>();

  constructor(className: string) {
    const decoration = Decoration.line({ class: className });
    this.extension = StateField.define({
      create: () => Decoration.none,
      update: (marks, { effects, changes, newDoc }) => {
        const move = effects.find((effect) => effect.is(this.#setLineEffect));
        if (!move) return marks.map(changes);
        const line = move.value as number | undefined;
        return line && line <= newDoc.lines
          ? Decoration.set(decoration.range(newDoc.line(line).from))
          : Decoration.none;
      },
      provide: (field) => EditorView.decorations.from(field),
    });
  }

  /** `line` is 1-based. `undefined` clears the mark. */
  markLine(view: EditorView, line: number | undefined): void {
    view.dispatch({ effects: this.#setLineEffect.of(line) });
    if (!line || line > view.state.doc.lines) return;
    // Scrolls only the editor: scrolling the page would move its content under the pointer.
    const { top, bottom } = view.lineBlockAt(view.state.doc.line(line).from);
    const { scrollTop, clientHeight } = view.scrollDOM;
    if (top < scrollTop || bottom > scrollTop + clientHeight - 16)
      view.scrollDOM.scrollTop = top - clientHeight / 2;
  }
}
