// `npm run bench -- [SUITE…]`: every suite, or those named, as one Markdown table.
// built.tsconfig.json points the suites' imports at dist/, so that they time what users run.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { choose, printTable } from '@driftline/studies/report';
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

function cellsOf({ work, unit, ours, peers = [], target }: Race): string[] {
  const best = Math.min(...peers.map(({ samples }) => (samples ? median(samples) : Infinity)));
  const ratio = best / median(ours);
  const others = peers.map(
    ({ name, samples }) => `${name} ${samples ? summary(samples) : 'is not installed'}`,
  );
  const measured = Number.isFinite(ratio);
  const verdict = target ? `${target}x${measured ? (ratio >= target ? ', met' : ', missed') : ''}` : '';
  return [work, unit, summary(ours), others.join('; '), measured ? `${rounded(ratio)}x` : '', verdict];
}

async function* rowsOf(suites: string[]): AsyncGenerator<string[]> {
  yield ['work', 'unit', 'Driftline', 'peers', 'best peer ÷ ours', 'target'];
  for (const name of suites) {
    const { default: suite } = (await import(`./suites/${name}.ts`)) as { default: Suite };
    for await (const race of suite()) yield cellsOf(race);
  }
}

const suites = choose(
  readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.ts$/, '')),
);
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}. Median (least–most).\n`);
await printTable(rowsOf(suites));
