import { useMemo } from 'preact/hooks';
import { getLanguage } from '../../languages/registry.ts';
import { Icon } from '../../ui/controls/icon.tsx';
import type { Workspace } from '../workspace/workspace.ts';

/** A link that downloads `source` as a file for `spark-submit`, if its language has such files. */
export function StandaloneDownload({ source, workspace }: { source: string; workspace: Workspace }) {
  const file = useMemo(
    () => workspace.editorSupport.createStandaloneFile?.(source, workspace.lesson?.id ?? 'program'),
    [source, workspace],
  );
  if (!file) return null;
  const extension = `.${getLanguage(workspace.language).fileExtension}`;
  return (
    <a
      class="k-button k-quiet"
      aria-label={`Download as a ${extension} file`}
      title="Download the program, ready for spark-submit"
      download={file.fileName}
      href={`data:${file.mediaType};charset=utf-8,${encodeURIComponent(file.text.toWellFormed())}`}
    >
      <Icon name="download" />
      {extension}
    </a>
  );
}
