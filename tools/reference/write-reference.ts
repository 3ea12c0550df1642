import { writeFileSync } from 'node:fs';
import { PAGE_URL, renderReferencePage } from './reference-page.ts';

writeFileSync(PAGE_URL, renderReferencePage());
