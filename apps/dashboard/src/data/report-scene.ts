import { formatCount } from '@driftline/present';
import { beforeFirst, unknownSymbol } from './absence.ts';
import { type Address, symbolsOf } from './address.ts';
import { LISTED_ALERTS, type Report, type Scene, type Series } from './page-data.ts';

function seriesOf({ symbols, configs }: Report, symbol: string, date = Infinity): Series | string {
  const found = symbols.find(({ row }) => row.symbol === symbol);
  if (!found) return unknownSymbol(symbol);
  const { row, estimates, ...track } = found;
  const { total, alerts } = track;
  const times = estimates.map(({ time }) => Date.parse(time));
  const at = times.findLastIndex((time) => time <= date);
  if (at < 0) return beforeFirst(symbol, times[0]);
  const estimate = estimates[at];
  const lacksDate = estimates.length < total && at < times.length - 1;
  return {
    ...track,
    estimate,
    label: row.label,
    span: { from: times[0], to: times[times.length - 1] },
    recent: alerts.filter(({ time }) => Date.parse(time) <= times[at]).slice(-LISTED_ALERTS),
    previous: times[at - 1],
    next: times[at + 1],
    options: configs.find(({ config }) => config === estimate.config),
    caveat: lacksDate
      ? `This report holds all figures for ${formatCount(estimates.length)} of ${formatCount(total)} dates, and shows the last of those up to the one chosen. For more, replay fewer symbols or dates with --symbol and --emit-from, or use --port.`
      : undefined,
  };
}

/** What a report shows at an address. */
export function reportScene(report: Report, address: Address): Scene {
  const [own] = symbolsOf(address).map((symbol) => seriesOf(report, symbol, address.date));
  // Where the chosen date is not held, the others go back as far as the symbol did.
  const date = typeof own === 'object' && own.caveat ? Date.parse(own.estimate.time) : address.date;
  return {
    run: report.run,
    rows: report.symbols.map(({ row }) => row),
    series: new Map(symbolsOf(address).map((symbol) => [symbol, seriesOf(report, symbol, date)])),
  };
}
