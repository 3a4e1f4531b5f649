// A chart's numbers as CSV.
import { formatTime } from '@driftline/schema';
import Papa from 'papaparse';
import { element } from '../view/dom.ts';
import { type Drawing, inView, withUnit } from './panel.ts';

/** Scaling to basis points leaves noise in the last digits. */
const clean = (cell: unknown): unknown => (typeof cell === 'number' ? Number(cell.toPrecision(14)) : cell);

/** The points in view, in the units shown. Text that a spreadsheet would take for a formula gets a quote in front. */
export function csvOf(drawing: Drawing): string {
  const { x, y, time, lines, underlay } = drawing;
  function headingOf(label: string, style?: string): string {
    const unit = style === 'backdrop' ? 'relative' : y.unit; // a backdrop has a scale of its own
    return unit ? `${label}, ${unit}` : label;
  }
  const columns = lines.flatMap(({ label, values, bands, style }) => [
    { heading: headingOf(label, style), values },
    ...bands.flatMap((band) =>
      band.ends.map((values, side) => ({
        heading: withUnit(`${label}, ${band.label}, ${side ? 'high' : 'low'}`, y),
        values,
      })),
    ),
  ]);
  const rows = inView(drawing)
    .filter((at) => !time?.gaps?.has(x.values[at]))
    .flatMap((at) => {
      const place = time ? formatTime(x.values[at]) : (x.names?.[at] ?? x.values[at]);
      const cells = [place, ...columns.map(({ values }) => values[at])];
      const beneath = underlay?.rows(at) ?? [];
      return beneath.length > 0 ? beneath.map((more) => [...cells, ...more]) : [cells];
    });
  const fields = [
    time ? 'Time, UTC' : withUnit(x.label, x),
    ...columns.map(({ heading }) => heading),
    ...(underlay?.headings ?? []),
  ];
  // Papa's own pattern misses a formula that holds a line break.
  return Papa.unparse(
    { fields, data: rows.map((row) => row.map(clean)) },
    { escapeFormulae: /^[=+\-@\t\r]/ },
  );
}

/** With a byte order mark, without which Excel garbles β and √. */
export function download(name: string, csv: string): void {
  const href = URL.createObjectURL(new Blob(['\ufeff', csv], { type: 'text/csv' }));
  element('a', { href, download: `${name.replace(/[^\p{L}\d.]+/gu, '-').replace(/^-/, '')}.csv` }).click();
  URL.revokeObjectURL(href);
}
