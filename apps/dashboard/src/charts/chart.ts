import { formatInterval, formatMoment, formatNumber, PLAIN } from '@driftline/present';
import type { Estimate } from '@driftline/rates/record';
import uPlot from 'uplot';
import { element, fill, typeset } from '../view/dom.ts';
import { whyAbsent } from '../view/notes.ts';
import { markKeys, marksAt } from './marks.ts';
import { type Drawing, drawingOf, type DrawnLine, type Panel } from './panel.ts';
import { dataOf, layoutOf, optionsOf } from './plot.ts';

function keyOf({ label, colour, style, band }: DrawnLine): HTMLElement {
  const swatch = element('i', { className: style ?? '' });
  swatch.style.color = `var(--${colour})`;
  return element('span', {}, swatch, label, band ? ', 95% band' : '');
}

/** The values at one point, in words. */
function readOut({ x, lines, marks = [] }: Drawing, index: number): string[] {
  const values = lines.flatMap(({ label, values, band, style }) => {
    const value = values[index];
    if (value === null || style === 'backdrop') return [];
    return `${label}: ${formatNumber(value)}${band ? ` (${formatInterval({ low: band[0][index], high: band[1][index] })})` : ''}`;
  });
  const place = `${x.label}: ${formatNumber(x.values[index], { ...PLAIN, digits: 4 })}`;
  return [
    x.label === 'Time' ? formatMoment(x.values[index], ' UTC') : typeset(place),
    ...values.map(typeset),
    ...marksAt(marks, x.values, index),
  ];
}

/** A panel on the page. The pointer or the arrow keys read its values; dragging through time zooms. */
export class Chart {
  readonly card: HTMLElement;
  private readonly area = element('div', { className: 'plot', tabIndex: 0, role: 'group' });
  private readonly keys = element('div', { className: 'keys' });
  private readonly readout = element('div', { className: 'readout' });
  private plot?: uPlot;
  private symbol?: string;
  private drawing?: Drawing;

  constructor({ title, caption, width }: Panel) {
    const heading = element('figcaption', {}, element('h3', {}, title), element('p', {}, caption));
    this.card = element('figure', { className: width ?? '' }, heading, this.area, this.keys, this.readout);
    this.area.ariaLabel = `${title}: the left and right arrows read its values`;
    this.area.onkeydown = (event) => this.step(event);
    this.area.onfocus = () => (this.readout.ariaLive = 'polite');
    this.area.onblur = () => {
      this.readout.ariaLive = 'off';
      this.plot?.setCursor({ left: -10, top: -10 });
    };
    new ResizeObserver(() => this.plot?.setSize(this.size())).observe(this.area);
  }

  show(panel: Panel, estimate: Pick<Estimate, 'symbol' | 'notes'>): void {
    const [before, sameSymbol] = [this.drawing, this.symbol === estimate.symbol];
    this.symbol = estimate.symbol;
    if (!panel.lines[0]?.values.some((value) => value !== null)) {
      this.clear();
      fill(this.keys);
      return fill(this.area, element('p', { className: 'absent' }, whyAbsent(estimate, panel.field)));
    }
    const drawing = drawingOf(panel);
    if (this.plot && before && sameSymbol && layoutOf(before) === layoutOf(drawing))
      this.update(this.plot, before, drawing);
    else this.create(drawing);
    fill(
      this.keys,
      ...drawing.lines.map(keyOf),
      ...markKeys(drawing.marks ?? []),
      drawing.underlay?.key ?? '',
    );
  }

  /** Draws afresh, as a change of theme needs. */
  rebuild(): void {
    if (this.drawing) this.create(this.drawing);
  }

  private size(): { width: number; height: number } {
    return { width: this.area.clientWidth, height: this.area.clientHeight };
  }

  private clear(): void {
    this.plot?.destroy();
    this.plot = this.drawing = undefined;
    for (const part of [this.area, this.readout]) part.replaceChildren();
  }

  private create(drawing: Drawing): void {
    this.clear();
    this.drawing = drawing;
    const options = optionsOf(() => this.drawing ?? drawing);
    const hooks = { ...options.hooks, setCursor: [(plot: uPlot) => this.read(plot)] };
    this.plot = new uPlot({ ...options, ...this.size(), hooks }, dataOf(drawing), this.area);
  }

  /** Keeps the reader's zoom, if there is one. */
  private update(plot: uPlot, before: Drawing, drawing: Drawing): void {
    const { min = -Infinity, max = Infinity } = plot.scales.x;
    const { label, values } = before.x;
    const zoomed = label === 'Time' && (min > values[0] || max < values[values.length - 1]);
    this.drawing = drawing;
    plot.setData(dataOf(drawing), !zoomed);
    if (zoomed) plot.setScale('x', { min, max });
  }

  private read(plot: uPlot): void {
    const { idx: index, top = 0 } = plot.cursor;
    const { drawing } = this;
    if (!drawing || index == null || index >= drawing.x.values.length) return this.readout.replaceChildren();
    const beneath = drawing.underlay?.read(index, plot.posToVal(top, 'y')) ?? '';
    fill(this.readout, [...readOut(drawing, index), beneath].join('\n').trim());
  }

  private step(event: KeyboardEvent): void {
    if (!this.plot || !this.drawing) return;
    const [x, { lines }] = [this.drawing.x.values, this.drawing];
    const last = x.length - 1;
    const [at, stride] = [this.plot.cursor.idx ?? last, Math.ceil(x.length / 100)];
    const target = { ArrowLeft: at - stride, ArrowRight: at + stride, Home: 0, End: last }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const index = Math.min(last, Math.max(0, target));
    this.plot.setCursor({
      left: this.plot.valToPos(x[index], 'x'),
      top: this.plot.valToPos(lines[0].values[index] ?? 0, 'y'),
    });
  }
}
