// `npm run docs`: rewrites the pages that are made from the code.
import { writeFileSync } from 'node:fs';
import { optionsPage } from './reference.ts';

writeFileSync(new URL('../../docs/reference/options.md', import.meta.url), optionsPage());
