import { formatTime } from '@driftline/schema';
import { DEFAULT_PROBABILITIES } from '../record/forecast-levels.ts';
import { type Coverage, ExceptionCount } from './exception-count.ts';
import { quantileLoss, tailLoss } from './pinball-loss.ts';

/** One value for Driftline's forecast, and one for each benchmark. */
export type ByForecaster<Value> = Record<'forecast' | 'ewma' | 'historical', Value>;

/** A change in the rate, and what was forecast for it. */
export interface Outcome {
  steps: number;
  /** When the forecasts were made, and when the change was complete, in epoch milliseconds. */
  start: number;
  end: number;
  change: number;
  /** One for each of `DEFAULT_PROBABILITIES`. */
  quantiles: ByForecaster<number[]>;
}

/** How the forecasts did over some period. Losses are means, in the rate's unit. */
export interface Score {
  /** When the first outcome and the last were complete. */
  from: string;
  to: string;
  outcomes: number;
  coverage: Coverage[];
  loss: ByForecaster<number>;
  tailLoss: ByForecaster<number>;
}

type Losses = Pick<Score, 'loss' | 'tailLoss'>;

/** The forecast's exceptions at some of the default probabilities, and everyone's losses, in constant memory. */
export class Scorecard {
  readonly #counts: { place: number; count: ExceptionCount }[];
  readonly #loss = { forecast: 0, ewma: 0, historical: 0 };
  readonly #tailLoss = { forecast: 0, ewma: 0, historical: 0 };
  #outcomes = 0;
  #from = NaN;
  #to = NaN;

  constructor(probabilities: readonly number[]) {
    this.#counts = probabilities.map((probability) => ({
      place: DEFAULT_PROBABILITIES.indexOf(probability),
      count: new ExceptionCount(probability),
    }));
  }

  update(outcome: Outcome, losses: Losses): void {
    if (this.#outcomes++ === 0) this.#from = outcome.end;
    this.#to = outcome.end;
    for (const { place, count } of this.#counts)
      count.update(outcome.quantiles.forecast[place], outcome.change);
    addTo(this.#loss, losses.loss);
    addTo(this.#tailLoss, losses.tailLoss);
  }

  /** Only after an outcome. */
  read(): Score {
    const outcomes = this.#outcomes;
    const means = ({ forecast, ewma, historical }: ByForecaster<number>): ByForecaster<number> => ({
      forecast: forecast / outcomes,
      ewma: ewma / outcomes,
      historical: historical / outcomes,
    });
    return {
      from: formatTime(this.#from),
      to: formatTime(this.#to),
      outcomes,
      coverage: this.#counts.flatMap(({ count }) => count.read() ?? []),
      loss: means(this.#loss),
      tailLoss: means(this.#tailLoss),
    };
  }
}

/** Each forecaster's losses on one outcome. */
export function lossesOf({ quantiles: { forecast, ewma, historical }, change }: Outcome): Losses {
  const by = (loss: typeof quantileLoss): ByForecaster<number> => ({
    forecast: loss(forecast, change),
    ewma: loss(ewma, change),
    historical: loss(historical, change),
  });
  return { loss: by(quantileLoss), tailLoss: by(tailLoss) };
}

function addTo(sums: ByForecaster<number>, losses: ByForecaster<number>): void {
  sums.forecast += losses.forecast;
  sums.ewma += losses.ewma;
  sums.historical += losses.historical;
}
