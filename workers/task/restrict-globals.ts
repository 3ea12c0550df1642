import { SPILL_DATABASE } from '../../src/storage/spill.ts';

/**
 * Removes the globals through which user code could access the site's offline cache, its service worker or other programs'
 * files. A nested worker would have them again, so the worker constructors are removed too.
 */
export function restrictWorkerGlobals(): void {
  const databases = Object.getOwnPropertyDescriptor(findPropertyOwner(self, 'indexedDB') ?? {}, 'indexedDB');
  const open = (name: string): IDBOpenDBRequest => {
    if (name !== SPILL_DATABASE)
      throw new DOMException('A program reaches files through sc.fs only.', 'SecurityError');
    return (databases!.get!.call(self) as IDBFactory).open(name);
  };
  removeProperties(self, ['caches', 'indexedDB', 'Worker', 'SharedWorker']);
  removeProperties(navigator, ['serviceWorker', 'storageBuckets']);
  Object.defineProperty(self, 'indexedDB', { value: Object.freeze({ open }) });
}

function findPropertyOwner(object: object | null, name: string): object | null {
  return !object || Object.hasOwn(object, name)
    ? object
    : findPropertyOwner(Object.getPrototypeOf(object), name);
}

function removeProperties(object: object, names: string[]): void {
  for (const name of names) Reflect.deleteProperty(findPropertyOwner(object, name) ?? {}, name);
}
