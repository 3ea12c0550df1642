import { useLayoutEffect, useState } from 'preact/hooks';
import { Icon } from '../../ui/controls/icon.tsx';
import { useChanges } from '../../ui/observable.ts';
import { LanguageSwitch } from './language-switch.tsx';
import { LessonPicker } from './lesson-picker.tsx';
import logo from '../logo.svg';
import { ThemeButton } from './theme-button.tsx';
import { ShareDialog } from './share-dialog.tsx';
import type { PlaygroundModel } from '../playground-model.ts';

interface HeaderProps {
  model: PlaygroundModel;
  onSwitchLanguage: (language: string) => void;
}

export function Header({ model, onSwitchLanguage }: HeaderProps) {
  const [dialog, setDialog] = useState<'lessons' | 'share' | undefined>(undefined);
  const closeDialog = (): void => setDialog(undefined);
  useLayoutEffect(closeDialog, [model]);
  useChanges(model);
  return (
    <header class="k-header">
      <h1>
        <a href="#">
          <img src={logo} alt="" width={26} height={26} />
          Kindling
        </a>
      </h1>
      <p>Spark's RDDs, running in your browser</p>
      <nav aria-label="Playground">
        <LanguageSwitch workspace={model.workspace} onSwitch={onSwitchLanguage} />
        <button type="button" class="k-button" onClick={() => setDialog('lessons')}>
          <Icon name="book" />
          Lessons
        </button>
        <button type="button" class="k-button" onClick={() => setDialog('share')}>
          <Icon name="link" />
          Share
        </button>
        <ThemeButton />
      </nav>
      {dialog === 'lessons' && <LessonPicker current={model.workspace.lesson} onClose={closeDialog} />}
      {dialog === 'share' && <ShareDialog model={model} onClose={closeDialog} />}
    </header>
  );
}
