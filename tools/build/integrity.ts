import { hash } from 'node:crypto';

/** Returns the hash in the format of Subresource Integrity and of Content Security Policy sources. */
export const computeIntegrity = (content: string | Uint8Array): string =>
  `sha256-${hash('sha256', content, 'base64')}`;
