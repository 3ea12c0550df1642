import type { ComponentChild } from 'preact';
import { useState } from 'preact/hooks';

const PAGE_ROW_COUNT = 200;

/** The first rows of a list that may be very long, and a button for more. */
export function PagedList<T>({ items, renderRow }: { items: T[]; renderRow: (item: T) => ComponentChild }) {
  const [rowCount, setRowCount] = useState(PAGE_ROW_COUNT);
  return (
    <>
      {items.slice(0, rowCount).map(renderRow)}
      {items.length > rowCount && (
        <li>
          <button
            type="button"
            class="k-button k-quiet"
            onClick={() => setRowCount(rowCount + PAGE_ROW_COUNT)}
          >
            Show more ({items.length - rowCount} left)
          </button>
        </li>
      )}
    </>
  );
}
