import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { mean, quantile, summarise } from '../summary.ts';

/** What a row of the table says about its paths' results, and the target for it. */
export interface Measure {
  /**
   * `share`: the mean of results in [0, 1], as a percentage. `ratio`: our mean over the textbook's.
   * `mean` and `median`: just that.
   */
  summary: 'share' | 'ratio' | 'mean' | 'median';
  atLeast?: number;
  atMost?: number;
}

/** True on at least nine paths in ten. */
export const MOSTLY: Measure = { summary: 'share', atLeast: 0.9 };
export const SHARE: Measure = { summary: 'share' };

/** One path's result by our defaults and, where there is one to compare, by the textbook method. */
export type Result = [measure: Measure, ours: number | boolean, textbook?: number | boolean];

/** A file in `cases/` has an array of these as its default export. */
export interface Case {
  name: string;
  /** Default 1,000. At least 500. */
  paths?: number;
  /** Paths in the subset that runs with the tests. Without it the case is left out there. */
  quickPaths?: number;
  /** Simulates and estimates one path, and names each result as its row of the table. */
  trial(seed: number): Record<string, Result>;
}

export interface Row extends Measure {
  name: string;
  measure: string;
  paths: number;
  ours: number;
  textbook?: number;
  /** The standard error of `ours` over paths. */
  error: number;
}

/** The cases of every file in `cases/`, by the file's name. */
export async function loadCases(): Promise<Map<string, Case[]>> {
  const groups = new Map<string, Case[]>();
  for (const file of readdirSync(new URL('cases', import.meta.url)).sort()) {
    const name = file.replace(/\.ts$/, '');
    groups.set(name, ((await import(`./cases/${name}.ts`)) as { default: Case[] }).default);
  }
  return groups;
}

/** Seeds follow from the case's name, so cases are independent and nobody chooses a seed. */
export function runCase(study: Case, paths = study.paths ?? 1000): Row[] {
  const first = createHash('sha256').update(study.name).digest().readUInt32BE() >>> 2;
  const trials = Array.from({ length: paths }, (_, path) => study.trial(first + path));
  return Object.entries(trials[0]).map(([measure, [definition]]) => {
    const results = trials.map((trial) => trial[measure]);
    const ours = results.map(([, value]) => Number(value));
    const textbook = results.flatMap(([, , value]) => (value === undefined ? [] : Number(value)));
    return { name: study.name, measure, paths, ...definition, ...score(definition, ours, textbook) };
  });
}

/** Whether a row is within `slack(bound)` of each bound of its target. */
export function meetsTarget(
  { ours, atLeast, atMost }: Row,
  slack: (bound: number) => number = () => 0,
): boolean {
  return (
    (atLeast === undefined || ours >= atLeast - slack(atLeast)) &&
    (atMost === undefined || ours <= atMost + slack(atMost))
  );
}

function score(
  { summary }: Measure,
  ours: number[],
  textbook: number[],
): Pick<Row, 'ours' | 'textbook' | 'error'> {
  if (summary === 'ratio') {
    const ratio = mean(ours) / mean(textbook);
    const residuals = ours.map((value, path) => value - ratio * textbook[path]);
    return { ours: ratio, textbook: 1, error: summarise(residuals).error / mean(textbook) };
  }
  const centre = summary === 'median' ? (values: number[]): number => quantile(values, 0.5) : mean;
  // A sample median's rank is binomial, with this standard deviation as a share of the sample.
  const reach = 0.5 / Math.sqrt(ours.length);
  const error =
    summary === 'median'
      ? (quantile(ours, 0.5 + reach) - quantile(ours, 0.5 - reach)) / 2
      : summarise(ours).error;
  return { ours: centre(ours), textbook: textbook.length ? centre(textbook) : undefined, error };
}
