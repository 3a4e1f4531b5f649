import { expect, it } from 'vitest';
import { inTenorOrder, tenorOf } from './index.ts';

it.each([
  ['US10Y', 10],
  ['DGS3MO', 0.25],
  ['DGS10', 10],
  ['DTB3', 0.25],
  ['DTB4WK', 28 / 365],
  ['3 Mo', 0.25],
  ['1.5 Month', 0.125],
  ['EUR_swap_2y', 2],
  ['RIFLGFCM06_N.B', 0.5],
  ['RIFLGFCY30_N.B', 30],
  ['Market yield on U.S. Treasury securities at 10-year  constant maturity', 10],
  ['Bundeswertpapiere / 0,5 Jahr(e) RLZ', 0.5],
])('reads the tenor of %s', (text, years) => expect(tenorOf(text)).toBeCloseTo(years, 12));

it.each([
  'SOFR',
  '2s10s',
  '5Y5Y',
  'T10Y2Y',
  'T10YIE',
  'S12',
  '0Y',
  'FM.D.U2.EUR.4F.KR',
  '99th Percentile',
  '',
])('finds no plain tenor in "%s"', (text) => expect(tenorOf(text)).toBeUndefined());

it('orders curve by curve, by tenor, and then the rest by name', () => {
  const names = ['DE2Y', 'DE10Y', 'DGS3MO', 'DGS5', 'DGS10', 'b', 'a', '2s10s', 'S2', 'S10'];
  const labels = { a: 'Swap, 1-year', b: 'Swap, 6-month' };
  const symbols = names.map((symbol) => ({ symbol, label: labels[symbol] }));
  expect(inTenorOrder(symbols.toReversed())).toEqual(symbols);
});
