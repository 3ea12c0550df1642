import type { EmbedSettings } from './api.ts';

export const TAG = 'kindling-playground';

export const settings: EmbedSettings = {};
