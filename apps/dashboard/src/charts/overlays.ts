// What is drawn on a chart's canvas beside uPlot's own lines.
import type uPlot from 'uplot';
import { paint } from '../view/theme.ts';
import type { Drawing, DrawnLine, Placed } from './panel.ts';

export const FONT = '12px system-ui, sans-serif';

export function withinAxes({ ctx, bbox }: uPlot, draw: () => void): void {
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  draw();
  ctx.restore();
}

/** uPlot's own bands have no unbounded ends: those run to the edge of the chart. */
export function drawBands(plot: uPlot, x: number[], { colour, values, bands }: DrawnLine): void {
  const { ctx, bbox } = plot;
  const own = [...x.keys()].filter((at) => values[at] !== undefined);
  const pixel = (ends: Placed, at: number, edge: number): [number, number] => {
    const y = ends[at] == null ? edge : plot.valToPos(ends[at], 'y', true);
    return [plot.valToPos(x[at], 'x', true), Math.min(1e5, Math.max(-1e5, y))];
  };
  ctx.fillStyle = paint(colour, 0.18);
  for (const [low, high] of bands.map(({ ends }) => ends)) {
    ctx.beginPath();
    for (let place = 1; place < own.length; place++) {
      const [before, at] = [own[place - 1], own[place]];
      if (values[before] === null || values[at] === null) continue;
      ctx.moveTo(...pixel(low, before, bbox.top + bbox.height));
      ctx.lineTo(...pixel(low, at, bbox.top + bbox.height));
      ctx.lineTo(...pixel(high, at, bbox.top));
      ctx.lineTo(...pixel(high, before, bbox.top));
    }
    ctx.fill();
  }
}

function drawMarker(plot: uPlot, at: number, label: string): void {
  const { ctx, bbox } = plot;
  const { min = -Infinity, max = Infinity } = plot.scales.x;
  if (at < min || at > max) return;
  const pixel = devicePixelRatio;
  const x = Math.min(Math.round(plot.valToPos(at, 'x', true)), bbox.left + bbox.width - pixel);
  const onRight = x > bbox.left + bbox.width / 2;
  ctx.fillStyle = paint('ink', 0.8);
  ctx.fillRect(x, bbox.top, pixel, bbox.height);
  ctx.font = FONT.replace('12', String(12 * pixel));
  ctx.textAlign = onRight ? 'right' : 'left';
  ctx.textBaseline = 'top';
  ctx.fillText(label, x + (onRight ? -4 : 5) * pixel, bbox.top + 2 * pixel);
}

export function drawRules(plot: uPlot, { marker, underlay }: Drawing): void {
  const { ctx, bbox } = plot;
  const pixel = devicePixelRatio;
  ctx.fillStyle = paint('muted', 0.7);
  if (!underlay) ctx.fillRect(bbox.left, Math.round(plot.valToPos(0, 'y', true)) - pixel, bbox.width, pixel);
  if (marker) drawMarker(plot, marker.x, marker.label);
}

/** Fades what was not yet known at `asOf`. */
export function fadeAfter(plot: uPlot, asOf?: number): void {
  if (asOf === undefined) return;
  const { ctx, bbox } = plot;
  withinAxes(plot, () => {
    ctx.fillStyle = paint('card', 0.7);
    ctx.fillRect(Math.max(bbox.left, plot.valToPos(asOf, 'x', true)), bbox.top, bbox.width, bbox.height);
    drawMarker(plot, asOf, '');
  });
}
