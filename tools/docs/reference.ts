import { readFileSync } from 'node:fs';
import { exportTables, publishedExports } from './exports.ts';
import { optionTables } from './options.ts';
import { fieldTables, noteTables } from './record.ts';

const MARK = '<!-- `npm run docs` writes the rest of this page from the code. -->';

export const subpaths = await publishedExports();

/** The pages of docs/reference that are made from the code, as they should stand. Each keeps its text above the mark. */
export const referencePages = Object.entries({
  options: optionTables(),
  estimates: fieldTables(),
  notes: noteTables(),
  exports: exportTables(subpaths),
}).map(([name, parts]) => {
  const file = new URL(`../../docs/reference/${name}.md`, import.meta.url);
  const [introduction] = readFileSync(file, 'utf8').split(MARK);
  return { name, file, text: `${[introduction.trimEnd(), MARK, ...parts].join('\n\n')}\n` };
});
