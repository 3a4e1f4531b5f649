// `npm run study -- [NAME…]`: every study, or those named, as Markdown tables. Exits 1 if a target is missed.
import { hasData } from '@driftline/testing/data';
import { accuracyStudies } from './accuracy/study.ts';
import { alertsStudy } from './alerts/study.ts';
import { booksStudy, covarianceStudy, factorsStudy, hullWhiteStudy, quotesStudy } from './baskets/study.ts';
import { biasStudy, flooredStudy, incompleteStudy, onlineStudy } from './em/study.ts';
import { forecastStudy } from './forecast/study.ts';
import { garchStudy } from './garch/study.ts';
import { efficiencyStudy, recoveryStudy } from './gmm/study.ts';
import { horizonsStudy } from './horizons/study.ts';
import { fedFundsStudy } from './paper/study.ts';
import { table3 } from './paper/table-3.ts';
import { chainsStudy, mixturesStudy, treasuriesStudy } from './regimes/study.ts';
import { choose, printTable, type Table } from './report.ts';

/** One table, or several by their titles. */
type Tables = Table | Record<string, Table>;
type Study = () => Tables | Promise<Tables>;

/** Without the real data such a study prints nothing, and the run exits 2. */
const onRealData = (study: Study): Study => (hasData ? study : () => ((process.exitCode ??= 2), {}));

const studies: Record<string, Study> = {
  ...accuracyStudies,
  'em/online': onlineStudy,
  'em/floor': flooredStudy,
  'em/missing': incompleteStudy,
  'em/bias': biasStudy,
  'gmm/recovery': recoveryStudy,
  'gmm/efficiency': efficiencyStudy,
  forecast: onRealData(forecastStudy),
  garch: onRealData(garchStudy),
  horizons: onRealData(horizonsStudy),
  alerts: alertsStudy,
  'baskets/covariance': onRealData(covarianceStudy),
  'baskets/books': onRealData(booksStudy),
  'baskets/factors': factorsStudy,
  'baskets/hull-white': hullWhiteStudy,
  'baskets/quotes': quotesStudy,
  'regimes/treasuries': onRealData(treasuriesStudy),
  'regimes/chains': chainsStudy,
  'regimes/mixtures': mixturesStudy,
  'paper/simulation': table3,
  'paper/fed-funds': onRealData(fedFundsStudy),
};

for (const name of new Set(choose(Object.keys(studies)))) {
  console.log(`## ${name}\n`);
  const tables = await studies[name]();
  if (Array.isArray(tables)) await printTable(tables);
  else
    for (const [title, table] of Object.entries(tables)) {
      console.log(`${title}\n`);
      await printTable(table);
    }
}
