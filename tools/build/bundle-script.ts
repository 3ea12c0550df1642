import { build, type InlineConfig, type Rolldown } from 'vite';

/** Bundles the module at `entry` into one classic script, in memory. With `build.license`, a comment lists its licences. */
export async function bundleScript(entry: string, config: InlineConfig): Promise<Rolldown.OutputChunk> {
  const [{ output }] = (await build({
    ...config,
    configFile: false,
    logLevel: 'warn',
    build: { ...config.build, lib: { entry, formats: ['iife'], name: 'script' }, write: false },
  })) as Rolldown.RolldownOutput[];
  const [chunk, ...assets] = output;
  const licences = assets.flatMap((asset) =>
    asset.type === 'asset' && asset.fileName.endsWith('license.md') ? [String(asset.source)] : [],
  );
  const comments = licences.map((text) => `\n/*!\n${text.replaceAll('*/', '* /')}*/`);
  return { ...chunk, code: chunk.code + comments.join(''), moduleIds: chunk.moduleIds };
}
