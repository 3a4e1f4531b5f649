import uPlot from 'uplot';
import type { Span } from '../data/time-range.ts';
import { button, element, fill, typeset } from '../view/dom.ts';
import { themeChanges } from '../view/theme.ts';
import { csvOf, download } from './download.ts';
import { KEYS, KEYS_IN_TIME, type GestureTarget, watchGestures, zoomTo } from './gestures.ts';
import { type Drawing, drawingOf, inView, type Panel } from './panel.ts';
import { dataOf, layoutOf, optionsOf } from './plot.ts';
import { clipping } from './range.ts';
import { keysOf, readOut } from './read-out.ts';

/** A panel on the page, with its key, the values under the pointer, and its numbers to download. */
export class ChartCard implements GestureTarget {
  plot?: uPlot;
  drawing?: Drawing;
  private subject = '';
  /** The x that keys have reached. A pixel may cover several points, so the cursor cannot tell. */
  private reached?: number;
  private readonly title = element('h4');
  private readonly caption = element('p');
  private readonly csv = button(
    'CSV',
    () => this.drawing && download(`${this.subject} ${this.drawing.title}`, csvOf(this.drawing)),
  );
  private readonly area = element('div', { className: 'plot', tabIndex: 0, role: 'group' });
  private readonly readout = element('div', { className: 'readout' });
  private readonly keys = element('div', { className: 'keys' });
  private readonly remarks = element('p', { className: 'remarks' });
  private readonly card = element(
    'figure',
    {},
    element('figcaption', {}, this.title, this.csv, this.caption),
    element('div', { className: 'frame' }, this.area, this.readout),
    this.keys,
    this.remarks,
  );
  /** Draws afresh in a new theme. A chart that has left the page lets go of its canvas. */
  private readonly repaint = (): void =>
    this.drawing && this.card.isConnected ? this.create(this.drawing) : this.clear();

  constructor() {
    watchGestures(this.area, this);
    this.area.onpointermove = this.area.onpointerdown = () => (this.reached = undefined);
    this.area.onfocus = () => (this.readout.ariaLive = 'polite');
    this.area.onblur = () => {
      this.readout.ariaLive = 'off';
      this.reached = undefined;
      this.plot?.setCursor({ left: -10, top: -10 });
    };
    new ResizeObserver(() => this.area.clientWidth && this.plot?.setSize(this.size())).observe(this.area);
  }

  get reading(): number | undefined {
    const index = this.reached === undefined ? this.plot?.cursor.idx : this.plot?.valToIdx(this.reached);
    return index ?? undefined;
  }

  /** The card, ready to be laid out. */
  place({ title, caption, width, time }: Panel): HTMLElement {
    const keys = time ? `${KEYS_IN_TIME}${time.pick ? '; Enter shows that date' : ''}` : KEYS;
    this.card.className = `card ${width ?? ''}`;
    this.area.ariaLabel = `${title}. ${keys}`;
    this.area.dataset.keys = keys;
    this.csv.ariaLabel = `Download ${title} as CSV`;
    fill(this.title, title);
    fill(this.caption, caption);
    return this.card;
  }

  show(panel: Panel, subject: string): void {
    this.subject = subject;
    const drawing = drawingOf(panel);
    const points = inView(drawing);
    const isEmpty = !drawing.lines.some(({ values }) => points.some((at) => values[at] != null));
    this.csv.hidden = isEmpty;
    fill(this.keys, ...(isEmpty ? [] : keysOf(drawing)));
    fill(this.remarks, isEmpty ? '' : typeset(`${panel.remark ?? ''} ${clipping(drawing)}`.trim()));
    if (isEmpty) {
      this.clear();
      const why = panel.time && points.length === 0 ? 'There is no data in this range.' : panel.whyEmpty;
      fill(this.area, element('p', { className: 'absent' }, why ?? ''));
    } else if (this.drawing && layoutOf(this.drawing) === layoutOf(drawing)) this.update(drawing);
    else this.create(drawing);
  }

  read(index: number): void {
    if (!this.plot || !this.drawing) return;
    this.reached = this.drawing.x.values[index];
    const top = this.plot.valToPos(this.drawing.lines[0].values[index] ?? 0, 'y');
    this.plot.setCursor({ left: Math.max(0, this.plot.valToPos(this.reached, 'x')), top: Math.max(0, top) });
  }

  preview(shown: Span): void {
    if (this.drawing?.time) this.update({ ...this.drawing, time: { ...this.drawing.time, shown } });
  }

  private size(): { width: number; height: number } {
    return { width: this.area.clientWidth, height: this.area.clientHeight };
  }

  private clear(): void {
    themeChanges.removeEventListener('change', this.repaint);
    this.plot?.destroy();
    this.plot = this.drawing = undefined;
    for (const part of [this.area, this.readout]) part.replaceChildren();
  }

  private create(drawing: Drawing): void {
    this.clear();
    themeChanges.addEventListener('change', this.repaint);
    this.drawing = drawing;
    const options = optionsOf(() => this.drawing ?? drawing);
    const hooks = {
      ...options.hooks,
      setCursor: [() => this.showReading()],
      setSelect: [(plot: uPlot) => this.zoomToSelection(plot)],
    };
    this.plot = new uPlot({ ...options, ...this.size(), hooks }, dataOf(drawing), this.area);
  }

  private update(drawing: Drawing): void {
    this.drawing = drawing;
    this.plot?.batch(() => this.plot?.setData(dataOf(drawing)));
    if (this.reached !== undefined) this.read(this.reading ?? 0);
  }

  private zoomToSelection(plot: uPlot): void {
    const { left, width } = plot.select;
    const [from, to] = [left, left + width].map((place) => plot.posToVal(place, 'x'));
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    if (width > 0 && this.drawing?.time) zoomTo({ from, to }, this.drawing.time);
  }

  /** The values stand on the side away from the cursor. */
  private showReading(): void {
    const { plot, drawing, reading } = this;
    if (!plot || !drawing || reading === undefined || reading >= drawing.x.values.length)
      return fill(this.readout);
    const { left = 0, top = 0 } = plot.cursor;
    this.readout.classList.toggle('left', left > plot.over.clientWidth / 2);
    fill(this.readout, readOut(drawing, reading, plot.posToVal(top, 'y')));
  }
}
