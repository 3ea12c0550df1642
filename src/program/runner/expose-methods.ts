import { expose } from 'comlink';

/**
 * Comlink's `expose`, restricted to calls of the object's own methods. Unrestricted, it follows any property path, so
 * a program could reach `constructor` and run code in the page.
 */
export function exposeMethods(methods: object, port: MessagePort): void {
  const isMethodCall = ({ data }: MessageEvent<{ type?: unknown; path?: unknown } | null>): boolean =>
    data?.type === 'APPLY' &&
    Array.isArray(data.path) &&
    data.path.length === 1 &&
    Object.keys(methods).includes(data.path[0]);

  port.addEventListener('message', (event) => isMethodCall(event) || event.stopImmediatePropagation());
  expose(methods, port);
}
