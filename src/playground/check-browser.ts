/** The build inlines this as a classic ES2017 script, so it runs even in a browser that cannot parse the playground. */
import { getUnsupportedBrowserMessage } from '../browser-support.ts';

const message = getUnsupportedBrowserMessage();
if (message) {
  const notice = document.createElement('p');
  notice.setAttribute('role', 'alert');
  notice.style.cssText = 'max-width: 36em; margin: 4em auto; padding: 0 1em; font: 1.125rem/1.5 sans-serif';
  notice.textContent = message;
  document.body.replaceChild(notice, document.getElementById('app')!);
}
