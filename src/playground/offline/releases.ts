/**
 * Registers the service worker, and calls `onNewRelease` when a later release is installed. That release waits until
 * all tabs close or one calls `activateRelease`, which reloads only that tab.
 */
export async function watchReleases(onNewRelease: (activateRelease: () => void) => void): Promise<void> {
  const { serviceWorker } = navigator;
  let { controller } = serviceWorker;
  // Registration can fail, for example in a private window. The page still works online.
  const registration = await serviceWorker.register('service-worker.js').catch(() => undefined);
  if (!registration) return;

  const activateRelease = (): void => {
    const { waiting } = registration;
    if (!waiting) return location.reload();
    waiting.addEventListener('statechange', () => location.reload());
    waiting.postMessage('take over');
  };
  const notifyIfWaiting = (): void => {
    if (registration.waiting && registration.active) onNewRelease(activateRelease);
  };
  const watchInstallation = (): void =>
    registration.installing?.addEventListener('statechange', notifyIfWaiting);

  notifyIfWaiting();
  watchInstallation();
  // Not workbox-window, which stops listening after one attempt to install, even a failed one.
  registration.addEventListener('updatefound', watchInstallation);

  // Another tab activated the release. This tab may be running a job, so it prompts instead of reloading.
  serviceWorker.addEventListener('controllerchange', () => {
    if (controller) onNewRelease(activateRelease);
    controller = serviceWorker.controller;
  });

  // The browser checks for updates only on navigation, and an installed app can stay open for weeks.
  document.addEventListener('visibilitychange', () => {
    if (!document.hidden) registration.update().catch(() => {});
  });
}
