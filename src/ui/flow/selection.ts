/** Selection by mouse, touch and keyboard. Each step and record is a button with its key in `data-select`. */
import { useState } from 'preact/hooks';
import { getRecordKey, type RecordProvenance } from './provenance.ts';

/** A step, or with `partition` and `index`, one of its records. */
export interface Selection {
  rddId: number;
  partition?: number;
  index?: number;
}

interface SelectionState {
  selection: Selection | undefined;
  /** Event handlers for the diagram's container. */
  handlers: Record<
    'onPointerMove' | 'onPointerLeave' | 'onClick' | 'onFocusIn' | 'onFocusOut',
    (event: Event) => void
  >;
  clearSelection: () => void;
}

const getSelectionKey = ({ target: selection }: Event): string | undefined =>
  (selection as Element).closest<HTMLElement>('[data-select]')?.dataset.select;

/** Hovering selects temporarily. A click, tap or focus pins the selection until the next one or Escape. */
export function useSelection(): SelectionState {
  const [hovered, setHovered] = useState<string>();
  const [pinned, setPinned] = useState<string>();
  const pinSelection = (name: string | undefined): void => {
    setPinned(name);
    setHovered(undefined);
  };
  const [rddId, partition, index] = (hovered ?? pinned)?.split('.').map(Number) ?? [];
  return {
    selection: rddId === undefined ? undefined : { rddId, partition, index },
    handlers: {
      onPointerMove: (event) =>
        (event as PointerEvent).pointerType !== 'touch' && setHovered(getSelectionKey(event)),
      onPointerLeave: () => setHovered(undefined),
      onClick: (event) => pinSelection(getSelectionKey(event)),
      onFocusIn: (event) => pinSelection(getSelectionKey(event)),
      onFocusOut: () => setPinned(undefined),
    },
    clearSelection: () => pinSelection(undefined),
  };
}

/** Left and Right move within a step. Up and Down move along `provenance`, or else to the adjacent step. */
export function moveFocus(event: KeyboardEvent, provenance: RecordProvenance | undefined): void {
  const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  if (!direction) return;
  const diagram = event.currentTarget as HTMLElement;
  const current = event.target as HTMLElement;
  const step = current.closest<HTMLElement>('.k-flow-step');
  const findButtons = (element: Element | null | undefined): HTMLElement[] => [
    ...(element?.querySelectorAll<HTMLElement>('[data-select]') ?? []),
  ];

  let next: HTMLElement | undefined;
  if (event.key === 'ArrowLeft' || event.key === 'ArrowRight') {
    const buttons = findButtons(step);
    next = buttons[buttons.indexOf(current) + direction];
  } else {
    const related =
      direction > 0
        ? provenance?.outcomes.flatMap(({ derivedRecords }) => derivedRecords)
        : provenance?.origins;
    const keys = new Set(related?.map(getRecordKey));
    const steps = [...diagram.querySelectorAll('.k-flow-step')];
    next =
      findButtons(diagram).find(({ dataset }) => keys.has(dataset.select!)) ??
      findButtons(steps[steps.indexOf(step!) + direction])[0];
  }
  event.preventDefault();
  next?.focus();
}
