import { aliasBuiltin } from '../../closure/builtins.ts';
import { createConsoleMethods } from '../../data/console.ts';
import type { ScopeOptions } from '../runtime.ts';

/** A program's own `console`. It and its methods are serialized as the worker's. */
export function createProgramConsole(print: ScopeOptions['print']): Console {
  const programConsole = Object.create(console);
  for (const [name, method] of Object.entries(createConsoleMethods((text, args) => print(text, { args })))) {
    // Several names share one function, and each alias needs its own.
    programConsole[name] = method.bind(undefined);
    aliasBuiltin(programConsole[name], `console.${name}`);
  }
  aliasBuiltin(programConsole, 'console');
  return programConsole;
}
