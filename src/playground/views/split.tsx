import type { ComponentChild } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { loadPreference, savePreference } from '../saved/preferences.ts';

const [MIN_PERCENT, MAX_PERCENT, KEY_STEP] = [20, 80, 4];

interface SplitProps {
  direction: 'columns' | 'rows';
  /** The initial size of the first pane. */
  percent: number;
  label: string;
  children: [ComponentChild, ComponentChild];
}

/** Two panes with a divider that can be dragged, or moved with the arrow keys. */
export function Split({ direction, percent, label, children: [first, second] }: SplitProps) {
  const [savedPercent, setSavedPercent] = useState(() => Number(loadPreference(`split/${direction}`)));
  const container = useRef<HTMLDivElement>(null);
  const currentPercent = savedPercent || percent;
  const isColumns = direction === 'columns';

  function moveDivider(requestedPercent: number): void {
    const clampedPercent = Math.min(Math.max(requestedPercent, MIN_PERCENT), MAX_PERCENT);
    setSavedPercent(clampedPercent);
    savePreference(`split/${direction}`, clampedPercent);
  }

  function onPointerMove({ currentTarget, pointerId, clientX, clientY }: PointerEvent): void {
    if (!(currentTarget as Element).hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = container.current!.getBoundingClientRect();
    moveDivider(100 * (isColumns ? (clientX - left) / width : (clientY - top) / height));
  }

  function onKeyDown({ key }: KeyboardEvent): void {
    const sign = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
    if (sign) moveDivider(currentPercent + sign * KEY_STEP);
  }

  return (
    <div ref={container} class={`k-split k-split-${direction}`} style={{ '--k-share': `${currentPercent}%` }}>
      {first}
      <div
        role="separator"
        tabIndex={0}
        aria-label={label}
        aria-orientation={isColumns ? 'vertical' : 'horizontal'}
        aria-valuenow={Math.round(currentPercent)}
        aria-valuemin={MIN_PERCENT}
        aria-valuemax={MAX_PERCENT}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={onPointerMove}
        onKeyDown={onKeyDown}
      />
      {second}
    </div>
  );
}
