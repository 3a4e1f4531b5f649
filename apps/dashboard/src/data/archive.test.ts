import { sampleEstimate } from '@driftline/samples';
import { describe, expect, it } from 'vitest';
import { Archive } from './archive.ts';
import { MAX_POINTS } from './point.ts';

const daysOf = (points) => points.map(({ time }) => (time - Date.UTC(2020, 0, 1)) / 864e5);

function filled({ symbols = 1, days, bytes = Infinity }) {
  const archive = new Archive(bytes);
  for (let day = 0; day < days; day++) {
    for (let symbol = 0; symbol < symbols; symbol++) archive.add(sampleEstimate(`S${symbol}`, day));
  }
  return archive;
}

describe('the archive', () => {
  it('thins a long history evenly, and keeps its last date', () => {
    const [{ points, total }] = filled({ days: 3 * MAX_POINTS, bytes: 4e6 }).symbols();
    const days = daysOf(points);
    const intervals = days.slice(2, -1).map((day, at) => day - days[at + 1]);
    expect([days[0], days.at(-1), total]).toEqual([0, 3 * MAX_POINTS - 1, 3 * MAX_POINTS]);
    expect(new Set(intervals)).toEqual(new Set([3, 4])); // 2²⁸ ms is 3.1 days
  });

  it('lets a correction replace its date, and drops the dates that were taken back', () => {
    const archive = filled({ days: 6 });
    const corrected = sampleEstimate('S0', 3);
    archive.add(corrected);
    archive.add({ ...corrected, level: { ...corrected.level, last: 9 } });
    const [{ points, estimates, total }] = archive.symbols();
    expect([daysOf(points), total]).toEqual([[0, 1, 2, 3], 4]);
    expect([points[3].rate, estimates[3].level.last]).toEqual([9, 9]);
  });

  it('shares its budget among its symbols', () => {
    const bytes = 2 ** 21;
    const symbols = filled({ symbols: 20, days: 200, bytes }).symbols();
    expect(JSON.stringify(symbols).length).toBeLessThan(bytes);
    expect(Math.min(...symbols.map(({ estimates }) => estimates.length))).toBeGreaterThan(2);
  });

  it('gives whole estimates the room that points and alerts do not need', () => {
    const whole = filled({ symbols: 5, days: 20 }).symbols();
    const bytes = 1.05 * JSON.stringify(whole).length;
    expect(filled({ symbols: 5, days: 20, bytes }).symbols()).toEqual(whole);
  });

  it('keeps the latest alerts of estimates that thinning passes over, and knows that it lacks others', () => {
    const archive = new Archive(20_000);
    for (let day = 0; day < 500; day++) {
      const estimate = sampleEstimate('A', day);
      archive.add({ ...estimate, alerts: [{ kind: 'vol-up', time: estimate.time, message: String(day) }] });
    }
    const [{ alerts, lacksAlerts }] = archive.symbols();
    expect([alerts.slice(-3).map(({ message }) => message), lacksAlerts]).toEqual([
      ['497', '498', '499'],
      true,
    ]);
  });
});
