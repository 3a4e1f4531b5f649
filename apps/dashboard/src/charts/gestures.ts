// How keys, the mouse and fingers read a chart, and move it through time.
import type uPlot from 'uplot';
import { panned, type Span, within, zoomed } from '../data/time-range.ts';
import { go, showAllDates } from '../view/navigation.ts';
import { type Drawing, inView, type Timing } from './panel.ts';

export const KEYS = 'Arrows, Page Up, Page Down, Home and End read values';
export const KEYS_IN_TIME = `${KEYS}; + and − zoom; 0 shows all`;
/** How long a click waits to see whether it is half of a double click, in ms. */
const DOUBLE_CLICK = 250;

/** What gestures need of a chart. */
export interface GestureTarget {
  readonly plot?: uPlot;
  readonly drawing?: Drawing;
  /** The index of the point that is being read. */
  readonly reading?: number;
  read(index: number): void;
  /** Draws another span until the page has caught up. */
  preview(span: Span): void;
}

export const zoomTo = (span: Span, { whole }: Timing): void => go(within(span, whole));

/** Gives whether the key was one of a chart's. */
function press(key: string, chart: GestureTarget, drawing: Drawing): boolean {
  const { x, time } = drawing;
  const points = inView(drawing).filter((index) => !time?.gaps?.has(x.values[index]));
  const last = points.length - 1;
  const after = points.findIndex((index) => index >= (chart.reading ?? Infinity));
  const at = after < 0 ? last : after;
  const page = Math.ceil(points.length / 20);
  const target = {
    ArrowLeft: at - 1,
    ArrowRight: at + 1,
    PageUp: at - page,
    PageDown: at + page,
    Home: 0,
    End: last,
  }[key];
  const factor = { '+': 0.25, '=': 0.25, '-': 4 }[key];
  if (target !== undefined) {
    const reached = Math.min(last, Math.max(0, target));
    chart.read(points[reached]);
    if (time && target !== reached && reached === at)
      zoomTo(panned(time.shown, target < 0 ? -0.5 : 0.5), time);
  } else if (time && factor) {
    chart.read(points[at]);
    if (factor > 1 || points.length > 2) zoomTo(zoomed(time.shown, factor, x.values[points[at]]), time);
  } else if (time && key === '0') showAllDates();
  else if (time?.pick && key === 'Enter') time.pick(x.values[points[at]]);
  else return false;
  return true;
}

/** One finger reads values. Two zoom and pan, so that the times under them stay there. */
function watchFingers(area: HTMLElement, chart: GestureTarget): void {
  let held: number[] | undefined;
  function follow({ touches }: TouchEvent): void {
    const { plot, drawing } = chart;
    if (!plot || !drawing) return;
    const { left, top, width } = plot.over.getBoundingClientRect();
    const [a, b] = [...touches].map(({ clientX }) => Math.min(width, Math.max(0, clientX - left)));
    if (b === undefined) return plot.setCursor({ left: a, top: touches[0].clientY - top });
    if (!drawing.time) return;
    held ??= [a, b].map((place) => plot.posToVal(place, 'x'));
    const perPixel = (held[1] - held[0]) / (b - a);
    if (perPixel > 0 && perPixel < Infinity)
      chart.preview({ from: held[0] - a * perPixel, to: held[0] + (width - a) * perPixel });
  }
  function release(): void {
    const time = chart.drawing?.time;
    if (held && time) {
      const { from = time.whole.from, to = time.whole.to } = within(time.shown, time.whole);
      zoomTo(time.shown, time);
      chart.preview({ from, to });
    }
    held = undefined;
  }
  for (const type of ['touchstart', 'touchmove'] as const)
    area.addEventListener(type, follow, { passive: true });
  for (const type of ['touchend', 'touchcancel']) area.addEventListener(type, release);
}

export function watchGestures(area: HTMLElement, chart: GestureTarget): void {
  area.onkeydown = (event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (isPlain && chart.drawing && press(event.key, chart, chart.drawing)) event.preventDefault();
  };
  let pending: ReturnType<typeof setTimeout> | undefined;
  area.onclick = () => {
    const { x, time } = chart.drawing ?? {};
    const at = x?.values[chart.reading ?? -1];
    clearTimeout(pending);
    if (at !== undefined && !time?.gaps?.has(at)) pending = setTimeout(() => time?.pick?.(at), DOUBLE_CLICK);
  };
  area.ondblclick = () => {
    clearTimeout(pending);
    if (chart.drawing?.time) showAllDates();
  };
  watchFingers(area, chart);
}
