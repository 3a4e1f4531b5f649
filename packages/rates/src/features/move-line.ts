import { type Statistic, feature } from '../section.ts';
import { Ar1, type Ar1Reading } from './ar1.ts';

/** The one-step moves against their starting levels. */
const moveRegression: Statistic<Ar1> = {
  name: 'ar1',
  create: () => new Ar1(),
  fold: (ar1, { moves }) => ar1.updateBatch(moves.columns, moves.weights),
};

/** Null when the window has no move. */
export const regressionOf = feature({ statistics: () => [moveRegression] }, (context): Ar1Reading | null => {
  return context.sums(moveRegression).read();
});
