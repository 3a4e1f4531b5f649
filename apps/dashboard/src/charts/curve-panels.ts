// The morning view's symbols as a yield curve, where they are one.
import { formatMoment, formatTenor, measuresOf, PLAIN, type Values } from '@driftline/present';
import type { MorningRow } from '@driftline/rates/record';
import { curveOf, printable, tenorOf } from '@driftline/schema';
import type { Panel } from './panel.ts';

const FEWEST_TENORS = 3;

/** The rows with a tenor, if they are of one curve in one unit. Those that end earlier are left out. `rows` are in tenor order. */
export function curvePanels(rows: MorningRow[]): Panel[] {
  const members = rows.filter((row) => !row.weighting && curveOf(row) !== undefined);
  const latest = Math.max(...members.map(({ time }) => Date.parse(time)));
  const shown = members.filter(({ time }) => Date.parse(time) === latest);
  if (shown.length < FEWEST_TENORS || new Set(members.map((row) => `${row.unit} ${curveOf(row)}`)).size > 1)
    return [];
  const names = shown.map(({ symbol, label = '' }) => formatTenor(tenorOf(symbol) ?? tenorOf(label) ?? 0));
  const { rate, vol } = measuresOf(shown[0]);
  const along = (of: (row: MorningRow) => number | null): Values => shown.map(of);
  const [low, high] = (['low', 'high'] as const).map((end) =>
    along((row) => row.rate + (row.range?.[end] ?? 0)),
  );
  const earlier = members.filter((row) => !shown.includes(row)).map(({ symbol }) => symbol);
  const shared = {
    caption: `On ${formatMoment(latest, ' UTC')}`,
    remark:
      earlier.length > 0 ? `Left out, as they end earlier: ${printable(earlier.join(', '))}.` : undefined,
    x: { ...PLAIN, label: 'tenor', values: [...names.keys()], names },
  };
  const horizon = shown.find(({ range }) => range)?.range?.horizon;
  return [
    {
      ...shared,
      title: 'Rates',
      field: 'level',
      y: { ...rate, label: 'rate' },
      lines: [
        {
          label: 'rate',
          style: 'dots',
          values: along((row) => row.rate),
          fan: horizon ? [{ label: `1% to 99% in ${horizon}`, ends: [low, high] }] : [],
        },
      ],
      extent: [...low, ...high],
    },
    {
      ...shared,
      title: 'Vols',
      field: 'vol',
      whyEmpty: 'No vol was computed.',
      y: { ...vol, label: 'vol' },
      lines: [
        { label: 'vol now', colour: 'orange', style: 'dots', values: along((row) => row.forecastVol) },
        { label: 'over the window', colour: 'blue', style: 'dots', values: along((row) => row.vol) },
      ],
    },
  ];
}
