import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { FileInfo } from '../../index.ts';
import { formatCountWithNoun, formatBytes } from '../activity/format.ts';
import { Icon } from '../controls/icon.tsx';
import { useChanges } from '../observable.ts';
import type { FileListModel } from './file-list-model.ts';
import { readPickedFiles } from './incoming-files.ts';
import { PagedList } from './paged-list.tsx';
import { TrashView } from './trash-view.tsx';

const PREVIEW_BYTES = 8192;
/** A directory with more files than this starts collapsed. */
const MAX_EXPANDED_FILE_COUNT = 10;

const getTotalSize = (files: FileInfo[]): number => files.reduce((sum, { size }) => sum + size, 0);
const getDirectory = ({ path }: FileInfo): string => path.slice(0, path.lastIndexOf('/') + 1);

function FilePicker({ model, isForDirectory }: { model: FileListModel; isForDirectory?: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  function onChange(): void {
    if (input.current!.files!.length > 0) void model.addFiles(readPickedFiles(input.current!.files!));
    input.current!.value = '';
  }
  return (
    <>
      <button type="button" class="k-button" onClick={() => input.current!.click()}>
        <Icon name={isForDirectory ? 'directory' : 'file'} />
        {isForDirectory ? 'Add a folder' : 'Add files'}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        onChange={onChange}
        {...{ webkitdirectory: isForDirectory }}
      />
    </>
  );
}

function Preview({ model, file }: { model: FileListModel; file: FileInfo }) {
  const [text, setText] = useState('');
  useEffect(() => {
    model.fs
      .readBlob(file.path)
      .then((blob) => blob.slice(0, PREVIEW_BYTES).text())
      .then((prefix) => setText(prefix.includes('\0') ? 'This is not UTF-8 text.' : prefix))
      .catch((error: Error) => setText(error.message));
  }, [model, file]);
  return (
    <div class="k-file-preview">
      <pre tabIndex={0}>{file.size === 0 ? 'This file is empty.' : text}</pre>
      {file.size > PREVIEW_BYTES && <p>The first {formatBytes(PREVIEW_BYTES)}.</p>}
    </div>
  );
}

/** `path` is a file, or a directory with a trailing slash. */
function RowActions({ model, path }: { model: FileListModel; path: string }) {
  const isDirectory = path.endsWith('/');
  return (
    <>
      <button
        type="button"
        class="k-button k-quiet"
        aria-label={isDirectory ? `Download ${path} as a zip` : `Download ${path}`}
        title={isDirectory ? 'Download as a zip' : 'Download'}
        onClick={() => void model.downloadPath(path)}
      >
        <Icon name="download" />
      </button>
      <button
        type="button"
        class="k-button k-quiet"
        aria-label={isDirectory ? `Delete the files in ${path}` : `Delete ${path}`}
        title="Move to the trash"
        onClick={() => void model.deleteFiles(path)}
      >
        <Icon name="trash" />
      </button>
    </>
  );
}

function FileRow({ model, file }: { model: FileListModel; file: FileInfo }) {
  const [isOpen, setOpen] = useState(false);
  const { path, size } = file;
  return (
    <li>
      <div class="k-file-row">
        <button type="button" class="k-file-name" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name="file" />
          <span>{path}</span>
        </button>
        <span class="k-file-size">{formatBytes(size)}</span>
        <RowActions model={model} path={path} />
      </div>
      {isOpen && <Preview model={model} file={file} />}
    </li>
  );
}

function Directory({ model, name, files }: { model: FileListModel; name: string; files: FileInfo[] }) {
  const [explicitOpenState, setOpen] = useState<boolean | undefined>(undefined);
  const isOpen = explicitOpenState ?? files.length <= MAX_EXPANDED_FILE_COUNT;
  const rows = (
    <PagedList items={files} renderRow={(file) => <FileRow key={file.path} model={model} file={file} />} />
  );
  if (name === '') return rows;
  return (
    <li>
      <div class="k-file-row k-file-directory">
        <button type="button" class="k-file-name" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name={isOpen ? 'down' : 'right'} />
          <span>{name}</span>
        </button>
        <span class="k-file-size">
          {formatCountWithNoun(files.length, 'file')}, {formatBytes(getTotalSize(files))}
        </span>
        <RowActions model={model} path={name} />
      </div>
      {isOpen && <ul>{rows}</ul>}
    </li>
  );
}

function StorageUsage({ model }: { model: FileListModel }) {
  const [quotaText, setQuotaText] = useState('');
  useEffect(() => {
    void (async () => {
      if (!(await model.fs.isPersistent()))
        return setQuotaText('This browser keeps them only until the page closes.');
      const { quota, usage } = (await navigator.storage?.estimate()) ?? {};
      if (quota) setQuotaText(`The browser has room for about ${formatBytes(quota - (usage ?? 0))} more.`);
    })().catch(() => setQuotaText(''));
  }, [model, model.files]);
  return (
    <>
      {formatBytes(getTotalSize(model.files))} used by {formatCountWithNoun(model.files.length, 'file')}.{' '}
      {quotaText}
    </>
  );
}

function StatusMessage({ model }: { model: FileListModel }) {
  const { upload, message } = model;
  return (
    <>
      {upload && (
        <div class="k-files-message">
          <span>Adding {upload.path}</span>
          <progress aria-label="Adding files" max={upload.totalBytes || 1} value={upload.doneBytes} />
          <button type="button" class="k-text-button" onClick={() => upload.cancel()}>
            Cancel
          </button>
        </div>
      )}
      <div aria-live="polite">
        {message && !upload && (
          <div class="k-files-message" data-error={message.isError}>
            <span>{message.text}</span>
            {message.action && (
              <button type="button" class="k-text-button" onClick={message.action.run}>
                {message.action.label}
              </button>
            )}
          </div>
        )}
      </div>
    </>
  );
}

/** A click can move the rows, so the second click of a double click would reach another row's button. */
function ignoreRepeatedClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}

interface FilesViewProps {
  model: FileListModel;
  /** Describes which workspace owns the files. */
  note?: string;
  /** Given while a file that the workspace comes with is deleted or replaced. */
  onRestoreOriginals?: () => void;
}

export function FilesView({ model, note, onRestoreOriginals }: FilesViewProps) {
  useChanges(model);
  useEffect(() => void model.refresh(), [model]);
  const { files, listingError } = model;
  const directories = useMemo(() => [...Map.groupBy(files, getDirectory)], [files]);
  return (
    <div class="k-files" onClickCapture={ignoreRepeatedClick}>
      <div class="k-files-drop">
        <FilePicker model={model} />
        <FilePicker model={model} isForDirectory />
        <span>or drop them anywhere. They stay on this device.</span>
      </div>
      {listingError && (
        <div class="k-files-message" data-error role="alert">
          <span>{listingError}</span>
          <button type="button" class="k-text-button" onClick={() => void model.refresh()}>
            Retry
          </button>
        </div>
      )}
      <ul class="k-files-list" aria-label="Files">
        <PagedList
          items={directories}
          renderRow={([name, children]) => (
            <Directory key={name} model={model} name={name} files={children} />
          )}
        />
      </ul>
      <p class="k-files-use">
        {!listingError && <StorageUsage model={model} />} {note}{' '}
        {onRestoreOriginals && (
          <button type="button" class="k-text-button" onClick={onRestoreOriginals}>
            Restore the original files
          </button>
        )}
      </p>
      <div class="k-files-footer">
        <StatusMessage model={model} />
        {model.trashItems.length > 0 && <TrashView model={model} />}
      </div>
    </div>
  );
}
