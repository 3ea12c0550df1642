import { getLanguages, type Language } from '../../languages/registry.ts';
import { IS_ONE_FILE } from '../build-mode.ts';

/** Returns the languages that this build can run. A dialect is edited and run as its base language. */
export function getSelectableLanguages(): Language[] {
  return getLanguages().filter(({ dialectOf, assets }) => !dialectOf && !(IS_ONE_FILE && assets));
}
