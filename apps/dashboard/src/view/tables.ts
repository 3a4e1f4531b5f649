import type { Estimate } from '@driftline/rates/record';
import type { Figure } from '@driftline/schema';
import { element } from './dom.ts';
import { capitalised, formatInterval, formatNumber, formatP, formatShare, measuresOf } from './format.ts';
import { whyAbsent } from './notes.ts';

const GREEK: Record<string, string | undefined> = {
  alpha: 'α',
  beta: 'β',
  sigma: 'σ',
  gamma: 'γ',
  delta: 'δ',
  nu: 'ν',
};

function table(headings: string[], rows: [name: string, ...cells: HTMLElement[]][]): HTMLElement {
  const head = element('tr', {}, ...headings.map((heading) => element('th', { scope: 'col' }, heading)));
  const body = rows.map(([name, ...cells]) =>
    element('tr', {}, element('th', { scope: 'row' }, name), ...cells),
  );
  return element('table', {}, element('thead', {}, head), element('tbody', {}, ...body));
}

const cell = (text: string, detail = '', className = ''): HTMLElement =>
  element('td', { className }, text, element('small', {}, detail));

function figureCell(figure: Figure | null | undefined): HTMLElement {
  if (!figure) return cell(figure === null ? '–' : '');
  return cell(
    formatNumber(figure.value),
    figure.low === figure.value && figure.high === figure.value ? 'fixed' : formatInterval(figure),
  );
}

function modelName(name: string): string {
  return ['cir', 'ckls'].includes(name) ? name.toUpperCase() : name.split('-').map(capitalised).join('–');
}

function verdictCell({ pValue, rejected }: { pValue: number | null; rejected: boolean }): HTMLElement {
  if (pValue === null) return cell('not tested');
  return cell(rejected ? 'rejected' : 'not rejected', formatP(pValue), rejected ? 'warning' : '');
}

export function modelTable(estimate: Estimate): HTMLElement {
  const models = Object.entries(estimate.models);
  const parameters = [...new Set(models.flatMap(([, fit]) => Object.keys(fit?.params ?? {})))];
  return table(
    ['Model', 'Fit', 'Hansen’s J', ...parameters.map((name) => GREEK[name] ?? name)],
    models.map(([name, fit]) =>
      fit
        ? [
            modelName(name),
            verdictCell(fit),
            cell(fit.j.toFixed(2), `${fit.df} df`),
            ...parameters.map((each) => figureCell(fit.params[each])),
          ]
        : [
            modelName(name),
            element('td', { colSpan: parameters.length + 2 }, whyAbsent(estimate, `models.${name}`)),
          ],
    ),
  );
}

export function regimeTable(estimate: Estimate): HTMLElement {
  if (!estimate.regimes) return element('p', {}, whyAbsent(estimate, 'regimes'));
  const { factor, unit } = measuresOf(estimate.unit).vol;
  const error = (se: number | null, format: (value: number) => string): string =>
    se ? `se ${format(se)}` : '';
  const formatVol = (vol: number): string => formatNumber(vol * factor);
  return table(
    ['Regime', 'Share', `Vol, ${unit}`, 'P(latest move)'],
    estimate.regimes.components.map(({ name, weight, weightSe, vol, volSe, probability }) => [
      capitalised(name),
      cell(formatShare(weight), error(weightSe, formatShare)),
      cell(formatVol(vol), error(volSe, formatVol)),
      cell(formatShare(probability)),
    ]),
  );
}
