import { useState } from 'preact/hooks';
import { formatCountWithNoun, formatBytes } from '../activity/format.ts';
import { Icon } from '../controls/icon.tsx';
import type { TrashItem } from './file-editor.ts';
import { describeTrashItem, type FileListModel } from './file-list-model.ts';
import { PagedList } from './paged-list.tsx';

const REASON_LABELS = { deleted: 'Deleted', replaced: 'Replaced' };
const timeFormat = new Intl.DateTimeFormat('en', {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: 'numeric',
});

function describeSize(items: TrashItem[]): string {
  const sumField = (field: 'fileCount' | 'byteCount'): number =>
    items.reduce((sum, item) => sum + item[field], 0);
  return `${formatCountWithNoun(sumField('fileCount'), 'file')}, ${formatBytes(sumField('byteCount'))}`;
}

function TrashRow({ model, item }: { model: FileListModel; item: TrashItem }) {
  const name = describeTrashItem(item);
  return (
    <li class="k-file-row">
      <span class="k-trash-name">
        <span>{name}</span>
        <span class="k-file-size">
          {REASON_LABELS[item.reason]} {timeFormat.format(item.time)}, {formatBytes(item.byteCount)}
        </span>
      </span>
      <button
        type="button"
        class="k-button k-quiet"
        aria-label={`Restore ${name}`}
        onClick={() => void model.restoreItem(item)}
      >
        Restore
      </button>
    </li>
  );
}

/** Render it only while the trash holds an item. */
export function TrashView({ model }: { model: FileListModel }) {
  const [isOpen, setOpen] = useState(true);
  /** The items that the confirmation describes. Any that arrive later are not deleted. */
  const [itemsToDelete, setItemsToDelete] = useState<TrashItem[] | undefined>(undefined);
  const items = model.trashItems;

  function confirmEmptying(): void {
    void model.emptyTrash(itemsToDelete!);
    setItemsToDelete(undefined);
  }

  return (
    <section class="k-trash" aria-label="Trash">
      <div class="k-file-row k-file-directory">
        <button type="button" class="k-file-name" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name={isOpen ? 'down' : 'right'} />
          <span>Trash</span>
        </button>
        <span class="k-file-size">{describeSize(items)}</span>
        <button
          type="button"
          class="k-button k-quiet"
          aria-expanded={itemsToDelete !== undefined}
          onClick={() => setItemsToDelete(items)}
        >
          Empty trash
        </button>
      </div>
      {itemsToDelete && (
        <div class="k-files-message" role="alert">
          <span>{describeSize(itemsToDelete)} will be lost.</span>
          <button type="button" class="k-text-button" onClick={confirmEmptying}>
            Delete permanently
          </button>
          <button type="button" class="k-text-button" onClick={() => setItemsToDelete(undefined)}>
            Cancel
          </button>
        </div>
      )}
      {isOpen && (
        <ul aria-label="Trash">
          <PagedList
            items={items}
            renderRow={(item) => <TrashRow key={item.id} model={model} item={item} />}
          />
        </ul>
      )}
    </section>
  );
}
