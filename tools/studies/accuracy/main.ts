// `npm run study -- [GROUP…]`: every group of cases, or those named, as Markdown tables. Exits 1 if a target is missed.
import { loadCases, meetsTarget, type Row, runCase } from './harness.ts';

function line(row: Row, first: boolean): string {
  const { summary, atLeast, atMost } = row;
  const show = (value: number): string =>
    summary === 'share' ? `${(100 * value).toFixed(1)}%` : value.toFixed(2);
  const bound = (value: number): string =>
    summary === 'share' ? `${Math.round(100 * value)}%` : String(value);
  const bounds = [atLeast, atMost].filter((value) => value !== undefined).map(bound);
  const relation = bounds.length === 1 ? (atLeast === undefined ? '≤ ' : '≥ ') : '';
  const target = bounds.length
    ? `${relation}${bounds.join(' to ')}${meetsTarget(row) ? '' : ', **missed**'}`
    : '';
  const textbook = row.textbook === undefined ? '' : show(row.textbook);
  return `| ${[first ? row.name : '', row.paths, row.measure, textbook, show(row.ours), target].join(' | ')} |`;
}

const groups = await loadCases();
const chosen = process.argv.length > 2 ? process.argv.slice(2) : [...groups.keys()];
const unknown = chosen.find((name) => !groups.has(name));
if (unknown) {
  console.error(`There is no group "${unknown}". Choose from ${[...groups.keys()].join(', ')}.`);
  process.exit(2);
}

for (const name of chosen) {
  console.log(`## ${name[0].toUpperCase()}${name.slice(1).replaceAll('-', ' ')}\n`);
  console.log('| case | paths | measure | textbook | Driftline | target |\n|---|--:|---|--:|--:|---|');
  for (const study of groups.get(name) ?? []) {
    const rows = runCase(study);
    rows.forEach((row, index) => console.log(line(row, index === 0)));
    if (!rows.every((row) => meetsTarget(row))) process.exitCode = 1;
  }
  console.log();
}
