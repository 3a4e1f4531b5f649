import { formatCount, formatMoment, NONE, terminalMeasures } from '@driftline/present';
import { type Estimate, morningColumns, type MorningRow, morningRow } from '@driftline/rates/record';
import { inTenorOrder, printable } from '@driftline/schema';
import type { Labels } from './estimate-writer.ts';
import { summary, windowInWords } from './summary.ts';

/** Longer labels lose the words that they all share, and if still longer stand last, where wrapping does least harm. */
const SHORT_LABEL = 24;

interface Column {
  heading: string;
  numeric?: boolean;
  cells: string[];
}

/** What tells long labels apart, such as `3-month`, and the words around it that they share. */
function abridged(labels: string[]): { cells: string[]; shared?: string } {
  const split = labels.filter(Boolean).map((label) => label.trim().split(/\s+/));
  if (split.length < 2 || labels.every(({ length }) => length <= SHORT_LABEL)) return { cells: labels };
  const spare = split.reduce((least, { length }) => Math.min(least, length), Infinity) - 1;
  const agree = (at: number): boolean => split.every((words) => words.at(at) === split[0].at(at));
  let [head, tail] = [0, 0];
  while (head < spare && agree(head)) head++;
  while (head + tail < spare && agree(-1 - tail)) tail++;
  if (head + tail === 0) return { cells: labels };
  const middle = (words: string[]): string => words.slice(head, words.length - tail).join(' ');
  return {
    cells: labels.map((label) => middle(label.trim().split(/\s+/))),
    shared: [...split[0].slice(0, head), '…', ...split[0].slice(split[0].length - tail)].join(' '),
  };
}

/** Leaves out the columns that hold nothing. */
function linesOf(columns: Column[]): string[] {
  const padded = columns
    .filter(({ cells }) => cells.some((cell) => cell !== '' && cell !== NONE))
    .map(({ heading, numeric, cells }) => {
      const texts = [heading, ...cells].map(printable);
      const width = texts.reduce((most, { length }) => Math.max(most, length), 0);
      return texts.map((text) => (numeric ? text.padStart(width) : text.padEnd(width)));
    });
  return padded[0].map((_, line) => padded.map((texts) => texts[line]).join('  '));
}

function headingOf(finals: Estimate[]): string {
  const distinct = (word: (estimate: Estimate) => string): string[] => [...new Set(finals.map(word))];
  const [windows, times] = [distinct(windowInWords), distinct(({ time }) => time).sort()];
  const symbols = `${formatCount(finals.length)} symbols`;
  if (windows.length === 1) return `${symbols}  ${windows[0]}`;
  const [first] = distinct(({ window }) => window.from).sort();
  const span = `${formatMoment(first)} to ${formatMoment(times[times.length - 1])}`;
  const fading = finals.some(({ window }) => window.halfLife) ? ', weighted by a half-life' : '';
  return `${symbols}  windows within ${span}${fading}`;
}

/** A replay's result for a terminal: one symbol in full, or a row for each of several. */
export class MorningView {
  private readonly rows = new Map<string, MorningRow>();
  private readonly finals = new Map<string, Estimate>();

  /** With `details`, every symbol follows in full. A basket always does, since its row shows none of its own figures. */
  constructor(
    private readonly labels: Labels,
    private readonly details: boolean,
  ) {}

  add(estimate: Estimate): void {
    const { symbol } = estimate;
    const alerts = this.rows.get(symbol)?.alerts;
    this.rows.set(symbol, morningRow(estimate, { label: this.labels.get(symbol), alerts }));
    if (estimate.final) this.finals.set(symbol, estimate);
  }

  /** Paragraphs, each of whole lines. */
  blocks(): string[] {
    const rows = inTenorOrder([...this.rows.values()].filter(({ symbol }) => this.finals.has(symbol)));
    const finals = rows.map(({ symbol }) => this.finals.get(symbol) as Estimate);
    const inFull = finals
      .filter(({ basket }) => this.details || basket || finals.length === 1)
      .map((estimate) => summary(estimate, this.labels.get(estimate.symbol)));
    if (rows.length < 2) return inFull;

    const { cells, shared } = abridged(rows.map(({ label }) => label ?? ''));
    const labels = { heading: 'label', cells };
    const isShort = cells.every(({ length }) => length <= SHORT_LABEL);
    const dates = rows.map(({ time }) => formatMoment(time));
    const table = linesOf([
      { heading: 'symbol', cells: rows.map(({ symbol }) => symbol) },
      ...(isShort ? [labels] : []),
      ...(new Set(dates).size > 1 ? [{ heading: 'as of', cells: dates }] : []),
      ...morningColumns.map((column) => ({
        ...column,
        cells: rows.map((row) => column.text(row, terminalMeasures(row))),
      })),
      ...(isShort ? [] : [labels]),
    ]);
    const remarks = [
      ...(shared ? [`Each label reads: ${printable(shared)}`] : []),
      ...(this.details
        ? []
        : ['--details adds each symbol in full, with its intervals and notes; --symbol NAME picks one.']),
    ];
    const paragraphs = [[headingOf(finals)], table, remarks].filter(({ length }) => length > 0);
    return [...paragraphs.map((lines) => lines.map((line) => `${line.trimEnd()}\n`).join('')), ...inFull];
  }
}
