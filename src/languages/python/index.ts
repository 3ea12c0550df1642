import type { Language } from '../language.ts';
import { assertPythonSupported, throwModuleLoadError } from './support.ts';

export const PYTHON: Language<'python'> = {
  name: 'python',
  displayName: 'Python',
  fileExtension: 'py',
  reusesDriver: true,
  assertSupported: assertPythonSupported,
  async loadScript() {
    // That build cannot host Pyodide, so this check removes the script from it.
    if (import.meta.env.MODE === 'one-file')
      throwModuleLoadError('the one-file playground does not contain them');
    else return (await import('./runtime.ts?runtime-script').catch(throwModuleLoadError)).default;
  },
  assets: {
    urlOption: 'pyodideUrl',
    defaultUrl: 'pyodide/',
    async download(...args) {
      const { downloadPyodide } = await import('./download-assets.ts').catch(throwModuleLoadError);
      await downloadPyodide(...args);
    },
  },
};
