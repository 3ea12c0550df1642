import { wrap } from 'comlink';
import { expect, test, vi } from 'vitest';
import { exposeMethods } from '../../src/program/runner/expose-methods.ts';

test('only calls of its own methods get through', async () => {
  const { port1, port2 } = new MessageChannel();
  const methods = { greet: Object.assign(() => 'hello', { inner: vi.fn() }) };
  exposeMethods(methods, port1);
  const remote = wrap(port2);
  const answered = vi.fn();
  for (const refused of [remote.greet.inner(), remote.constructor(), remote.greet.name])
    refused.then(answered, answered);
  await new Promise((resolve) => setTimeout(resolve));
  expect(await remote.greet()).toBe('hello');
  expect(answered).not.toHaveBeenCalled();
  expect(methods.greet.inner).not.toHaveBeenCalled();
  port1.close();
});
