import { marketSeries } from '../garch/series.ts';

/** Daily yields in basis points, on the dates on which every tenor has one. */
export interface Curve {
  tenors: number[];
  times: number[];
  /** A row for each date. */
  rates: number[][];
}

/** The Treasury yields of some tenors, such as `3m 2y 10y`, from one year to before another. */
export async function treasuryCurve(labels: string, from: number, to = 9999): Promise<Curve> {
  const all = await (loaded ??= marketSeries());
  const columns = labels.split(' ').map((label) => {
    const [{ times, rates }] = all.filter(({ name }) => name === `Treasury ${label}`);
    return new Map(times.map((time, at) => [time, rates[at]]));
  });
  const times = [...columns[0].keys()].filter(
    (time) => time >= Date.UTC(from) && time < Date.UTC(to) && columns.every((column) => column.has(time)),
  );
  return {
    tenors: labels.split(' ').map((label) => parseInt(label) / (label.endsWith('m') ? 12 : 1)),
    times,
    rates: times.map((time) => columns.map((column) => Math.round(column.get(time) ?? NaN))),
  };
}

let loaded: ReturnType<typeof marketSeries> | undefined;

export const ALL_TENORS = '1m 3m 6m 1y 2y 3y 5y 7y 10y 20y 30y';

export function movesOf({ rates }: Curve): number[][] {
  return rates.slice(1).map((row, day) => row.map((rate, tenor) => rate - rates[day][tenor]));
}
