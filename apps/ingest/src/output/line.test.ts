import { sampleEstimate } from '@driftline/samples';
import { expect, it } from 'vitest';
import { rollingTable } from './line.ts';

const lineOf = (change) => rollingTable()({ ...sampleEstimate('A', 0), unit: 'percent', ...change }).line;

it('does not call a smile flat that was only not shown to differ', () => {
  expect(lineOf({ smile: { shape: 'flat', pValue: 0.2 } })).toContain('no clear shape');
});

it('gives a book’s vol its own unit, under a heading that says bp', () => {
  const vol = { value: 4000, low: 3000, high: 5000 };
  expect(lineOf({ vol })).toContain('400,000 [300,000, 500,000]');
  expect(lineOf({ vol, weighting: 'book' })).toContain('400,000 bp×weight [300,000, 500,000]');
});
