import { useLayoutEffect, useState } from 'preact/hooks';
import { Icon } from '../../ui/controls/icon.tsx';
import { loadPreference, savePreference } from '../saved/preferences.ts';

/** Toggles the theme. Selecting the system's theme removes the override. */
export function ThemeButton() {
  const [theme, setTheme] = useState(() => loadPreference('theme'));
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = typeof theme === 'string' ? theme : '';
  }, [theme]);

  function toggleTheme(): void {
    const systemTheme = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
    const nextTheme = (theme ?? systemTheme) === 'dark' ? 'light' : 'dark';
    const override = nextTheme === systemTheme ? undefined : nextTheme;
    savePreference('theme', override);
    setTheme(override);
  }

  const label = 'Switch between light and dark';
  return (
    <button type="button" class="k-button k-quiet" aria-label={label} title={label} onClick={toggleTheme}>
      <Icon name="theme" />
    </button>
  );
}
