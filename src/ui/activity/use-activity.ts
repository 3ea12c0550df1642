import { useLayoutEffect, useState } from 'preact/hooks';
import type { Activity } from './activity.ts';

/** Renders the calling component again when `activity` changes. */
export function useActivity(activity: Activity): void {
  const [, setVersion] = useState(activity.version);
  useLayoutEffect(() => activity.subscribe(() => setVersion(activity.version)), [activity]);
}
