import type { HostedFile } from '../language.ts';

interface PyodideFile extends HostedFile {
  /** Hosts may minify scripts, and users may add packages to the lock file. Neither happens to a binary file. */
  isBinary?: boolean;
}

export interface PyodideRelease {
  version: string;
  /** The files of the npm package `pyodide` that a browser loads. */
  files: Record<string, PyodideFile>;
}

/** The release that the playground ships. The build fails if the installed package differs. */
export const PYODIDE_RELEASE: PyodideRelease = {
  version: '314.0.8',
  files: {
    'pyodide.mjs': {
      integrity: 'sha256-G7jMFPlAWqp81OAMEu3QqFOd6cwCZhjW7lqWY/Nn3HA=',
      contentType: 'javascript',
    },
    'pyodide.asm.mjs': {
      integrity: 'sha256-IlFLi+aYDiigLIsdY4fOjf5mb8Tt+NVHz/Xc4p/02XI=',
      contentType: 'javascript',
    },
    'pyodide.asm.wasm': {
      integrity: 'sha256-4U1JzsqbSg4nTqkY86iY3i04gLblVzps/hoiZ+zHAyk=',
      contentType: '^application/wasm$',
      isBinary: true,
    },
    'pyodide-lock.json': { integrity: 'sha256-XcL8EZEIvBSMdFfchudnW1yH4cr9QgucNMHq73s2wBA=' },
    'python_stdlib.zip': { integrity: 'sha256-K9M5ShRb+75bvJ2darkTaru5hsb+9sFCs6KWIieqXCg=', isBinary: true },
  },
};
