import { useState } from 'preact/hooks';
import { Dialog } from '../../ui/controls/dialog.tsx';
import type { SavedDraft } from '../saved/saved-draft.ts';
import type { PlaygroundModel } from '../playground-model.ts';

function ConflictDialog({ draft, onClose }: { draft: SavedDraft; onClose: () => void }) {
  return (
    <Dialog title="Other versions of this program" isWide onClose={onClose}>
      <p class="k-aside">
        Swap puts a version in the editor, and keeps the editor's text here. Discard deletes a version
        permanently.
      </p>
      {draft.conflictCopies.map((copy, index) => (
        <section key={copy.key} class="k-conflict-copy" aria-label={`Version ${index + 1}`}>
          <pre tabIndex={0}>{copy.source}</pre>
          <button
            type="button"
            class="k-button"
            onClick={() => (draft.swapWithConflictCopy(copy), onClose())}
          >
            Swap with the editor
          </button>
          <button
            type="button"
            class="k-button k-quiet"
            // The second click of a double click would hit the next version, which has moved under the pointer.
            onClick={({ detail: clickCount }) => {
              if (clickCount > 1) return;
              draft.discardConflictCopy(copy);
              if (draft.conflictCopies.length === 0) onClose();
            }}
          >
            Discard
          </button>
        </section>
      ))}
    </Dialog>
  );
}

/** Reports failed saves, edit conflicts, and settings that another tab changed. */
export function DraftNotices({ model }: { model: PlaygroundModel }) {
  const { draft } = model;
  const [isDialogOpen, setDialogOpen] = useState(false);
  const copyCount = draft.conflictCopies.length;
  return (
    <>
      {draft.isNewerVersion && (
        <p class="k-unsaved" role="alert">
          A newer release of the playground saved this program. Reload to update and open it. Edits made here
          are saved as a separate version.
        </p>
      )}
      {!model.isSaved && (
        <p class="k-unsaved" role="alert">
          This browser would not save your edits, so a reload will lose them. Share makes a link that holds
          them.
        </p>
      )}
      {copyCount > 0 && (
        <p class="k-unsaved" role="alert">
          This program was edited in two tabs at once.{' '}
          {copyCount === 1 ? 'The other version is' : `${copyCount} other versions are`} saved too.{' '}
          <button type="button" class="k-button" onClick={() => setDialogOpen(true)}>
            Show other versions
          </button>
        </p>
      )}
      {model.hasPendingSettings && (
        <p class="k-unsaved" role="status">
          Another tab changed the settings. The next Run applies them and restarts the shell, unless the shell
          is busy.
        </p>
      )}
      {isDialogOpen && <ConflictDialog draft={draft} onClose={() => setDialogOpen(false)} />}
    </>
  );
}
