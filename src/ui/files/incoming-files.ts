export interface IncomingFile {
  path: string;
  file: Blob;
}

export function readPickedFiles(files: Iterable<File>): IncomingFile[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** Returns all dropped files, recursing into directories. Must be called during the `drop` event. */
export async function readDroppedFiles({ items }: DataTransfer): Promise<IncomingFile[]> {
  const fileLists = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? listFilesRecursively(entry) : readPickedFiles(file ? [file] : []);
  });
  return (await Promise.all(fileLists)).flat();
}

async function listFilesRecursively(entry: FileSystemEntry): Promise<IncomingFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const fileLists: IncomingFile[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return fileLists.flat();
    fileLists.push(...(await Promise.all(batch.map(listFilesRecursively))));
  }
}
