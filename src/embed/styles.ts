import controls from '../ui/controls/controls.css?inline';
import theme from '../ui/theme.css?inline';
import own from './embed.css?inline';

let sheet: CSSStyleSheet | undefined;

/** Returns the sheet that all snippets share. Unlike a `style` element, it is not restricted by `style-src`. */
export function getStyleSheet(): CSSStyleSheet {
  if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(theme + controls + own);
  return sheet;
}

export function addViewStyles(allViews: string): void {
  getStyleSheet().replaceSync(allViews + own);
}
