import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';

interface TabsProps<Name extends string> {
  label: string;
  names: readonly Name[];
  selected: Name;
  onSelect: (name: Name) => void;
  /** Shown at the end of the row of tabs. */
  extra?: ComponentChildren;
  /** The selected tab's content. */
  children: ComponentChildren;
}

export function Tabs<Name extends string>({
  label,
  names,
  selected,
  onSelect,
  extra,
  children,
}: TabsProps<Name>) {
  const id = useId();
  const selectedIndex = names.indexOf(selected);

  function onKeyDown(event: KeyboardEvent): void {
    const targetIndex = { ArrowRight: selectedIndex + 1, ArrowLeft: selectedIndex - 1, Home: 0, End: -1 }[
      event.key
    ];
    if (targetIndex === undefined) return;
    event.preventDefault();
    const index = (targetIndex + names.length) % names.length;
    onSelect(names[index]);
    ((event.currentTarget as HTMLElement).children[index] as HTMLElement).focus();
  }

  return (
    <section class="k-panel" aria-label={label}>
      <div class="k-bar">
        <div class="k-tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
          {names.map((name, index) => (
            <button
              key={name}
              type="button"
              role="tab"
              id={`${id}-${index}`}
              aria-selected={index === selectedIndex}
              aria-controls={id}
              tabIndex={index === selectedIndex ? 0 : -1}
              onClick={() => onSelect(name)}
            >
              {name}
            </button>
          ))}
        </div>
        {extra}
      </div>
      <div class="k-tab-panel" role="tabpanel" id={id} aria-labelledby={`${id}-${selectedIndex}`}>
        {children}
      </div>
    </section>
  );
}
