/** Notifies every context of this origin, in this tab and in others, that a file database has changed. */

const subscriptions = new Set<{ databaseName: string; listener: () => void }>();
let channel: BroadcastChannel | undefined;

function notifySubscribers(databaseName: unknown): void {
  for (const subscription of subscriptions)
    if (subscription.databaseName === databaseName) subscription.listener();
}

function getChannel(): BroadcastChannel {
  if (!channel) {
    channel = new BroadcastChannel('kindling/files');
    channel.addEventListener('message', ({ data }) => notifySubscribers(data));
  }
  return channel;
}

/** Returns a function that unsubscribes. */
export function subscribeToChanges(databaseName: string, listener: () => void): () => void {
  const subscription = { databaseName, listener };
  getChannel();
  subscriptions.add(subscription);
  return () => void subscriptions.delete(subscription);
}

export function publishChange(databaseName: string): void {
  getChannel().postMessage(databaseName);
  notifySubscribers(databaseName);
}
