import { useEffect, useState } from 'preact/hooks';
import { Header } from './header.tsx';
import { Panes } from './panes.tsx';
import { loadPreference, savePreference } from '../saved/preferences.ts';
import { PlaygroundModel } from '../playground-model.ts';
import { loadWorkspace } from '../workspace/workspace.ts';

/** Opens the workspace that the URL fragment identifies. */
export function App() {
  const [model, setModel] = useState<PlaygroundModel | undefined>(undefined);
  const [language, setLanguage] = useState(() => loadPreference('language'));

  useEffect(() => {
    const controller = new AbortController();
    async function openWorkspace(): Promise<void> {
      const { hash } = location;
      const workspace = await loadWorkspace(hash, language);
      if (hash === location.hash && !controller.signal.aborted) setModel(new PlaygroundModel(workspace));
    }
    addEventListener('hashchange', () => void openWorkspace(), { signal: controller.signal });
    void openWorkspace();
    return () => controller.abort();
  }, [language]);

  function switchLanguage(name: string): void {
    savePreference('language', name);
    setLanguage(name);
  }

  useEffect(() => {
    const lesson = model?.workspace.lesson;
    document.title = lesson ? `${lesson.title.replaceAll('`', '')} · Kindling` : 'Kindling playground';
    return () => void model?.close();
  }, [model]);

  if (!model) return null;
  return (
    <>
      <Header model={model} onSwitchLanguage={switchLanguage} />
      <Panes key={model} model={model} />
    </>
  );
}
