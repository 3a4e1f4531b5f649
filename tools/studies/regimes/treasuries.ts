import { DAY } from '@driftline/core';
import { dataFile } from '@driftline/testing/data';
import { mean } from '../summary.ts';
import { isStressed, replayRegimes } from './replay.ts';

/** The chain's constants were chosen on the first three, and the probabilities at which it switches on all six. */
export const tenors = {
  '3 months': 'RIFLGFCM03_N.B',
  '2 years': 'RIFLGFCY02_N.B',
  '10 years': 'RIFLGFCY10_N.B',
  '1 year': 'RIFLGFCY01_N.B',
  '7 years': 'RIFLGFCY07_N.B',
  '20 years': 'RIFLGFCY20_N.B',
};

export interface StateRecord {
  /** The share of days out of the calm state. */
  stressed: number;
  switchesPerYear: number;
}

/** Replays one Treasury yield's whole history, and gives the record of its state between any two dates. */
export async function historyOf(column: string): Promise<(from?: string, to?: string) => StateRecord> {
  const estimates = await replayRegimes([dataFile('fed-h15-ddp-cmt.csv'), '--column', column]);
  return (from = '0', to = '9') => {
    const days = estimates.filter(({ time }) => time >= from && time.slice(0, 10) <= to);
    const states = days.map(isStressed);
    const years = (Date.parse(days[days.length - 1].time) - Date.parse(days[0].time)) / (365.25 * DAY);
    const switches = states.filter((state, day) => day > 0 && state !== states[day - 1]).length;
    return { stressed: mean(states), switchesPerYear: switches / years };
  };
}
