import type { HostedAssets } from '../language.ts';
import { PYODIDE_RELEASE } from './pyodide-release.ts';

export const HOSTED_ASSETS: HostedAssets = { directory: 'pyodide', ...PYODIDE_RELEASE };
