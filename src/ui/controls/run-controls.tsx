import { Icon } from './icon.tsx';

const SHORTCUT = /Mac|iPhone|iPad/.test(globalThis.navigator?.userAgent) ? '⌘ ↵' : 'Ctrl ↵';

export function RunButton({ onRun }: { onRun: () => void }) {
  return (
    <button
      type="button"
      class="k-button k-primary"
      aria-keyshortcuts="Control+Enter Meta+Enter"
      onClick={onRun}
    >
      <Icon name="play" />
      Run
      <kbd aria-hidden="true" data-keys={SHORTCUT} />
    </button>
  );
}

export function StopButton({ isRunning, onStop }: { isRunning: boolean; onStop: () => void }) {
  return (
    <button type="button" class="k-button" disabled={!isRunning} onClick={onStop}>
      <Icon name="stop" />
      Stop
    </button>
  );
}
