// `npm run bench -- [SUITE…]`: every suite, or those named, as one Markdown table.
// built.tsconfig.json points the suites' imports at dist/, so that they time what users run.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import type { Race, Suite } from './harness.ts';

function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const rounded = (value: number): string =>
  Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 6 });

function summary(samples: number[]): string {
  const spread = ` (${rounded(Math.min(...samples))}–${rounded(Math.max(...samples))})`;
  return rounded(median(samples)) + (samples.length > 1 ? spread : '');
}

function line({ work, unit, ours, peers = [], target }: Race): string {
  const best = Math.min(...peers.map(({ samples }) => (samples ? median(samples) : Infinity)));
  const ratio = best / median(ours);
  const others = peers.map(
    ({ name, samples }) => `${name} ${samples ? summary(samples) : 'is not installed'}`,
  );
  const measured = Number.isFinite(ratio);
  const verdict = target ? `${target}x${measured ? (ratio >= target ? ', met' : ', missed') : ''}` : '';
  return `| ${[work, unit, summary(ours), others.join('; '), measured ? `${rounded(ratio)}x` : '', verdict].join(' | ')} |`;
}

const available = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : available;
const unknown = chosen.find((name) => !available.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown}". Choose from ${available.join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}. Median (least–most).\n`);
console.log('| work | unit | Driftline | peers | best peer ÷ ours | target |\n|---|---|---|---|---|---|');
for (const name of chosen) {
  const { default: suite } = (await import(`./suites/${name}.ts`)) as { default: Suite };
  for await (const race of suite()) console.log(line(race));
}
