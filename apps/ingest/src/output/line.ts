import { formatFigure, formatMoment, formatNumber, NONE, PLAIN, terminalMeasures } from '@driftline/present';
import { type Estimate, isComputed, shapeInWords } from '@driftline/rates/record';
import { printable } from '@driftline/schema';

const SYMBOL_WIDTH = 16;

/** Publishers' long names differ at either end, so the middle goes. */
function shortened(name: string): string {
  return name.length > SYMBOL_WIDTH ? `${name.slice(0, 7)}…${name.slice(8 - SYMBOL_WIDTH)}` : name;
}

type Column = [field: keyof Estimate, heading: string, width: number, text: string];

function columnsOf(estimate: Estimate): Column[] {
  const { time, symbol, unit, level, vol, forecast, drift, smile, alerts, notes } = estimate;
  const { rate, move } = terminalMeasures(estimate);
  const unheaded = { ...move, unit: move.unit === 'bp' ? '' : move.unit };
  const assumed = notes.some(({ code }) => code === 'year-assumed') ? ' (year assumed)' : '';
  return [
    ['time', 'time', formatMoment(time).length + 2, formatMoment(time)],
    ['symbol', 'symbol', SYMBOL_WIDTH + 2, shortened(printable(symbol))],
    ['level', 'level', 9, formatNumber(level.last, rate)],
    ['vol', unit ? 'vol bp [95%]' : 'vol [95%]', 24, formatFigure(vol, unheaded) + assumed],
    ['forecast', 'vol now', 10, formatNumber(forecast?.vol.value, move)],
    ['drift', 'β [95%]', 24, formatFigure(drift.beta, { ...PLAIN, digits: 2 })],
    ['drift', 'α', 9, formatNumber(drift.alpha?.value, rate)],
    ['smile', 'smile', 16, smile ? shapeInWords(smile) : NONE],
    ['alerts', 'alerts', 8, printable([...new Set(alerts?.map(({ kind }) => kind))].join(' '))],
  ];
}

/** The lines of a rolling run. Its columns are those that any line so far has had: new ones bring a new heading. */
export function rollingTable(): (estimate: Estimate) => { heading?: string; line: string } {
  const shown = new Set<string>();
  return (estimate) => {
    const before = shown.size;
    let [heading, line] = ['', ''];
    for (const [field, name, width, text] of columnsOf(estimate)) {
      if (isComputed(estimate, field)) shown.add(field);
      if (!shown.has(field)) continue;
      heading += `${name}  `.padEnd(width);
      line += `${isComputed(estimate, field) ? text : ''}  `.padEnd(width);
    }
    return shown.size > before ? { heading, line } : { line };
  };
}
