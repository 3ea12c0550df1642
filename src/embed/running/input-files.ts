import type { SparkContext } from '../../index.ts';
import { downloadFile } from '../../ui/download-file.ts';
import type { DeclaredFile } from '../declaration.ts';

export async function provideFiles(
  sc: SparkContext,
  files: DeclaredFile[],
  signal: AbortSignal,
): Promise<void> {
  const contents = await Promise.all(
    files.map(async (file) =>
      'url' in file ? downloadFile(file, { signal }, (response) => response.blob()) : file.text,
    ),
  );
  for (const [index, { path }] of files.entries()) await sc.fs.write(path, contents[index]);
}
