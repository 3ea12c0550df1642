import { useEffect, useRef, useState } from 'preact/hooks';
import { formatBytes, formatCount } from '../../ui/activity/format.ts';
import { Dialog } from '../../ui/controls/dialog.tsx';
import type { PlaygroundModel } from '../playground-model.ts';
import { createLink, type FileSelection, MAX_INLINE_BYTES } from '../share/create-link.ts';
import { findInputFiles } from '../share/find-input-files.ts';

const MAX_OTHER_FILE_COUNT = 100;
const LINK_WARNING_LENGTH = 8000;

interface ShareableFiles {
  sizes: ReadonlyMap<string, number>;
  inputPaths: string[];
  /** The files to list: those that are selected by default, and then some others. */
  listedPaths: string[];
  selection: FileSelection;
}

/** A file that is too large to embed starts with an empty URL. */
const getDefaultChoice = (size = 0): true | string => size <= MAX_INLINE_BYTES || '';

/** Selects the program's input files, and those that its lesson or link came with. */
async function loadShareableFiles(model: PlaygroundModel): Promise<ShareableFiles> {
  await model.waitForFiles();
  const { sc, source, workspace, fileAccesses } = model;
  const inputPaths = await findInputFiles(sc, source, workspace.editorSupport, fileAccesses.read(source));
  const sizes = new Map((await sc.fs.list()).map(({ path, size }) => [path, size]));
  const defaultPaths = [...inputPaths, ...Object.keys(workspace.files).filter((path) => sizes.has(path))];
  const selection = new Map([
    ...defaultPaths.map((path) => [path, getDefaultChoice(sizes.get(path))] as const),
    ...Object.entries(workspace.urls),
  ]);
  const otherPaths = [...sizes.keys()].filter((path) => !selection.has(path)).slice(0, MAX_OTHER_FILE_COUNT);
  return { sizes, inputPaths, selection, listedPaths: [...selection.keys(), ...otherPaths] };
}

export function ShareDialog({ model, onClose }: { model: PlaygroundModel; onClose: () => void }) {
  const [files, setFiles] = useState<ShareableFiles | undefined>(undefined);
  const [{ link = '', message }, setOutcome] = useState<{ link?: string; message: string }>({ message: '' });
  const field = useRef<HTMLInputElement>(null);
  useEffect(
    () =>
      void loadShareableFiles(model).then(setFiles, (error: Error) => setOutcome({ message: error.message })),
    [model],
  );

  useEffect(() => {
    if (!files) return undefined;
    let isCurrent = true;
    const getLengthWarning = ({ length }: string): string =>
      length > LINK_WARNING_LENGTH
        ? `The link has ${formatCount(length)} characters. Some mail and chat programs cut one so long.`
        : '';
    void createLink(model, files.selection)
      .then((url) => ({ link: url, message: getLengthWarning(url) }))
      .catch((error: Error) => ({ message: error.message }))
      .then((outcome) => isCurrent && setOutcome(outcome));
    return () => void (isCurrent = false);
  }, [model, files, model.source, model.settings]);

  function selectFile(path: string, choice: true | string | undefined): void {
    const selection = new Map(files!.selection);
    if (choice === undefined) selection.delete(path);
    else selection.set(path, choice);
    setFiles({ ...files!, selection });
    setOutcome({ message });
  }

  async function copyLink(): Promise<void> {
    field.current!.select();
    try {
      await navigator.clipboard.writeText(link);
      setOutcome({ link, message: 'Copied.' });
    } catch {
      setOutcome({ link, message: 'The browser would not copy it. It is selected, so copy it by hand.' });
    }
  }

  const omittedPaths = files?.inputPaths.filter((path) => !files.selection.has(path)) ?? [];
  return (
    <Dialog title="Share this program" onClose={onClose}>
      <p class="k-aside">
        The link itself holds the program, its settings and the ticked files. Nothing is uploaded.
      </p>
      <div class="k-share-link">
        <input
          ref={field}
          class="k-field"
          aria-label="Link"
          readOnly
          value={link}
          onFocus={() => field.current!.select()}
        />
        <button type="button" class="k-button k-primary" disabled={!link} onClick={() => void copyLink()}>
          Copy
        </button>
      </div>
      <p class={`k-share-message ${link ? 'k-aside' : 'k-share-warning'}`} role="status">
        {message}
      </p>
      {omittedPaths.length > 0 && (
        <p class="k-share-warning" role="alert">
          The link omits files that the program reads: {omittedPaths.join(', ')}.
        </p>
      )}
      <fieldset class="k-share-files">
        <legend>Files to hand out with it</legend>
        <p class="k-aside">
          The link holds files up to {formatBytes(MAX_INLINE_BYTES)}. A larger file is fetched from an address
          on this site.
        </p>
        {files?.listedPaths.map((path) => {
          const [choice, size] = [files.selection.get(path), files.sizes.get(path)];
          const defaultChoice = Object.hasOwn(model.workspace.urls, path)
            ? model.workspace.urls[path]
            : getDefaultChoice(size);
          return (
            <div key={path}>
              <label>
                <input
                  type="checkbox"
                  checked={choice !== undefined}
                  onChange={() => selectFile(path, choice === undefined ? defaultChoice : undefined)}
                />
                <span>{path}</span> <span class="k-aside">{size !== undefined && formatBytes(size)}</span>
              </label>
              {typeof choice === 'string' && (
                <input
                  class="k-field"
                  aria-label={`Address of ${path}`}
                  placeholder="/course/data/large.csv"
                  value={choice}
                  onInput={({ currentTarget }) => selectFile(path, currentTarget.value)}
                />
              )}
            </div>
          );
        })}
      </fieldset>
    </Dialog>
  );
}
