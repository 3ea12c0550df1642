import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Icon } from './icon.tsx';

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, isWide, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = (): void => dialog.current!.close();
  useLayoutEffect(() => dialog.current!.showModal(), []);

  return (
    <dialog
      ref={dialog}
      class={isWide ? 'k-dialog k-dialog-wide' : 'k-dialog'}
      aria-label={title}
      onClose={onClose}
      onMouseDown={({ target }) => target === dialog.current && close()}
    >
      <div class="k-dialog-head">
        <h2>{title}</h2>
        <button type="button" class="k-button k-quiet" aria-label="Close" onClick={close}>
          <Icon name="close" />
        </button>
      </div>
      <div class="k-dialog-body">{children}</div>
    </dialog>
  );
}
