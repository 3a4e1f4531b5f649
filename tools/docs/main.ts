// `npm run docs`: rewrites the pages that are made from the code.
import { writeFileSync } from 'node:fs';
import { referencePages } from './reference.ts';

for (const { file, text } of referencePages) writeFileSync(file, text);
