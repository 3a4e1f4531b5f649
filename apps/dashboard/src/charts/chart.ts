import uPlot from 'uplot';
import type { Series } from '../data/page-data.ts';
import { element, fill } from '../view/dom.ts';
import { formatInterval, formatMoment, formatNumber } from '../view/format.ts';
import type { Drawing, Line, Panel } from './panel.ts';
import { dataOf, layoutOf, optionsOf } from './plot.ts';

function keyOf({ label, colour, style, band }: Line): HTMLElement {
  const swatch = element('i', { className: style ?? '' });
  swatch.style.color = `var(--${colour})`;
  return element('span', {}, swatch, label, band ? ', 95% band' : '');
}

/** The values at one point, in words. */
function readOut({ x, xLabel, lines }: Drawing, index: number): string[] {
  const values = lines.flatMap(({ label, values, band, style }) => {
    const value = values[index];
    if (value === null || style === 'backdrop') return [];
    return `${label}: ${formatNumber(value)}${band ? ` (${formatInterval({ low: band[0][index], high: band[1][index] })})` : ''}`;
  });
  return [xLabel === 'time' ? formatMoment(x[index]) : `${xLabel}: ${formatNumber(x[index], 4)}`, ...values];
}

/** A panel on the page. The pointer or the arrow keys read its values; dragging through time zooms. */
export class Chart {
  private readonly card: HTMLElement;
  private readonly area = element('div', { className: 'plot', tabIndex: 0, role: 'group' });
  private readonly keys = element('div', { className: 'keys' });
  private readonly readout = element('div', { className: 'readout' });
  private plot?: uPlot;
  private series?: Series;
  private drawing?: Drawing;

  constructor(
    parent: HTMLElement,
    private readonly panel: Panel,
  ) {
    const caption = element(
      'figcaption',
      {},
      element('h3', {}, panel.title),
      element('p', {}, panel.caption),
    );
    this.card = parent.appendChild(
      element('figure', { className: panel.width }, caption, this.area, this.keys, this.readout),
    );
    this.area.ariaLabel = `${panel.title}: the left and right arrows read its values`;
    this.area.onkeydown = (event) => this.step(event);
    this.area.onfocus = () => (this.readout.ariaLive = 'polite');
    this.area.onblur = () => {
      this.readout.ariaLive = 'off';
      this.plot?.setCursor({ left: -10, top: -10 });
    };
    new ResizeObserver(() => this.plot?.setSize(this.size())).observe(this.area);
  }

  show(series: Series): void {
    const drawing = this.panel.draw(series);
    const [before, sameSymbol] = [this.drawing, this.series?.estimate.symbol === series.estimate.symbol];
    this.series = series;
    this.card.hidden = drawing === undefined;
    if (typeof drawing !== 'object') {
      this.clear();
      fill(this.area, element('p', { className: 'absent' }, drawing ?? ''));
      return;
    }
    if (this.plot && before && sameSymbol && layoutOf(before) === layoutOf(drawing))
      this.update(this.plot, before, drawing);
    else this.create(drawing);
    fill(this.keys, ...drawing.lines.map(keyOf), drawing.underlay?.key ?? '');
  }

  /** Draws afresh, as a change of theme needs. */
  rebuild(): void {
    this.clear();
    if (this.series) this.show(this.series);
  }

  private size(): { width: number; height: number } {
    return { width: this.area.clientWidth, height: this.area.clientHeight };
  }

  private clear(): void {
    this.plot?.destroy();
    this.plot = this.drawing = undefined;
    for (const part of [this.area, this.keys, this.readout]) part.replaceChildren();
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
    const zoomed = drawing.xLabel === 'time' && (min > before.x[0] || max < before.x[before.x.length - 1]);
    this.drawing = drawing;
    plot.setData(dataOf(drawing), !zoomed);
    if (zoomed) plot.setScale('x', { min, max });
  }

  private read(plot: uPlot): void {
    const { idx: index, top = 0 } = plot.cursor;
    const { drawing } = this;
    if (!drawing || index == null || index >= drawing.x.length) return this.readout.replaceChildren();
    const beneath = drawing.underlay?.read(index, plot.posToVal(top, 'y')) ?? '';
    fill(this.readout, [...readOut(drawing, index), beneath].join('\n').trim());
  }

  private step(event: KeyboardEvent): void {
    if (!this.plot || !this.drawing) return;
    const { x, lines } = this.drawing;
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
