import { useEffect, useState } from 'preact/hooks';
import { IS_ONE_FILE } from '../build-mode.ts';
import './release-prompt.css';
import { watchReleases } from './releases.ts';

/** Registers the service worker, and prompts the user when a new release is installed. */
export function ReleasePrompt() {
  const [update, setUpdate] = useState<{ activateRelease: () => void } | undefined>(undefined);
  useEffect(() => {
    if (import.meta.env.PROD && !IS_ONE_FILE && 'serviceWorker' in navigator)
      void watchReleases((activateRelease) => setUpdate({ activateRelease }));
  }, []);

  return (
    <div aria-live="polite">
      {update && (
        <aside class="k-release" aria-label="New release">
          <p>
            A new release is ready. <span class="k-aside">Your drafts and files stay.</span>
          </p>
          <button type="button" class="k-button k-primary" onClick={update.activateRelease}>
            Reload
          </button>
          <button type="button" class="k-button k-quiet" onClick={() => setUpdate(undefined)}>
            Later
          </button>
        </aside>
      )}
    </div>
  );
}
