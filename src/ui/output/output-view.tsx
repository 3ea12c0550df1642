import { Component } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { OutputEntry } from '../../program/runner/index.ts';
import { formatCount } from '../activity/format.ts';
import { Prose } from '../controls/prose.tsx';
import { useChanges } from '../observable.ts';
import type { OutputLog } from './output-log.ts';
import { ValueView } from './value-view.tsx';

interface EntryProps {
  entry: OutputEntry;
  onGoToLine?: (line: number) => void;
}

class EntryView extends Component<EntryProps> {
  override shouldComponentUpdate({ entry }: EntryProps): boolean {
    return entry !== this.props.entry;
  }

  render({ entry, onGoToLine }: EntryProps) {
    switch (entry.kind) {
      case 'line':
      case 'value':
        return <ValueView entry={entry} />;
      case 'overflow':
        return (
          <div aria-live="off">
            {entry.skippedCount > 0 && (
              <p class="k-output-note">… {formatCount(entry.skippedCount)} lines not shown …</p>
            )}
            {entry.last.map((line, index) => (
              <ValueView key={index} entry={line} />
            ))}
          </div>
        );
      case 'error':
        return (
          <p class="k-output-error">
            {entry.line !== undefined && onGoToLine && (
              <>
                <button type="button" class="k-text-button" onClick={() => onGoToLine(entry.line!)}>
                  Line {entry.line}
                </button>{' '}
              </>
            )}
            {entry.text}
          </p>
        );
      default:
        return <p class={`k-output-${entry.kind}`}>{entry.text}</p>;
    }
  }
}

interface OutputViewProps extends Pick<EntryProps, 'onGoToLine'> {
  log: OutputLog;
  label?: string;
  /** Shown while the log is empty. */
  placeholder?: string;
}

/** Scrolls to the end of `log` automatically, unless the user has scrolled up. */
export function OutputView({ log, label = 'Output', placeholder, onGoToLine }: OutputViewProps) {
  useChanges(log);
  const scroller = useRef<HTMLDivElement>(null);
  const isAutoScrolling = useRef(true);
  const autoScrollTop = useRef(0);
  const frameId = useRef(0);
  const lastEntry = log.entries.at(-1)?.entry;

  // Measuring forces a layout, so it is limited to once per frame.
  useLayoutEffect(() => {
    if (!lastEntry || lastEntry.kind === 'input') isAutoScrolling.current = true;
    frameId.current ||= requestAnimationFrame(() => {
      frameId.current = 0;
      const element = scroller.current;
      const newest = element?.querySelector<HTMLElement>('[role=log] > :last-child');
      if (!element || !newest || !isAutoScrolling.current) return;
      // A value, which may be a tall chart, is aligned to its top.
      element.scrollTop = newest.matches('.k-output-value') ? newest.offsetTop - 8 : element.scrollHeight;
      autoScrollTop.current = element.scrollTop;
    });
  }, [lastEntry]);

  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current!;
    isAutoScrolling.current =
      scrollTop >= autoScrollTop.current || scrollHeight - scrollTop - clientHeight < 24;
  }

  return (
    <div class="k-output" ref={scroller} tabIndex={0} onScroll={onScroll}>
      <div role="log" aria-label={label}>
        {log.entries.map(({ id, entry }) => (
          <EntryView key={id} entry={entry} onGoToLine={onGoToLine} />
        ))}
      </div>
      {!lastEntry && placeholder && (
        <p class="k-output-empty">
          <Prose text={placeholder} />
        </p>
      )}
    </div>
  );
}
