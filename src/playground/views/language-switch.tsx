import { hasLessons } from '../lessons/translate-lesson.ts';
import { getSelectableLanguages } from '../workspace/selectable-languages.ts';
import type { Workspace } from '../workspace/workspace.ts';

interface LanguageSwitchProps {
  workspace: Workspace;
  onSwitch: (languageName: string) => void;
}

/** Selects the language of the draft and the lessons. Disabled for a shared program. */
export function LanguageSwitch({ workspace, onSwitch }: LanguageSwitchProps) {
  const languages = getSelectableLanguages();
  if (languages.length === 1) return null;
  return (
    <select
      class="k-field"
      aria-label="Language"
      value={workspace.language}
      disabled={workspace.kind === 'link'}
      onChange={({ currentTarget }) => onSwitch(currentTarget.value)}
    >
      {languages.map((language) => (
        <option
          key={language.name}
          value={language.name}
          disabled={workspace.kind === 'lesson' && !hasLessons(language)}
        >
          {language.displayName}
        </option>
      ))}
    </select>
  );
}
