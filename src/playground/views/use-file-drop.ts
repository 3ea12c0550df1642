import { useEffect, useState } from 'preact/hooks';
import { readDroppedFiles, type IncomingFile } from '../../ui/files/incoming-files.ts';

/** Handles files dropped anywhere on the page. Returns true while files are dragged over it. */
export function useFileDrop(onDrop: (files: Promise<IncomingFile[]>) => void): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      setOver(event.type === 'dragover');
      if (event.type === 'drop') onDrop(readDroppedFiles(event.dataTransfer));
    }
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { capture: true, signal: controller.signal });
    return () => controller.abort();
  }, [onDrop]);
  return isOver;
}
