import {
  type Cell,
  formatAmount,
  formatFigure,
  formatMoment,
  formatSample,
  type Headline,
  NONE,
  terminalMeasures,
} from '@driftline/present';
import { type Estimate, type Part, partsOf } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { pointRows, textPlot } from './text-chart.ts';

/** One estimate, in full, for a terminal. `label` describes its symbol. */
export function summary(estimate: Estimate, label?: string): string {
  const { symbol, unit, weighting, notes } = estimate;
  const whyAbsent = (): string => `${NONE} (see the notes)`;
  const medium = { ...terminalMeasures(estimate), name: 'terminal', whyAbsent } as const;
  const remarks = notes.map(({ field, message }) => `${field}: ${message}`);
  const blocks = [
    [
      `${symbol}  ${windowInWords(estimate)}${unit ? `, in ${unit}${weighting === 'book' ? '×weight' : ''}` : ''}`,
      ...(label ? [`  ${label}`] : []),
    ],
    ...partsOf(estimate, medium).map((part) => labelled(part.name, linesOf(part))),
    labelled('notes', remarks),
  ].filter((block) => block.length);
  return blocks.map((block) => block.map((line) => `${printable(line).trimEnd()}\n`).join('')).join('\n');
}

function labelled(label: string, lines: string[]): string[] {
  return lines.map((line, index) => `  ${(index ? '' : label).padEnd(12)}  ${line}`);
}

function linesOf({ headlines, text, tables, charts }: Part): string[] {
  return [
    ...headlines.map(headline),
    ...charts.filter(({ inTerminal }) => inTerminal === 'plot').flatMap(textPlot),
    ...charts.filter(({ inTerminal }) => inTerminal === 'table').flatMap((chart) => grid(pointRows(chart))),
    ...tables.flatMap(({ headings, rows }) => grid([headings, ...rows])),
    ...text,
  ];
}

function headline({ label, value, measure, remark }: Headline): string {
  const amount = typeof value === 'number' ? formatAmount(value, measure) : value;
  const text = typeof amount === 'string' ? amount : formatFigure(amount, measure);
  return `${label.padEnd(20)}  ${text}${remark && value !== null ? `, ${remark}` : ''}`;
}

/** Named rows of right-aligned cells. The last cell of a short row sets no width. */
export function grid(cells: Cell[][]): string[] {
  const rows = cells.map((row) => row.map((cell) => (typeof cell === 'string' ? cell : cell.text)));
  const sizing = rows.map((row) => (row.length < rows[0].length ? row.slice(0, -1) : row));
  const widths: number[] = [];
  for (const row of sizing) row.forEach(({ length }, at) => (widths[at] = Math.max(widths[at] ?? 0, length)));
  return rows.map((row) =>
    row.map((text, at) => (at ? text.padStart(widths[at]) : text.padEnd(widths[0]))).join('   '),
  );
}

/** The dates, observations and weights that an estimate rests on. */
export function windowInWords({ window }: Estimate): string {
  const span = `${formatMoment(window.from)} to ${formatMoment(window.to)}`;
  return `${span}, ${formatSample(window.observations, window.stepsPerYear, window.halfLife)}`;
}
