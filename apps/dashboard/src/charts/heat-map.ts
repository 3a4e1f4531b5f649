// The smile through time: each column is one window's vol by level.
import { formatAmount, formatNumber, type Measures } from '@driftline/present';
import type uPlot from 'uplot';
import { element } from '../view/dom.ts';
import { type Panel, type Underlay, withUnit } from './panel.ts';
import { ascending, quantile } from './range.ts';
import type { PointOrGap } from './timeline.ts';

/** Cool to warm, and of middling lightness, so that the rate's line shows on it in either theme. */
const RAMP = [
  [58, 98, 190],
  [56, 160, 200],
  [110, 195, 150],
  [226, 205, 90],
  [238, 140, 60],
  [208, 58, 66],
];

function volAt(smile: PointOrGap['smile'], level: number): number | null {
  if (!smile) return null;
  const place = ((level - smile.from) / (smile.to - smile.from)) * (smile.vol.length - 1);
  const below = Math.floor(place);
  const [before, after] = [smile.vol[below], smile.vol[Math.ceil(place)]];
  return before == null || after == null ? null : before + (after - before) * (place - below);
}

/** Runs for every pixel, and allocates nothing. `share` is from 0 to 1 along the ramp. */
function setPixel(pixels: Uint8ClampedArray, at: number, share: number): void {
  const place = Math.min(1, Math.max(0, share)) * (RAMP.length - 1);
  const stop = Math.min(RAMP.length - 2, Math.floor(place));
  for (let channel = 0; channel < 3; channel++)
    pixels[at + channel] =
      RAMP[stop][channel] + (RAMP[stop + 1][channel] - RAMP[stop][channel]) * (place - stop);
  pixels[at + 3] = 225;
}

function drawHeat(plot: uPlot, points: PointOrGap[], factor: number, shareOf: (vol: number) => number): void {
  const { bbox } = plot;
  const [width, height] = [bbox.width, bbox.height].map((size) =>
    Math.max(1, Math.round(size / devicePixelRatio)),
  );
  const image = new ImageData(width, height);
  const levels = Array.from({ length: height }, (_, row) => plot.posToVal(row + 0.5, 'y') / factor);
  for (let column = 0; column < width; column++) {
    const { smile } = points[plot.posToIdx(column + 0.5)];
    const time = plot.posToVal(column + 0.5, 'x');
    if (time < points[0].time || time > points[points.length - 1].time) continue;
    for (let row = 0; row < height; row++) {
      const vol = volAt(smile, levels[row]);
      if (vol !== null) setPixel(image.data, 4 * (row * width + column), shareOf(vol));
    }
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  plot.ctx.drawImage(canvas, bbox.left, bbox.top, bbox.width, bbox.height);
}

function underlayOf(points: PointOrGap[], vols: number[], { rate, vol }: Measures): Underlay {
  // The scale spans at least a factor of 2, so that noise in a flat smile does not look like a shape.
  const [low, high] = [quantile(vols, 0.02), quantile(vols, 0.98)];
  const span = Math.log(Math.max(2, high / low));
  const least = Math.sqrt(low * high) / Math.exp(span / 2);
  const scale = element('i', { className: 'scale' });
  scale.style.background = `linear-gradient(to right, ${RAMP.map((colour) => `rgb(${colour.join()})`).join()})`;
  const [from, to] = [formatNumber(least, vol), formatAmount(least * Math.exp(span), vol)];
  return {
    draw: (plot) => drawHeat(plot, points, rate.factor, (value) => Math.log(value / least) / span),
    key: element('span', {}, `vol ≤ ${from}`, scale, `≥ ${to}, log scale`),
    read(index, level) {
      const value = volAt(points[index].smile, level / rate.factor);
      return value === null
        ? ''
        : `vol at ${formatAmount(level / rate.factor, rate)}: ${formatAmount(value, vol)}`;
    },
    headings: [withUnit('level', rate), withUnit('vol at that level', vol)],
    rows(index) {
      const { from = 0, to = 0, vol: vols = [] } = points[index].smile ?? {};
      return vols.flatMap((value, at) =>
        value === null
          ? []
          : [[(from + ((to - from) * at) / (vols.length - 1)) * rate.factor, value * vol.factor]],
      );
    },
  };
}

export function heatMap(points: PointOrGap[], measures: Measures): Omit<Panel, 'x'> {
  // A sample of the columns is enough to set the scale.
  const sample = points
    .filter(({ smile }) => smile)
    .filter((_, index, all) => index % Math.ceil(all.length / 128) === 0);
  const vols = ascending(sample.flatMap(({ smile }) => smile?.vol ?? [])).filter((vol) => vol > 0);
  const values = vols.length ? points.map(({ rate = null }) => rate) : [];
  return {
    title: 'Smile through time',
    caption: 'Each column is one window’s vol by level',
    field: 'curve',
    y: { ...measures.rate, label: 'rate' },
    holds(index) {
      const { rate = null, smile } = points[index];
      return [rate, ...(smile ? [smile.from, smile.to] : [])];
    },
    lines: [{ label: 'rate', colour: 'ink', style: 'thin', values }],
    underlay: underlayOf(points, vols, measures),
  };
}
