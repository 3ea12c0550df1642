import { render } from 'preact';
import { App } from './views/app.tsx';
import { ReleasePrompt } from './offline/release-prompt.tsx';

// In a browser that is too old, check-browser.ts has replaced this element with a notice.
const container = document.getElementById('app');
if (container)
  render(
    <>
      <App />
      <ReleasePrompt />
    </>,
    container,
  );
