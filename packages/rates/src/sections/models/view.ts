import type { Cell, Table } from '@driftline/present';
import { formatInterval, formatNumber, formatP, NONE } from '@driftline/present';
import type { Figure } from '@driftline/schema';
import type { View } from '../../record/declaration.ts';
import { equationOf, modelTitle } from '../../record/model-words.ts';
import type { fields } from './declaration.ts';

const GREEK = new Map(
  Object.entries({ alpha: 'α', beta: 'β', sigma: 'σ', gamma: 'γ', delta: 'δ', nu: 'ν', kappa: 'κ' }),
);

function paramCell(figure: Figure | null | undefined): Cell {
  if (!figure) return figure === null ? NONE : '';
  const isFixed = figure.low === figure.value && figure.high === figure.value;
  return { text: formatNumber(figure.value), detail: isFixed ? 'fixed' : formatInterval(figure) };
}

export const view: View<typeof fields> = ({ models }, medium) => {
  const fits = Object.entries(models);
  const params = [...new Set(fits.flatMap(([, fit]) => Object.keys(fit?.params ?? {})))];
  // Best supported first, then the untested. A live page keeps its rows still.
  const rank = ([, fit]: (typeof fits)[number]): number => (fit ? (fit.pValue ?? -1) : -2);
  if (medium.name === 'terminal') fits.sort((a, b) => rank(b) - rank(a));
  const table: Table = {
    title: 'Short-rate models',
    caption: `With r in ${medium.unit ?? 'the input’s own unit'} and t in years, and 95% intervals. Under textbook GMM, β is not bias-corrected. A small p means that the data contradict the model.`,
    headings: ['model', 'fit', 'Hansen’s test', ...params.map((name) => GREEK.get(name) ?? name)],
    rows: fits.map(([model, fit]) => {
      const name = medium.name === 'page' ? { text: modelTitle(model), detail: equationOf(model) } : model;
      if (!fit) return [name, medium.whyAbsent(`models.${model}`)];
      const { pValue, rejected, j, df } = fit;
      return [
        name,
        { text: pValue === null ? 'untested' : rejected ? 'rejected' : 'not rejected', warning: rejected },
        { text: pValue === null ? NONE : formatP(pValue), detail: `J = ${j.toFixed(2)}, ${df} df` },
        ...params.map((param) => paramCell(fit.params[param])),
      ];
    }),
  };
  const subjects = Object.fromEntries(fits.map(([model]) => [`models.${model}`, modelTitle(model)]));
  return { tables: fits.length ? [table] : [], subjects };
};
