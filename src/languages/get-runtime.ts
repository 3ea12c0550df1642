import type { LoadedLanguage } from './load-language.ts';
import type { LanguageRuntime } from './runtime.ts';
import * as sharedModules from './shared-modules.ts';
import { TYPESCRIPT_RUNTIME } from './typescript/runtime.ts';

const runtimesByScript = new Map<string, LanguageRuntime>();

/** Evaluates each `script` once per thread. */
export function getRuntime({ name, script }: LoadedLanguage): LanguageRuntime {
  if (script === undefined) return TYPESCRIPT_RUNTIME;
  if (!runtimesByScript.has(script)) {
    // oxlint-disable-next-line no-implied-eval, no-new-func -- a driver worker receives the script as text
    const createRuntime = new Function(
      'sharedModules',
      `${script}\n//# sourceURL=kindling-${name}-runtime.js`,
    );
    runtimesByScript.set(script, createRuntime(sharedModules));
  }
  return runtimesByScript.get(script)!;
}
